//! The conditions on a plan that only the arena can tell. Each can only stop a rule from firing.

use super::{Attempt, Plan};
use crate::evaluate::{OrAbandon, Tried};
use crate::ir::{Function, Value};
use patc_dsl::ops::{Effects, Op};
use rustc_hash::FxHashSet;
use smallvec::{SmallVec, smallvec};

/// The most values that are looked at in search of an `undef`.
const MOST_SEARCHED: usize = 64;

impl<'r> Attempt<'r, '_, '_> {
    /// The drafts that a plan would place at its root, and the other values that those use.
    pub(super) fn placed_and_used(&self, plan: &Plan<'r>) -> SmallVec<[Value; 8]> {
        let function = &self.ir.function;
        let (mut reached, mut seen): (SmallVec<[Value; 8]>, _) = (plan.values().collect(), FxHashSet::default());
        let mut next = 0;
        while let Some(&value) = reached.get(next) {
            let at_root = function.is_draft(value) && self.ir.home(value).is_none_or(|home| function.is_draft(home));
            let uses_drafts = || function.operands(value).iter().any(|&operand| function.is_draft(operand));
            if at_root && (!uses_drafts() || seen.insert(value)) {
                reached.extend_from_slice(function.operands(value));
            }
            next += 1;
        }
        reached
    }

    pub(super) fn review_plan(&mut self, plan: &mut Plan<'r>, reached: &[Value]) -> Tried<()> {
        let only_replaces = plan.writes.is_empty() && plan.hints.is_empty() && plan.error.is_none() && !plan.erases;
        let restates = only_replaces && plan.replacement.is_some_and(|new| self.restates(new, self.root));
        plan.hints.retain(|&(this, name)| !self.ir.has_hint(this, name));
        (!restates && (plan.removes_root || !plan.hints.is_empty() || plan.error.is_some()))
            .or_abandon("the result is what is there already")?;
        if !plan.removes_root {
            return Ok(());
        }
        let is_used = self.ir.function.use_count(self.root) > 0;
        (plan.replacement.is_some() || !is_used).or_abandon("the root's value is still used")?;
        // In a proof, as on a GPU, what is flushed keeps its sign.
        (!self.scratch.saw_arithmetic
            || self.scratch.ignores_denormal_mode
            || !self.ir.annotations.flushes_to_positive_zero())
        .or_abandon("the function flushes subnormals to positive zero")?;
        self.check_copies(plan, reached)?;
        self.check_repeated_effects(reached)?;
        (!repeats_undef(self.ir.function, reached)).or_abandon("the result uses twice a value that may be `undef`")
    }

    fn is_copy(&self, value: Value) -> bool {
        self.ir.function.is_draft(value) && self.ir.function.provenance(value).template.is_some()
    }

    /// A copy keeps attributes and metadata such as `range`, which hold only of the root's own value.
    fn check_copies(&self, plan: &Plan<'r>, reached: &[Value]) -> Tried<()> {
        let function = &self.ir.function;
        let drafts = reached.iter().filter(|&&value| function.is_draft(value));
        let assigned = plan.assignments.iter().map(|assignment| &assignment.1);
        let mut used = drafts.flat_map(|&draft| function.operands(draft)).chain(assigned);
        (!used.any(|&value| self.is_copy(value)))
            .or_abandon("the value of `with` is used, and does not replace the root")
    }

    fn check_repeated_effects(&self, reached: &[Value]) -> Tried<()> {
        let (root, function, inner) = (self.node(self.root), &self.ir.function, &self.scratch.inner_effects);
        for &value in reached {
            let node = self.node(value);
            if node.effects.is_empty()
                || !function.is_draft(value)
                || self.is_copy(value)
                || self.ir.has_own_place(value)
            {
                continue;
            }
            let repeats =
                |&inner: &Value| function[inner].op == node.op && function.operands(inner) == function.operands(value);
            // A matched read may have been of memory that has changed since.
            let reads_anew = node.effects.contains(Effects::READS) && !root.effects.contains(Effects::READS);
            let rereads = reads_anew && inner.iter().any(|&inner| function[inner].effects.intersects(Effects::MEMORY));
            (!inner.iter().any(repeats) && !rereads)
                .or_abandon("the result repeats an inner access or convergent operation")?;
            (!node.effects.contains(Effects::CONVERGENT) || !function.has_convergence_tokens)
                .or_abandon("a new convergent operation would need a convergence token")?;
        }
        Ok(())
    }
}

/// Each use of an `undef` may see another value, and a proof gives a name one value.
fn repeats_undef(function: &Function, reached: &[Value]) -> bool {
    if !function.has_undef {
        return false;
    }
    let (mut drafts, mut used) = (FxHashSet::default(), FxHashSet::default());
    let distinct_drafts = reached.iter().filter(|&&value| function.is_draft(value) && drafts.insert(value));
    let mut uses = distinct_drafts.flat_map(|&draft| function.operands(draft));
    uses.any(|&value| !used.insert(value) && follows_from_undef(function, value))
}

fn follows_from_undef(function: &Function, value: Value) -> bool {
    let (mut found, mut next): (SmallVec<[Value; 8]>, _) = (smallvec![value], 0);
    while let Some(&value) = found.get(next).filter(|_| next < MOST_SEARCHED) {
        let node = function[value];
        if node.op == Op::UNDEF {
            return true;
        } else if node.op != Op::FREEZE && node.effects.is_empty() {
            for operand in function.operands(value).iter().take(MOST_SEARCHED) {
                if !found.contains(operand) {
                    found.push(*operand);
                }
            }
        }
        next += 1;
    }
    false
}
