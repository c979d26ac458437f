//! Gives each buffer a type that Vulkan allows, with every member at the offset that it had.

use super::direct3d::{Moves, ROW_BYTES};
use super::layout::Layout;
use super::pointers::{GET_POINTER, contents, is_unsized, member, offset_from};
use super::resources::bindings;
use crate::llvm::edit::{Module, Shape, Type, Value};

/// SPIR-V's storage class of constant buffers, as the first number of a handle's type.
const UNIFORM: u32 = 2;

pub fn is_constant(handle: Value) -> bool {
    matches!(handle.ty().shape(), Shape::Target(_, _, numbers) if numbers.first() == Some(&UNIFORM))
}

/// A new handle of the same binding that holds `new`.
pub fn twin(handle: Value, new: Type) -> Option<Value> {
    let Shape::Target(_, _, numbers) = handle.ty().shape() else { return None };
    let ty = new.within_target(c"spirv.VulkanBuffer", &numbers);
    Some(handle.build(&handle.callee()?.name(), ty, &handle.arguments()))
}

fn calls_on(handle: Value) -> Vec<Value> {
    handle.users().into_iter().filter(|user| user.calls("llvm.spv.")).collect()
}

/// Replaces a handle with one that holds `new`. Each index stays, whatever the size of the new elements.
pub fn retype(handle: Value, new: Type) -> Option<()> {
    let twin = twin(handle, new)?;
    for call in calls_on(handle) {
        let arguments = call.arguments().into_iter().map(|it| if it == handle { twin } else { it });
        call.replace_with(call.build(&call.callee()?.name(), call.ty(), &Vec::from_iter(arguments)));
    }
    if handle.users().is_empty() {
        handle.erase();
    }
    Some(())
}

/// Replaces a handle with one that holds `new`. Each address stays, and the rules then mend every access through it.
pub fn redeclare(module: Module, handle: Value, new: Type) -> Option<()> {
    let old = contents(handle.ty())?;
    let pointers = Vec::from_iter(calls_on(handle).into_iter().filter(|call| call.calls(GET_POINTER)));
    // A struct that ends in an array of no fixed length is left for the check to report.
    let is_open = old.parts().into_iter().any(is_unsized);
    if old == new || is_open || pointers.iter().any(|pointer| member(old, pointer.operand(1)).is_none()) {
        return None;
    }
    let stride = |ty: Type| if let Shape::Array(_, element) = ty.shape() { Some(module.size(element)) } else { None };
    if let Some(first) = pointers.first().filter(|_| stride(old).is_none() || stride(old) != stride(new)) {
        let start = handle.next().build(GET_POINTER, first.ty(), &[handle, module.int(32).zero()]);
        for pointer in pointers {
            pointer.replace_with(offset_from(module, start, pointer)?);
        }
    }
    retype(handle, new)
}

/// A constant buffer becomes an array of `uint4` rows. LLVM's code generator merges the last element of a padded array
/// into the others without changing the chains that lead to it, and declares padding as bytes, which need a feature.
pub fn legal_contents(module: Module, handle: Value, held: Type) -> Type {
    match module.size(held).div_ceil(ROW_BYTES) {
        rows @ 1.. if is_constant(handle) => module.int(32).vector(4).array(rows),
        _ => Layout::BUFFER.legal_type(module, held),
    }
}

pub fn declare_legally(module: Module, moves: &Moves) {
    for handle in bindings(module) {
        if let Some(old) = contents(handle.ty()).filter(|&old| !moves.has(old)) {
            redeclare(module, handle, legal_contents(module, handle, old));
        }
    }
}
