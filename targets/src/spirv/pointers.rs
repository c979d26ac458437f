//! Where pointers come from, and where they are used.

use crate::llvm::edit::{Module, Opcode, Shape, Type, Value};
use rustc_hash::FxHashSet;

pub const GET_POINTER: &str = "llvm.spv.resource.getpointer";

/// A pointer or a resource's handle. SPIR-V can neither store nor merge one.
pub fn is_reference(shape: Shape) -> bool {
    match shape {
        Shape::Target(name, ..) => !["spirv.Padding", "spirv.Type"].contains(&&*name),
        _ => matches!(shape, Shape::Pointer(_)),
    }
}

/// The references that this one is derived from; none if it is an object.
pub fn sources(reference: Value) -> Vec<Value> {
    use Opcode::*;
    match reference.opcode().filter(|_| is_reference(reference.ty().shape())) {
        Some(LLVMGetElementPtr | LLVMAddrSpaceCast | LLVMBitCast | LLVMFreeze) => vec![reference.operand(0)],
        Some(LLVMCall) if reference.calls(GET_POINTER) => vec![reference.operand(0)],
        Some(LLVMSelect) => reference.operands().split_off(1),
        Some(LLVMPHI) => reference.operands(),
        _ => Vec::new(),
    }
}

/// A reference and all that it is derived from.
pub fn ancestry(reference: Value) -> Vec<Value> {
    let (mut all, mut seen, mut next) = (vec![reference], FxHashSet::from_iter([reference]), 0);
    while let Some(&value) = all.get(next) {
        all.extend(sources(value).into_iter().filter(|&source| seen.insert(source)));
        next += 1;
    }
    all
}

/// The variables, handles and nulls that a reference may be derived from.
pub fn objects(reference: Value) -> Vec<Value> {
    ancestry(reference).into_iter().filter(|&value| sources(value).is_empty() && !value.is_undefined()).collect()
}

/// The one object of a reference, or else the earliest choice of object from which it is derived on every path.
/// Two references with the same origin are in the same object.
pub fn origin(reference: Value) -> Value {
    if let &[only] = objects(reference).as_slice() {
        return only;
    }
    let is_on_every_path = |&origin: &Value| {
        let (mut pending, mut seen) = (vec![reference], FxHashSet::from_iter([origin]));
        while let Some(value) = pending.pop() {
            match sources(value) {
                _ if !seen.insert(value) => {}
                sources if sources.is_empty() => return false,
                sources => pending.extend(sources),
            }
        }
        true
    };
    ancestry(reference).into_iter().rfind(is_on_every_path).unwrap_or(reference)
}

/// What a buffer's handle holds.
pub fn contents(handle: Type) -> Option<Type> {
    match handle.shape() {
        Shape::Target(name, types, _) if name == "spirv.VulkanBuffer" => types.first().copied(),
        _ => None,
    }
}

/// The type of a variable, or of the element of a buffer that a `getpointer` gives.
pub fn declared_type(base: Value) -> Option<Type> {
    if base.is_global() || base.is(Opcode::LLVMAlloca) {
        return Some(base.held());
    }
    member(contents(base.calls(GET_POINTER).then(|| base.operand(0).ty())?)?, base.operand(1))
}

/// The type at which a pointer ends, if it is a variable, a buffer's element, or one GEP over the type of either.
pub fn reached_type(pointer: Value) -> Option<Type> {
    if !pointer.is(Opcode::LLVMGetElementPtr) || !pointer.is_instruction() {
        return declared_type(pointer);
    }
    let (operands, declared) = (pointer.operands(), declared_type(pointer.operand(0))?);
    let [_, zero, path @ ..] = operands.as_slice() else { return None };
    let is_chain = zero.is_zero() && pointer.held() == declared && !path.is_empty();
    is_chain.then(|| path.iter().copied().try_fold(declared, member))?
}

/// What a `getpointer` gives, as a new GEP from the start of its buffer.
pub fn offset_from(module: Module, start: Value, pointer: Value) -> Option<Value> {
    let (contents, index) = (contents(pointer.operand(0).ty())?, pointer.operand(1));
    let element = member(contents, index)?;
    let Shape::Struct(_) = contents.shape() else { return Some(pointer.step(element, start, index)) };
    let offset = module.field_offset(contents, index.number()? as usize);
    Some(pointer.step(module.int(8), start, module.int(32).number(offset)))
}

/// Whether a type is or holds an array of no fixed length.
pub fn is_unsized(ty: Type) -> bool {
    ty.contains(&|shape| matches!(shape, Shape::Array(0, _)))
}

pub fn member(outer: Type, index: Value) -> Option<Type> {
    match outer.shape() {
        Shape::Struct(fields) => fields.get(usize::try_from(index.number()?).ok()?).copied(),
        _ => outer.parts().pop(),
    }
}

/// For a load, a store or an atomic: which operand is its pointer, and the type that it accesses.
pub fn access(instruction: Value) -> Option<(u32, Type)> {
    match instruction.opcode()? {
        Opcode::LLVMLoad => Some((0, instruction.ty())),
        Opcode::LLVMStore => Some((1, instruction.operand(0).ty())),
        Opcode::LLVMAtomicRMW | Opcode::LLVMAtomicCmpXchg => Some((0, instruction.operand(1).ty())),
        _ => None,
    }
}

/// Each access, with its pointer and the type that it accesses.
pub fn accesses(module: Module) -> impl Iterator<Item = (Value, Value, Type)> {
    module.instructions().into_iter().filter_map(|it| access(it).map(|(at, ty)| (it, it.operand(at), ty)))
}

pub fn is_update(instruction: Value) -> bool {
    instruction.is(Opcode::LLVMAtomicRMW) || instruction.is(Opcode::LLVMAtomicCmpXchg)
}

/// Gives each user a copy of any chain or handle from another block. Structuring may put a phi between two blocks.
pub fn move_to_uses(module: Module) {
    fn localise(user: Value) {
        for (index, operand) in (0..).zip(user.operands()) {
            let is_handle = operand.calls("llvm.spv.resource.") && is_reference(operand.ty().shape());
            let is_step =
                operand.is(Opcode::LLVMGetElementPtr) && operand.is_instruction() || operand.calls(GET_POINTER);
            let is_elsewhere = || operand.block() != user.block();
            if is_step && is_elsewhere()
                || is_handle && is_elsewhere() && operand.block() != user.block().function().entry()
            {
                let copy = operand.copy_before(user);
                user.set_operand(index, copy);
                localise(copy);
            }
        }
    }
    module.instructions().into_iter().filter(|user| !user.is(Opcode::LLVMPHI)).for_each(localise);
}
