//! Terms as expressions.

use super::Resolver;
use super::call::Callee;
use super::items::Namespace;
use super::names::Role;
use super::pattern::Position;
use crate::Number;
use crate::builtins::Builtin;
use crate::diagnostic::Span;
use crate::modifiers::Flags;
use crate::ops::{Op, Traits};
use crate::rules::{Build, Expr, ExprKind, Literal, Slot};
use crate::signature::Shape;
use crate::syntax::{Call, Infix, Name, Operator, Term, TermKind};

/// Stands in for an expression with a fault; the item is dropped.
const FAULTY: ExprKind = ExprKind::Erase;

impl<'a> Resolver<'a, '_> {
    pub(super) fn expr(&mut self, term: &'a Term) -> Expr {
        let scope = self.names.mark();
        let expr = self.condition(term);
        self.names.forget(scope);
        expr
    }

    /// An expression whose `is` patterns leave their names in scope, as they hold wherever it is true.
    pub(super) fn condition(&mut self, term: &'a Term) -> Expr {
        let span = term.span;
        if !self.has_room() {
            return Expr { span, kind: FAULTY };
        }
        let kind = match &term.kind {
            TermKind::Name(word) => self.name(word, span),
            TermKind::Integer(number) => ExprKind::Literal(Literal::Integer(number.clone())),
            TermKind::Float(digits) => ExprKind::Literal(Literal::Float(digits.clone())),
            TermKind::Text(text) => ExprKind::Literal(Literal::Text(text.clone())),
            TermKind::Group(inner) => return self.condition(inner),
            TermKind::List(lanes) => ExprKind::List(self.exprs(lanes)),
            TermKind::Tuple(parts) => ExprKind::Tuple(self.exprs(parts)),
            TermKind::Let(parts) => self.local(parts, span),
            TermKind::Over(over) => self.over(over, span).unwrap_or(FAULTY),
            TermKind::Call(call) => self.expr_call(call, span),
            TermKind::Not(inner) => ExprKind::Not(Box::new(self.expr(inner))),
            TermKind::Negate(inner) => {
                let zero = Expr { span, kind: ExprKind::Literal(Literal::Integer(Number::ZERO)) };
                ExprKind::Operator(Operator::Subtract, Box::new([zero, self.expr(inner)]))
            }
            TermKind::Infix(infix, pair) => self.infix(*infix, pair, span),
            TermKind::If(parts) => {
                let scope = self.names.mark();
                let (condition, then) = (self.condition(&parts[0]), self.expr(&parts[1]));
                self.names.forget(scope);
                ExprKind::If(Box::new([condition, then, self.expr(&parts[2])]))
            }
            TermKind::With(subject, changes) => self.with(subject, changes),
            TermKind::Rest | TermKind::Const(_) => self.only_in_patterns(span),
        };
        Expr { span, kind }
    }

    fn exprs(&mut self, terms: &'a [Term]) -> Vec<Expr> {
        terms.iter().map(|term| self.expr(term)).collect()
    }

    fn only_in_patterns(&mut self, span: Span) -> ExprKind {
        self.error(span, "this form belongs in a pattern", "to match a value here, write `x is PATTERN`");
        FAULTY
    }

    fn name(&mut self, word: &'a str, span: Span) -> ExprKind {
        match (word, self.literal(word, span)) {
            (_, Some(literal)) => ExprKind::Literal(literal),
            ("erase", _) => ExprKind::Erase,
            ("_", _) => self.only_in_patterns(span),
            _ if let Some((index, _)) = self.param(word, span) => ExprKind::Def(index, Vec::new()),
            ("fail", _) if self.names.read(word).is_none() => ExprKind::Fail,
            _ => self.slot(word, span).map_or(FAULTY, ExprKind::Slot),
        }
    }

    fn infix(&mut self, infix: Infix, pair: &'a [Term; 2], span: Span) -> ExprKind {
        let mut operands = || Box::new(pair.each_ref().map(|term| self.expr(term)));
        match infix {
            Infix::Then => ExprKind::Then(operands()),
            Infix::Or => ExprKind::Or(operands()),
            Infix::Operator(operator) => ExprKind::Operator(operator, operands()),
            Infix::Typed => ExprKind::Typed(operands()),
            Infix::And => ExprKind::And(Box::new(pair.each_ref().map(|term| self.condition(term)))),
            Infix::Is => ExprKind::Is(Box::new(self.expr(&pair[0])), Box::new(self.pattern(&pair[1], Position::Any))),
            Infix::Assign => self.assignment(pair, span),
            Infix::At => self.only_in_patterns(span),
            Infix::Either => {
                self.error(span, "`|` joins patterns only", "write `or(a, b)` for bits, or `||` for conditions");
                FAULTY
            }
        }
    }

    fn assignment(&mut self, [target, value]: &'a [Term; 2], span: Span) -> ExprKind {
        let slot = target.name().and_then(|name| self.names.read(name));
        let Some(slot) = slot.filter(|&slot| *self.names.role(slot) == Role::Variable) else {
            self.error(span, "only a `variable` can be assigned", "to compare, write `==`");
            return FAULTY;
        };
        ExprKind::Assign(slot, Box::new(self.expr(value)))
    }

    fn with(&mut self, subject: &'a Term, changes: &'a [(Name, Term)]) -> ExprKind {
        match subject.name() {
            Some(name) => drop(self.root_name(name, subject.span, "`with`")),
            None => self.error(subject.span, "`with` follows the root's name", "as in `access with { p: q }`"),
        }
        let mut changed: Vec<(Slot, Expr)> = Vec::new();
        for (key, value) in changes {
            let value = self.expr(value);
            let Some(slot) = self.slot(&key.text, key.span) else { continue };
            if !self.root.operands.contains(&slot) {
                let message = format!("`{}` does not name exactly one direct operand of the root", key.text);
                self.error(key.span, message, "name the operand in the rule's pattern, as in `load(p @ ...)`");
            } else if changed.iter().any(|change| change.0 == slot) {
                self.error(key.span, format!("`{}` is changed twice", key.text), "remove one change");
            }
            changed.push((slot, value));
        }
        ExprKind::With(changed)
    }

    fn expr_call(&mut self, call: &'a Call, span: Span) -> ExprKind {
        let callee = self.callee(call, Namespace::Def);
        let arguments = self.exprs(&call.arguments);
        match callee {
            Callee::Operations(ops, label) => self.build(call, span, ops, label, arguments),
            Callee::Item(index, def) => {
                self.takes(call, def.parameters.iter().map(|parameter| parameter.text.as_str()));
                ExprKind::Def(index, arguments)
            }
            Callee::Other(name) => {
                let Some(builtin) = Builtin::from_name(&name.text) else {
                    self.unknown_callee(name, Namespace::Def);
                    return FAULTY;
                };
                self.takes(call, builtin.info().parameters.iter().map(|parameter| parameter.0));
                ExprKind::Builtin(builtin, arguments)
            }
            Callee::Faulty => FAULTY,
        }
    }

    fn build(
        &mut self,
        call: &'a Call,
        span: Span,
        ops: Vec<Op>,
        label: Option<Slot>,
        operands: Vec<Expr>,
    ) -> ExprKind {
        if label.is_none() && (ops.len() > 1 || call.callee.label.is_some()) {
            let help = "label the set in the pattern, as in `{op: and, or}(x, y)`, and call `op` here";
            self.error(call.callee.span, "a result is one operation, not a set", help);
        }
        let modifiers = self.modifiers(call, &ops);
        if let Some(op) = ops.iter().find(|op| !can_be_built(**op)) {
            let help = "to change an operand of the root, write `root with { operand: value }`";
            self.error(call.callee.span, format!("`{}` can be matched but not built", op.name()), help);
        } else if modifiers.flags.contains(Flags::ATOMIC) {
            self.error(call.callee.span, "an atomic access cannot be built", "change the root's operands with `with`");
        } else {
            self.check_arity(&ops, span, operands.len(), false);
        }
        if ops == [Op::GETELEMENTPTR] && modifiers.held.is_none() {
            let help = "as in `getelementptr[i8](p, offset)`";
            self.error(call.callee.span, "a new `getelementptr` needs its source element type", help);
        }
        let mut copied = Vec::new();
        for (flags, sources) in modifiers.copied {
            copied.push((flags, sources.iter().filter_map(|name| self.slot(&name.text, name.span)).collect()));
        }
        let predicate = modifiers.predicate.map(|(term, family)| match term.name().and_then(|w| family.predicate(w)) {
            Some(predicate) => Expr { span: term.span, kind: ExprKind::Literal(Literal::Predicate(predicate)) },
            None => self.expr(term),
        });
        let [held, alignment] = [modifiers.held, modifiers.alignment].map(|term| term.map(|term| self.expr(term)));
        let flags = modifiers.flags;
        ExprKind::Build(Box::new(Build { ops, label, flags, copied, predicate, held, alignment, operands }))
    }
}

fn can_be_built(op: Op) -> bool {
    let signature = op.signature();
    let mut shapes = signature.operands.iter().map(|operand| &operand.shape).chain([&signature.result]);
    !op.is(Traits::MATCH_ONLY) && shapes.all(|shape| *shape != Shape::Unmodelled)
}
