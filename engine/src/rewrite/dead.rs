//! Removes what rewrites leave dead. What was dead already stays.

use super::commit::Commit;
use crate::analysis::Analysed;
use crate::ir::{Function, Value};
use cranelift_entity::EntitySet;
use patc_dsl::ops::{Effects, Op};

fn is_removable(function: &Function, value: Value) -> bool {
    function.block(value).is_some() && !function[value].effects.contains(Effects::WRITES)
}

impl Commit {
    pub(super) fn remove_dead(&mut self, ir: &mut Analysed) {
        while let Some(value) = self.released.pop() {
            let removable = is_removable(ir.function, value);
            match ir.function.use_count(value) {
                0 if removable => self.erase(ir, value),
                count => {
                    self.loosened.extend(removable.then_some(value));
                    // `one_use` has just become true for the user that is left.
                    self.touched.extend(ir.function.users(value).take(usize::from(count == 1)));
                }
            }
        }
    }

    /// Removes phis that only keep each other alive, which counting uses cannot find.
    pub fn remove_dead_cycles(&mut self, ir: &mut Analysed) {
        let function = &*ir.function;
        let begins_with_phi =
            |block| function.instructions(block).next().is_some_and(|first| function[first].op == Op::PHI);
        if self.loosened.is_empty() || !function.blocks().any(begins_with_phi) {
            return;
        }
        let all = function.blocks().flat_map(|block| function.instructions(block));
        let mut pending: Vec<Value> =
            all.filter(|&it| !is_removable(function, it) || function.use_count(it) == 0).collect();
        let mut live = EntitySet::new();
        while let Some(value) = pending.pop() {
            if live.insert(value) {
                pending.extend_from_slice(function.operands(value));
            }
        }
        self.released = std::mem::take(&mut self.loosened);
        while let Some(value) = self.released.pop() {
            if !live.contains(value) && ir.function.block(value).is_some() {
                self.released.extend(ir.function.users(value));
                self.erase(ir, value);
            }
        }
    }
}
