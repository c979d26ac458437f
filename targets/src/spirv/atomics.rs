//! Atomic accesses that LLVM's code generator gets wrong. A rule cannot build an atomic.

use super::pointers::{accesses, is_update};
use crate::llvm::edit::{Comparison, Module, Opcode, Update};

/// Nothing here removes or merges an atomic update, so `volatile` adds nothing to one.
pub fn drop_volatility(module: Module) {
    module.instructions().into_iter().filter(|&it| is_update(it)).for_each(|update| update.set_volatile(false));
}

/// LLVM's code generator drops the atomicity of a load or a store, and keeps that of an `atomicrmw`.
pub fn use_updates(module: Module) {
    for (old, ..) in accesses(module).filter(|&(it, _, ty)| !is_update(it) && it.is_atomic() && ty.width().is_some()) {
        if old.is(Opcode::LLVMLoad) {
            old.replace_with(old.as_update(Update::LLVMAtomicRMWBinOpOr, old.operand(0), old.ty().zero()));
        } else {
            old.as_update(Update::LLVMAtomicRMWBinOpXchg, old.operand(1), old.operand(0));
            old.erase();
        }
    }
}

/// LLVM's code generator takes the pointer of a `cmpxchg` to be to the pair that it gives. So each becomes an exchange
/// of `new - expected` with the scope of one thread, which nothing else is left with, until the binary is mended.
pub fn disguise_swaps(module: Module) {
    for (old, pointer, _) in accesses(module).filter(|&(it, ..)| is_update(it)) {
        if old.is_single_threaded() {
            old.set_single_threaded(false);
        }
        if old.is(Opcode::LLVMAtomicCmpXchg) {
            let [expected, new] = [1, 2].map(|at| old.compute("freeze", &[old.operand(at)]));
            let found = old.as_update(Update::LLVMAtomicRMWBinOpXchg, pointer, old.compute("sub", &[new, expected]));
            found.set_single_threaded(true);
            let members = (0..).zip([found, old.compare(Comparison::LLVMIntEQ, found, expected)]);
            let insert =
                |pair, (at, member)| old.build("insertvalue", old.ty(), &[pair, member, module.int(32).number(at)]);
            old.replace_with(members.fold(old.ty().poison(), insert));
        }
    }
}
