//! Carries `GetDimensions` through LLVM's code generator, which lacks it.
//!
//! The length is loaded from a variable with a known name, and indexes a read of the resource that is stored in another
//! such variable. That shows, in the binary, which resource each length is of.

use super::pointers::{GET_POINTER, contents};
use super::{direct3d, space};
use crate::llvm::edit::{Module, Opcode, Shape, Value};

pub const GET_LENGTH: &str = "llvm.spv.resource.getdimensions.x";
/// How the names of those variables begin.
pub const STAND_IN: &str = "patc.length";

/// Whether a handle is of an array of elements or of texels.
pub fn has_length(handle: Value) -> bool {
    contents(handle.ty()).is_none_or(|held| matches!(held.shape(), Shape::Array(0, _)))
}

/// clang 22 follows the length with a store of its own stride, as 64 bits, to a variable of 32.
fn mend_stride(module: Module, call: Value) -> Option<()> {
    let element = contents(call.operand(0).ty())?.parts().pop()?;
    let later = call.block().instructions().into_iter().skip_while(|&it| it != call);
    let mut stores = later.filter(|it| it.is(Opcode::LLVMStore));
    let (length, stride) = (stores.next()?, stores.next()?);
    if length.operand(0) == call
        && stride.operand(0) == module.int(64).number(module.size(element))
        && stride.alignment() == 4
    {
        stride.set_operand(0, module.int(32).number(direct3d::stride(module, element)));
    }
    Some(())
}

/// This must come before any pass that would take such a store for undefined.
pub fn mend_strides(module: Module) {
    for call in module.instructions().into_iter().filter(|call| call.calls(GET_LENGTH)) {
        mend_stride(module, call);
    }
}

fn disguise_one(module: Module, call: Value) -> Option<()> {
    let (handle, word) = (call.operand(0), module.int(32));
    let Shape::Target(_, parameters, _) = handle.ty().shape() else { return None };
    let variable = |initial: Value| module.add_global(STAND_IN, initial, space::PRIVATE);
    let length = call.build("load", word, &[variable(word.zero())]);
    let mut pointer = call.build(GET_POINTER, module.pointer(space::STORAGE_BUFFER), &[handle, length]);
    let mut read = *parameters.first()?;
    if let Some(element) = contents(handle.ty()).and_then(|held| held.parts().pop()) {
        let inward = Vec::from_iter(std::iter::successors(Some(element), |outer| outer.parts().first().copied()));
        if inward.len() > 1 {
            pointer = call.chain(element, &[vec![pointer], vec![word.zero(); inward.len()]].concat());
        }
        read = *inward.last()?;
    }
    call.build("store", word, &[call.build("load", read, &[pointer]), variable(read.zero())]);
    call.replace_with(length);
    Some(())
}

pub fn disguise(module: Module) {
    for call in module.instructions().into_iter().filter(|call| call.calls(GET_LENGTH)) {
        disguise_one(module, call);
    }
}
