//! Finds the addresses that are used as numbers only on the way to a difference or a comparison.
//!
//! That is how an optimiser counts the trips of a pointer loop. Where the variable lies then cancels out.

use super::pointers::origin;
use crate::llvm::edit::{Module, Opcode, Value};
use Opcode::*;
use rustc_hash::{FxHashMap, FxHashSet};

/// Where a variable is taken to lie: aligned, and far from the ends of both signed and unsigned words.
pub const PRETENDED: u64 = 1 << 30;

fn is_address(value: Value) -> bool {
    matches!(value.opcode(), Some(LLVMPtrToInt | LLVMPtrToAddr)) && value.operand(0).ty().space().is_some()
}

/// For a sum of multiples of its operands: each, with its factor.
fn terms(value: Value) -> Option<Vec<(Value, i64)>> {
    let constant = || {
        let spare = 128_u32.checked_sub(value.ty().width()?)?;
        Some(((value.operand(1).number()? << spare) as i128 >> spare) as i64)
    };
    let factors = match value.opcode()? {
        LLVMAdd => vec![1, 1],
        LLVMSub => vec![1, -1],
        LLVMMul => vec![constant()?],
        LLVMShl => vec![1_i64.checked_shl(constant()?.try_into().ok()?)?],
        LLVMXor if constant()? == -1 => vec![-1],
        LLVMTrunc | LLVMFreeze => vec![1],
        _ => return None,
    };
    Some(value.operands().into_iter().zip(factors).collect())
}

/// For a value that is one of its operands: those.
fn alternatives(value: Value) -> Option<Vec<Value>> {
    match value.opcode()? {
        LLVMPHI => Some(value.operands()),
        LLVMSelect => Some(value.operands().split_off(1)),
        _ => ["llvm.umin", "llvm.umax", "llvm.smin", "llvm.smax"]
            .iter()
            .any(|it| value.calls(it))
            .then(|| value.arguments()),
    }
}

/// How many times each integer holds the address of one variable.
struct Weights(FxHashMap<Value, i64>);

impl Weights {
    /// Nothing, if it rests on a value that is still `open`.
    fn find(&mut self, value: Value, open: &mut FxHashSet<Value>) -> Option<i64> {
        if let Some(&known) = self.0.get(&value) {
            return Some(known);
        }
        open.insert(value).then_some(())?;
        let weight = match (terms(value), alternatives(value)) {
            (Some(terms), _) => terms.into_iter().try_fold(0_i64, |sum, (term, factor)| {
                Some(sum.wrapping_add(self.find(term, open)?.wrapping_mul(factor)))
            })?,
            (_, Some(all)) => all.into_iter().find_map(|one| self.find(one, open))?,
            _ => 0,
        };
        Some(*self.0.entry(value).or_insert(weight))
    }

    fn of(&mut self, value: Value) -> i64 {
        self.find(value, &mut FxHashSet::default()).unwrap_or(0)
    }
}

/// Whether nothing that is computed from these addresses of one variable depends on where it lies.
fn cancel_out(addresses: &[Value]) -> bool {
    let mut weights = Weights(addresses.iter().map(|&address| (address, 1)).collect());
    let (mut pending, mut seen) = (addresses.to_vec(), FxHashSet::default());
    while let Some(value) = pending.pop() {
        for user in value.users().into_iter().filter(|&user| seen.insert(user)) {
            let is_balanced = match alternatives(user).or_else(|| user.is(LLVMICmp).then(|| user.operands())) {
                Some(all) => all.into_iter().all(|other| weights.of(other) == weights.of(value)),
                None => terms(user).is_some(),
            };
            if !is_balanced {
                return false;
            }
            pending.extend(Some(user).filter(|&user| weights.of(user) != 0));
        }
    }
    true
}

/// The addresses that constant expressions take of a constant pointer.
fn constant_addresses(pointer: Value) -> Vec<Value> {
    let users = pointer.users().into_iter().filter(|user| user.is_constant() && user.opcode().is_some());
    users.flat_map(|user| if is_address(user) { vec![user] } else { constant_addresses(user) }).collect()
}

/// Each `ptrtoint` that may just as well count from [`PRETENDED`]. Those that were constants become instructions.
pub fn cancelling(module: Module) -> FxHashSet<Value> {
    let instructions = || module.instructions().into_iter().filter(|&it| is_address(it));
    let mut groups: FxHashMap<Value, Vec<Value>> = FxHashMap::default();
    for address in instructions().chain(module.globals().into_iter().flat_map(constant_addresses)) {
        groups.entry(origin(address.operand(0))).or_default().push(address);
    }
    groups.retain(|_, group| cancel_out(group));
    module.globals().into_iter().filter(|it| groups.contains_key(it)).for_each(Value::expand_constant_users);
    instructions().filter(|address| groups.contains_key(&origin(address.operand(0)))).collect()
}
