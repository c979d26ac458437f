//! Expressions as text.

use super::{Printed, Printer, literal};
use crate::modifiers::Flags;
use crate::rules::{Build, Expr, ExprKind, Gather, Items, Literal, Over};
use crate::syntax::{Infix, Operator, PREFIX_PRECEDENCE};

/// The `x` of `0 - x`, unless `-x` would be read as a literal.
fn negated([left, right]: &[Expr; 2]) -> Option<&Expr> {
    let is_zero = matches!(&left.kind, ExprKind::Literal(Literal::Integer(number)) if number.is_zero());
    (is_zero && !matches!(right.kind, ExprKind::Literal(_))).then_some(right)
}

impl Printer<'_> {
    pub(super) fn expr(&mut self, expr: &Expr) -> Printed {
        match &expr.kind {
            ExprKind::Slot(slot) => Printed::atom(self.name(*slot)),
            ExprKind::Literal(value) => literal(value),
            ExprKind::List(lanes) => Printed::atom(format!("[{}]", self.exprs(lanes).join(", "))),
            ExprKind::Build(build) => self.build(build),
            ExprKind::Builtin(builtin, arguments) => Printed::call(builtin.info().name, &[], &self.exprs(arguments)),
            ExprKind::Def(def, _) if self.defs[*def as usize].is_param => Printed::atom(&self.def_names[*def as usize]),
            ExprKind::Def(def, arguments) => Printed::call(&self.def_names[*def as usize], &[], &self.exprs(arguments)),
            ExprKind::Not(inner) => self.prefix('!', inner),
            ExprKind::And(pair) => self.infix(Infix::And, pair),
            ExprKind::Or(pair) => self.infix(Infix::Or, pair),
            ExprKind::Operator(Operator::Subtract, pair) if let Some(inner) = negated(pair) => self.prefix('-', inner),
            ExprKind::Operator(operator, pair) => self.infix(Infix::Operator(*operator), pair),
            ExprKind::Is(subject, pattern) => Printed::infix(self.expr(subject), Infix::Is, self.pattern(pattern)),
            ExprKind::Tuple(parts) => Printed::call("", &[], &self.exprs(parts)),
            ExprKind::Fail => Printed::atom("fail"),
            ExprKind::Over(over) => self.over(over),
            ExprKind::If(parts) => {
                let [condition, then, otherwise] = parts.each_ref().map(|part| self.expr(part));
                let text = format!("if {} then {} else {}", condition.at_least(1), then.at_least(1), otherwise.text);
                Printed { text, precedence: 0 }
            }
            ExprKind::Typed(pair) => self.infix(Infix::Typed, pair),
            ExprKind::With(changes) => {
                let root = self.root.map_or("_", |root| self.name(root));
                Printed::atom(format!("{root} with {{ {} }}", self.fields(changes)))
            }
            ExprKind::Erase => Printed::atom("erase"),
            ExprKind::Assign(slot, value) => {
                Printed::infix(Printed::atom(self.name(*slot)), Infix::Assign, self.expr(value))
            }
            ExprKind::Then(pair) => self.infix(Infix::Then, pair),
        }
    }

    fn exprs(&mut self, exprs: &[Expr]) -> Vec<String> {
        exprs.iter().map(|expr| self.expr(expr).text).collect()
    }

    fn over(&mut self, Over { item, items, gather, body }: &Over) -> Printed {
        let items = match items {
            Items::Numbers(bounds) => bounds.each_ref().map(|bound| self.expr(bound).at_least(1)).join(".."),
            Items::Incoming { phi, .. } => self.name(*phi).to_owned(),
        };
        let item = if self.read.contains(item) { self.name(*item) } else { "_" };
        let mut arguments = vec![format!("{item} in {items}")];
        let word = match gather {
            Gather::All => "all",
            Gather::Phi => "phi",
            Gather::Fold(names, start) => {
                arguments.push(Printed::infix(self.pattern(names), Infix::Assign, self.expr(start)).text);
                "fold"
            }
        };
        arguments.push(self.expr(body).text);
        Printed::call(word, &[], &arguments)
    }

    fn prefix(&mut self, symbol: char, inner: &Expr) -> Printed {
        Printed { text: format!("{symbol}{}", self.expr(inner).at_least(u8::MAX)), precedence: PREFIX_PRECEDENCE }
    }

    fn infix(&mut self, infix: Infix, [left, right]: &[Expr; 2]) -> Printed {
        Printed::infix(self.expr(left), infix, self.expr(right))
    }

    fn build(&mut self, build: &Build) -> Printed {
        let mut modifiers = self.exprs(build.predicate.as_slice());
        modifiers.extend(build.flags.spelling());
        for (flags, sources) in &build.copied {
            let sources = sources.iter().map(|&slot| self.name(slot)).collect::<Vec<&str>>().join(" & ");
            let words = if *flags == Flags::all() { vec!["all".to_owned()] } else { flags.spelling() };
            modifiers.extend(words.iter().map(|word| format!("{word} from {sources}")));
        }
        modifiers.extend(self.exprs(build.held.as_slice()));
        modifiers.extend(self.exprs(build.alignment.as_slice()).iter().map(|bytes| format!("align({bytes})")));
        let callee = build.label.map_or(build.ops[0].name(), |label| self.name(label));
        Printed::call(callee, &modifiers, &self.exprs(&build.operands))
    }
}
