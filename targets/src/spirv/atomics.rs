//! Atomic accesses that Vulkan forbids, or that LLVM's code generator would make plain.

use super::pointers::{access, objects};
use super::space;
use crate::llvm::edit::{Module, Opcode, Value};

fn is_update(instruction: Value) -> bool {
    instruction.is(Opcode::LLVMAtomicRMW) || instruction.is(Opcode::LLVMAtomicCmpXchg)
}

fn accesses(module: Module) -> impl Iterator<Item = (Value, Value)> {
    module.instructions().into_iter().filter_map(|it| Some((it, it.operand(access(it)?.0))))
}

/// No other invocation sees a Function or Private variable, so its atomic and volatile accesses are plain ones.
pub fn lower_private(module: Module) {
    let is_private = |object: &Value| {
        object.is(Opcode::LLVMAlloca) || object.is_global() && object.ty().space() == Some(space::PRIVATE)
    };
    for (access, _) in accesses(module).filter(|(_, pointer)| objects(*pointer).iter().all(is_private)) {
        if is_update(access) { access.lower_atomic() } else { access.make_plain() }
    }
}

/// LLVM's code generator drops the atomicity of a load or a store, and keeps that of an `atomicrmw`.
pub fn use_updates(module: Module) {
    let is_integer = |it: Value| access(it).is_some_and(|(_, ty)| ty.width().is_some());
    for (old, _) in accesses(module).filter(|&(it, _)| !is_update(it) && it.is_atomic() && is_integer(it)) {
        let update = old.as_update();
        if old.is(Opcode::LLVMLoad) { old.replace_with(update) } else { old.erase() }
    }
}
