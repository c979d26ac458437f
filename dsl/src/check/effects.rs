//! The rules on effects that can be judged from a rule's text. The engine holds each instance to the rest.

use super::{Checked, fail};
use crate::diagnostic::Span;
use crate::ops::{self, Op};
use crate::rules::{OperationPattern, Pattern, PatternKind};

/// The operations that one arm matches and builds.
#[derive(Default)]
pub struct Effects {
    /// Empty if the root can be anything.
    roots: Vec<Op>,
    /// Whether the root may be volatile or atomic, which counts as a write.
    ordered: bool,
    matched: Vec<Op>,
    built: Vec<Op>,
}

fn roots(pattern: &Pattern) -> Vec<&OperationPattern> {
    match &pattern.kind {
        PatternKind::Operation(operation) => vec![operation],
        PatternKind::Both(pair) => pair.iter().flat_map(roots).collect(),
        PatternKind::Either(pair) => {
            let sides = pair.each_ref().map(roots);
            if sides.iter().any(Vec::is_empty) { Vec::new() } else { sides.concat() }
        }
        _ => Vec::new(),
    }
}

impl Effects {
    pub fn of_root(pattern: &Pattern) -> Effects {
        let roots = roots(pattern);
        let ordered = roots.iter().any(|root| root.flags.intersects(crate::modifiers::Flags::ORDERED));
        Effects { roots: roots.iter().flat_map(|root| root.ops.clone()).collect(), ordered, ..Effects::default() }
    }

    pub fn matches(&mut self, operation: &OperationPattern) {
        self.matched.extend(operation.ops.iter().filter(|op| !op.effects().is_empty()));
    }

    pub fn builds(&mut self, ops: &[Op]) {
        self.built.extend(ops.iter().filter(|op| !op.effects().is_empty()));
    }

    /// `acts` says that the result may be `with`, `erase` or an assignment.
    pub fn check(&self, result: Span, acts: bool) -> Checked<()> {
        let Some(root) = self.roots.first() else { return Ok(()) };
        let has = |op: &Op, effects: ops::Effects| op.effects().intersects(effects);
        if let Some(op) = self.built.iter().find(|op| self.matched.contains(op) && !self.roots.contains(op)) {
            let message =
                format!("this builds the matched `{}` again at the root, where it may give another value", op.name());
            return fail(
                result,
                message,
                format!("name it in the pattern, as in `old @ {}(...)`, and use the name", op.name()),
            );
        }
        for (effect, verb) in [(ops::Effects::MEMORY, "accesses"), (ops::Effects::WRITES, "writes")] {
            if let Some(op) = self.built.iter().find(|op| has(op, effect))
                && !self.ordered
                && !self.roots.iter().any(|root| has(root, effect))
            {
                let message = format!("`{}` {verb} memory, but the root, `{}`, does not", op.name(), root.name());
                return fail(result, message, "make the access itself the root of the pattern");
            }
        }
        let writes = |op: &Op| has(op, ops::Effects::WRITES);
        if !acts && self.roots.iter().all(writes) && !self.built.iter().any(writes) {
            let message = format!("this would lose the effect of `{}`", root.name());
            return fail(result, message, "replace it with `with`, `erase` or another write");
        }
        Ok(())
    }
}
