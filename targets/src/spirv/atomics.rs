//! Atomic accesses that Vulkan forbids, or that LLVM's code generator would make plain.

use super::pointers::{accesses, is_update, objects};
use super::space;
use crate::llvm::edit::{Comparison, Module, Opcode, Update, Value};

/// No other invocation sees a Function or Private variable, so its atomic and volatile accesses are plain ones.
pub fn lower_private(module: Module) {
    let is_private = |object: &Value| {
        object.is(Opcode::LLVMAlloca) || object.is_global() && object.ty().space() == Some(space::PRIVATE)
    };
    for (access, ..) in accesses(module).filter(|&(_, pointer, _)| objects(pointer).iter().all(is_private)) {
        if is_update(access) { access.lower_atomic() } else { access.make_plain() }
    }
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
