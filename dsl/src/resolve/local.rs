//! The expressions that bind names of their own: `let … in`, `all`, `any`, `fold` and `phi`.

use super::Resolver;
use super::names::Role;
use crate::diagnostic::Span;
use crate::rules::{Expr, ExprKind, Gather, Items, Over, Part, Pattern, PatternKind, Slot};
use crate::syntax::{self, Infix, Name, Term, TermKind};

fn not(condition: Expr) -> Expr {
    Expr { span: condition.span, kind: ExprKind::Not(Box::new(condition)) }
}

/// The slots that `body` reads, among those that were in scope before it.
fn slots_read(body: &Expr, outside: &[Slot]) -> Vec<Slot> {
    let mut read: Vec<Slot> = Vec::new();
    Part::Expr(body).walk(&mut |part| match part {
        Part::Pattern(Pattern { kind: PatternKind::Same(slot), .. })
        | Part::Expr(Expr { kind: ExprKind::Slot(slot), .. }) => {
            read.push(*slot);
        }
        Part::Expr(Expr { kind: ExprKind::Over(over), .. }) if let Items::Incoming { phi, .. } = over.items => {
            read.push(phi)
        }
        _ => {}
    });
    outside.iter().copied().filter(|slot| read.contains(slot)).collect()
}

impl<'a> Resolver<'a, '_> {
    /// The pattern that binds the new names of a `let` or a `fold`.
    fn binder(&mut self, names: &'a Term) -> Pattern {
        let kind = match &names.kind {
            TermKind::Name(name) if name == "_" => PatternKind::Any,
            TermKind::Name(name) => PatternKind::Bind(self.declare_named(name, names.span, Role::Plain)),
            TermKind::Tuple(parts) => PatternKind::Tuple(parts.iter().map(|part| self.binder(part)).collect()),
            _ => {
                self.error(names.span, "this is not a name", "write a name, or several as in `(a, b)`");
                PatternKind::Any
            }
        };
        Pattern { span: names.span, kind }
    }

    /// `let NAMES = VALUE`, as a condition that binds them.
    pub(super) fn destructuring(&mut self, names: &'a Term, value: &'a Term) -> Expr {
        let (span, value) = (names.span.to(value.span), self.expr(value));
        Expr { span, kind: ExprKind::Is(Box::new(value), Box::new(self.binder(names))) }
    }

    pub(super) fn local(&mut self, [names, value, body]: &'a [Term; 3], span: Span) -> ExprKind {
        let scope = self.names.mark();
        let parts = [self.destructuring(names, value), self.expr(body), Expr { span, kind: ExprKind::Fail }];
        self.names.forget(scope);
        ExprKind::If(Box::new(parts))
    }

    pub(super) fn over(&mut self, over: &'a syntax::Over, span: Span) -> Option<ExprKind> {
        let syntax::Over { word, item, from, to, arguments } = over;
        let (start, body) = match (word.text.as_str(), arguments.as_slice(), to) {
            ("fold", [Term { kind: TermKind::Infix(Infix::Assign, start), .. }, body], Some(_)) => (Some(start), body),
            ("all" | "any", [body], _) | ("phi", [body], None) => (None, body),
            _ => return self.misshapen(word),
        };
        let outside = self.names.since(0);
        let mut items = match (to, from.name()) {
            (Some(to), _) => Items::Numbers([self.expr(from), self.expr(to)]),
            (None, Some(phi)) => Items::Incoming { phi: self.slot(phi, from.span)?, outer: Vec::new() },
            (None, None) => return self.misshapen(word),
        };
        let (first, scope) = (start.map(|start| self.expr(&start[1])), self.names.mark());
        let item = self.binder_of_item(item);
        let gather = match start.zip(first) {
            Some((start, first)) => Gather::Fold(self.binder(&start[0]), first),
            None if word.text == "phi" => Gather::Phi,
            None => Gather::All,
        };
        let body = self.expr(body);
        self.names.forget(scope);
        if let Items::Incoming { phi, outer } = &mut items {
            outer.extend(slots_read(&body, &outside).into_iter().filter(|slot| slot != phi));
        }
        let whole = |body: Expr| ExprKind::Over(Box::new(Over { item, items, gather, body }));
        Some(if word.text == "any" { not(Expr { span, kind: whole(not(body)) }).kind } else { whole(body) })
    }

    /// An item that is not needed may be `_`, and still has a slot.
    fn binder_of_item(&mut self, item: &'a Name) -> Slot {
        if item.text == "_" { self.names.bind("", item.span, Role::Plain) } else { self.declare(item, Role::Plain) }
    }

    fn misshapen(&mut self, word: &Name) -> Option<ExprKind> {
        let help = match word.text.as_str() {
            "fold" => "it is `fold(i in FIRST..END, total = START, NEXT)`".to_owned(),
            "phi" => "it is `phi(v in p, VALUE)`, where `p` names a phi".to_owned(),
            word => format!(
                "it is `{word}(i in FIRST..END, CONDITION)`, or `{word}(v in p, CONDITION)` where `p` names a phi"
            ),
        };
        self.error(word.span, format!("this is not the form of `{}`", word.text), help);
        None
    }
}
