//! The names that a function's values have in its text, those that LLVM only numbers included.

use crate::llvm::Handle;
use crate::llvm::function::Definition;
use inkwell::llvm_sys::LLVMTypeKind;
use inkwell::llvm_sys::core::*;
use rustc_hash::FxHashMap;

pub struct Names(FxHashMap<Handle, usize>);

impl Names {
    /// Numbers the unnamed arguments, blocks and values in order, as LLVM's printer does.
    pub fn new(function: Definition) -> Names {
        let mut values = Vec::new();
        // SAFETY: a live function. Each walk stops at null.
        unsafe {
            values.extend((0..LLVMCountParams(function.0.0)).map(|index| LLVMGetParam(function.0.0, index)));
            let mut block = LLVMGetFirstBasicBlock(function.0.0);
            while !block.is_null() {
                values.push(LLVMBasicBlockAsValue(block));
                let mut instruction = LLVMGetFirstInstruction(block);
                while !instruction.is_null() {
                    values.extend(
                        (LLVMGetTypeKind(LLVMTypeOf(instruction)) != LLVMTypeKind::LLVMVoidTypeKind)
                            .then_some(instruction),
                    );
                    instruction = LLVMGetNextInstruction(instruction);
                }
                block = LLVMGetNextBasicBlock(block);
            }
        }
        Names(values.into_iter().map(Handle).filter(|value| value.name().is_empty()).zip(0..).collect())
    }

    /// `%name`, `%7` or `@global`; `None` for a constant or an instruction with no value.
    pub fn of(&self, value: Handle) -> Option<String> {
        // SAFETY: a live value.
        let sigil = if unsafe { LLVMIsAGlobalValue(value.0) }.is_null() { '%' } else { '@' };
        let name =
            Some(value.name()).filter(|name| !name.is_empty()).or_else(|| self.0.get(&value).map(usize::to_string))?;
        Some(format!("{sigil}{name}"))
    }
}

/// The kind of an instruction that the engine does not model, such as `call` or `ret`.
pub fn opcode(value: Handle) -> Option<String> {
    // SAFETY: a live value, which is asked for its opcode only if it has one.
    let opcode = unsafe { (!LLVMIsAInstruction(value.0).is_null()).then(|| LLVMGetInstructionOpcode(value.0)) }?;
    Some(format!("{opcode:?}").trim_start_matches("LLVM").to_lowercase())
}
