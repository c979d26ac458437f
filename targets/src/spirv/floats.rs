//! Finds the floats that a driver must compute as they are written.
//!
//! Unless told otherwise, Vulkan may rearrange any arithmetic, and assume that it meets no NaN, infinity or negative
//! zero. LLVM's code generator drops the flags that say where the IR allows that, so it is decided for each width.

use crate::llvm::edit::{Module, Opcode, Value};
use Opcode::*;
use std::collections::BTreeSet;

/// The widths in which some operation lacks a fast-math flag.
#[derive(Default)]
pub struct Strictness {
    /// Arithmetic without `reassoc`, or without one of those below.
    pub ordered: BTreeSet<u32>,
    /// Any operation without one of `nnan`, `ninf` and `nsz`.
    pub special: BTreeSet<u32>,
}

fn is_arithmetic(instruction: Value) -> bool {
    matches!(instruction.opcode(), Some(LLVMFAdd | LLVMFSub | LLVMFMul | LLVMFDiv | LLVMFRem))
}

pub fn strictness(module: Module) -> Strictness {
    let mut found = Strictness::default();
    let computes = |it: &Value| is_arithmetic(*it) || it.is(LLVMFNeg) || it.is(LLVMFCmp) || it.calls("llvm.");
    for operation in module.instructions().into_iter().filter(computes) {
        let Some(flags) = operation.fast_math() else { continue };
        let ty = if operation.is(LLVMFCmp) { operation.operand(0).ty() } else { operation.ty() };
        let width = 8 * module.size(ty.parts().pop().unwrap_or(ty)) as u32;
        if is_arithmetic(operation) && !flags.may_rearrange {
            found.ordered.insert(width);
        }
        if !flags.is_ordinary {
            found.special.insert(width);
        }
    }
    found
}
