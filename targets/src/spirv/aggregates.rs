//! Replaces values of struct and array type with their members. LLVM's code generator cannot merge two such values.

use super::pointers::member;
use crate::llvm::edit::{Module, Opcode, Value};
use rustc_hash::FxHashMap;

struct Members {
    module: Module,
    /// The members of phis, selects and freezes, by path.
    made: FxHashMap<(Value, Vec<u32>), Value>,
}

impl Members {
    /// The scalar or vector at `path` in `whole`. Any new code goes before `anchor`, which `whole` dominates.
    fn leaf(&mut self, mut whole: Value, path: &[u32], anchor: Value) -> Value {
        while whole.is(Opcode::LLVMInsertValue) && !path.is_empty() && !path.starts_with(&whole.indices()) {
            whole = whole.operand(0);
        }
        let Some((&first, rest)) = path.split_first() else { return whole };
        let key = (whole, path.to_vec());
        if let Some(&known) = self.made.get(&key) {
            return known;
        }
        let indices: Vec<Value> = path.iter().map(|&index| self.module.int(32).number(index.into())).collect();
        let ty = indices.iter().fold(whole.ty(), |outer, &index| member(outer, index).unwrap_or(outer));
        let made = match whole.opcode() {
            None if whole.is_constant()
                && let Some(member) = whole.constant_member(first) =>
            {
                return self.leaf(member, rest, anchor);
            }
            Some(Opcode::LLVMInsertValue) => {
                return self.leaf(whole.operand(1), &path[whole.indices().len()..], anchor);
            }
            Some(Opcode::LLVMExtractValue) => {
                return self.leaf(whole.operand(0), &[&whole.indices(), path].concat(), anchor);
            }
            Some(Opcode::LLVMPHI) => {
                let phi = whole.build("phi", ty, &[]);
                self.made.insert(key.clone(), phi);
                // A block that jumps here twice must bring the same value both times.
                let mut brought = FxHashMap::default();
                for (value, from) in whole.incoming() {
                    phi.add_incoming(
                        *brought.entry(from).or_insert_with(|| self.leaf(value, path, from.terminator())),
                        from,
                    );
                }
                phi
            }
            Some(Opcode::LLVMSelect) => {
                let [yes, no] = [1, 2].map(|arm| self.leaf(whole.operand(arm), path, whole));
                whole.compute("select", &[whole.operand(0), yes, no])
            }
            Some(Opcode::LLVMFreeze) => whole.compute("freeze", &[self.leaf(whole.operand(0), path, whole)]),
            _ => return anchor.build("extractvalue", ty, &[&[whole], indices.as_slice()].concat()),
        };
        *self.made.entry(key).or_insert(made)
    }
}

/// Afterwards the aggregates are dead, but for those that a load, a store, a call or a `cmpxchg` needs.
pub fn take_apart(module: Module) {
    let mut members = Members { module, made: FxHashMap::default() };
    let is_leaf = |it: &Value| it.is(Opcode::LLVMExtractValue) && !it.ty().is_aggregate();
    for extract in module.instructions().into_iter().filter(is_leaf) {
        let leaf = members.leaf(extract.operand(0), &extract.indices(), extract);
        extract.replace_with(leaf);
    }
}
