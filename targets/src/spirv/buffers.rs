//! Gives each buffer a type that Vulkan allows, with every member at the offset that it had.

use super::layout::Layout;
use super::pointers::{GET_POINTER, contents, is_unsized, member, offset_from};
use super::resources::{bindings, name_of};
use super::space;
use crate::llvm::edit::{Module, Shape, Type, Value};
use std::collections::BTreeSet;

/// SPIR-V's storage class of constant buffers, as the first number of a handle's type.
const UNIFORM: u32 = 2;
const ROW_BYTES: u64 = 16;

/// Replaces a handle with one of the same binding that holds `new`. The rules then mend every access through it.
pub fn redeclare(module: Module, handle: Value, new: Type) -> Option<()> {
    let (Shape::Target(_, _, numbers), old) = (handle.ty().shape(), contents(handle.ty())?) else { return None };
    let calls: Vec<Value> = handle.users().into_iter().filter(|user| user.calls("llvm.spv.")).collect();
    // A struct that ends in an array of no fixed length is left for the check to report.
    let is_open = old.parts().into_iter().any(is_unsized);
    if old == new
        || is_open
        || calls.iter().any(|call| call.calls(GET_POINTER) && member(old, call.operand(1)).is_none())
    {
        return None;
    }
    let ty = new.within_target(c"spirv.VulkanBuffer", &numbers);
    let (twin, mut start) = (handle.build(&handle.callee()?.name(), ty, &handle.arguments()), None);
    let stride = |ty: Type| if let Shape::Array(_, element) = ty.shape() { Some(module.size(element)) } else { None };
    let keeps_indices = stride(old).is_some() && stride(old) == stride(new);
    for call in calls {
        call.replace_with(if call.calls(GET_POINTER) && !keeps_indices {
            let first = || handle.build(GET_POINTER, call.ty(), &[twin, module.int(32).zero()]);
            offset_from(module, *start.get_or_insert_with(first), call)?
        } else {
            let arguments = call.arguments().into_iter().map(|it| if it == handle { twin } else { it });
            call.build(&call.callee()?.name(), call.ty(), &Vec::from_iter(arguments))
        });
    }
    if handle.users().is_empty() {
        handle.erase();
    }
    Some(())
}

/// Whether a struct of HLSL's, which is packed, has something after a vector of three lanes.
fn has_inner_triple(ty: Type) -> bool {
    let has_triple = |ty: &Type| ty.contains(&|shape| matches!(shape, Shape::Vector(3, _)));
    let parts = ty.parts();
    let Some((&last, others)) = parts.split_last() else { return false };
    others.iter().any(has_triple) && ty.is_packed() || has_inner_triple(last)
}

/// Warns of the layouts that clang gets wrong, since the host would fill them in by HLSL's rules.
pub fn warn_of_triples(module: Module) {
    let buffers = bindings(module).filter_map(|handle| Some((name_of(handle), contents(handle.ty())?)));
    let pushed = module.globals().into_iter().filter(|global| global.ty().space() == Some(space::PUSH_CONSTANT));
    let all = buffers.chain(pushed.map(|global| (global.name(), global.held())));
    for name in BTreeSet::from_iter(all.filter(|it| has_inner_triple(it.1)).map(|it| it.0)) {
        eprintln!(
            "warning: in `{name}`, a vector of three lanes takes the room of four, so what follows it may not be where \
             HLSL's packing rules put it"
        );
    }
}

/// A constant buffer becomes an array of `uint4` rows. LLVM's code generator merges the last element of a padded array
/// into the others without changing the chains that lead to it, and declares padding as bytes, which need a feature.
pub fn declare_legally(module: Module) {
    for handle in bindings(module) {
        let (Shape::Target(_, _, numbers), Some(old)) = (handle.ty().shape(), contents(handle.ty())) else { continue };
        let rows = module.size(old).div_ceil(ROW_BYTES);
        let is_constant = numbers.first() == Some(&UNIFORM) && rows > 0;
        let new =
            if is_constant { module.int(32).vector(4).array(rows) } else { Layout::BUFFER.legal_type(module, old) };
        redeclare(module, handle, new);
    }
}
