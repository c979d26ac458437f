//! Patterns as text.

use super::{Printed, Printer, literal};
use crate::ops::Op;
use crate::rules::{OperationPattern, Part, Pattern, PatternKind, Slot};
use crate::syntax::Infix;

/// The slots that a pattern binds, and those that it binds or reads.
fn slots_in(pattern: &Pattern) -> (Vec<Slot>, Vec<Slot>) {
    let (mut bound, mut mentioned) = (Vec::new(), Vec::new());
    Part::Pattern(pattern).walk(&mut |part| {
        let Part::Pattern(Pattern { kind: kind @ (PatternKind::Bind(slot) | PatternKind::Same(slot)), .. }) = part
        else {
            return;
        };
        if matches!(kind, PatternKind::Bind(_)) {
            bound.push(*slot);
        }
        if !mentioned.contains(slot) {
            mentioned.push(*slot);
        }
    });
    (bound, mentioned)
}

impl Printer<'_> {
    pub(super) fn pattern(&mut self, pattern: &Pattern) -> Printed {
        match &pattern.kind {
            PatternKind::Bind(slot) | PatternKind::Same(slot) if self.read.contains(slot) => {
                Printed::atom(self.name(*slot))
            }
            PatternKind::Any | PatternKind::Bind(_) | PatternKind::Same(_) => Printed::atom("_"),
            PatternKind::Constant => Printed::atom("const _"),
            PatternKind::Literal(value) => literal(value),
            PatternKind::List(lanes) => Printed::atom(format!("[{}]", self.patterns(lanes).join(", "))),
            PatternKind::Tuple(parts) => Printed::call("", &[], &self.patterns(parts)),
            PatternKind::Both(pair) => self.both(pair),
            PatternKind::Either(pair) => {
                let [left, right] = &**pair;
                Printed::infix(self.alternative(left, right), Infix::Either, self.alternative(right, left))
            }
            PatternKind::Typed(ty) => Printed::infix(Printed::atom("_"), Infix::Typed, self.pattern(ty)),
            PatternKind::LanesOf(scalar) => Printed::atom(scalar.to_string()),
            PatternKind::Constructor(builtin, parts) => Printed::call(builtin.info().name, &[], &self.patterns(parts)),
            PatternKind::Operation(operation) => self.operation(operation),
            PatternKind::Address(parts) => Printed::call("address", &[], &self.patterns(&**parts)),
            PatternKind::BasedOn(object) => Printed::call("based_on", &[], &[self.pattern(object).text]),
        }
    }

    fn patterns(&mut self, patterns: &[Pattern]) -> Vec<String> {
        patterns.iter().map(|pattern| self.pattern(pattern).text).collect()
    }

    fn both(&mut self, [left, right]: &[Pattern; 2]) -> Printed {
        match (&left.kind, &right.kind) {
            (PatternKind::Constant, PatternKind::Bind(_) | PatternKind::Same(_)) => {
                Printed::atom(format!("const {}", self.pattern(right).text))
            }
            (_, PatternKind::Typed(ty)) => Printed::infix(self.pattern(left), Infix::Typed, self.pattern(ty)),
            _ => match (self.pattern(left), self.pattern(right)) {
                (any, other) | (other, any) if any.text == "_" => other,
                (left, right) => Printed::infix(left, Infix::At, right),
            },
        }
    }

    /// Both sides of `|` must bind the same names, so a side with names of its own becomes a named pattern.
    fn alternative(&mut self, side: &Pattern, other: &Pattern) -> Printed {
        let ((bound, mentioned), (bound_by_other, _)) = (slots_in(side), slots_in(other));
        let printed = self.pattern(side);
        let (own, shared): (Vec<Slot>, Vec<Slot>) = (mentioned.into_iter().filter(|slot| self.read.contains(slot)))
            .partition(|slot| bound.contains(slot) && !bound_by_other.contains(slot));
        if own.is_empty() {
            return printed;
        }
        let parameters: Vec<String> = shared.iter().map(|&slot| self.name(slot).to_owned()).collect();
        let call = Printed::call(&format!("{}_{}", self.item, self.helpers.len() + 1), &[], &parameters);
        self.helpers.push(format!("pattern {} = {}\n", call.text, printed.text));
        call
    }

    fn callee(&mut self, operation: &OperationPattern) -> String {
        let set = operation.ops.iter().map(|op| op.name()).collect::<Vec<&str>>().join(", ");
        match operation.label.as_ref().map(|label| &label.kind) {
            Some(PatternKind::Same(slot)) if self.labels.get(slot) == Some(&operation.ops) => {
                self.name(*slot).to_owned()
            }
            Some(PatternKind::Same(slot)) => format!("{{{}: {set}}}", self.name(*slot)),
            Some(PatternKind::Bind(slot)) if self.read.contains(slot) => {
                self.labels.entry(*slot).or_default().extend(&operation.ops);
                format!("{{{}: {set}}}", self.name(*slot))
            }
            _ if operation.ops.len() == 1 => set,
            _ => format!("{{{set}}}"),
        }
    }

    fn operation(&mut self, operation: &OperationPattern) -> Printed {
        let callee = self.callee(operation);
        let mut modifiers = self.patterns(operation.predicate.as_slice());
        modifiers.extend(operation.flags.spelling());
        let (held, mut arguments) = (self.patterns(operation.held.as_slice()), self.patterns(&operation.operands));
        if operation.ops == [Op::ALLOCA] {
            arguments.extend(held);
        } else {
            modifiers.extend(held);
        }
        if operation.rest {
            arguments.push("..".to_owned());
        }
        Printed::call(&callee, &modifiers, &arguments)
    }
}
