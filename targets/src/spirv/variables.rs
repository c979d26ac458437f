//! Gives each variable a storage class and a type that Vulkan allows. The rules then mend every access to it.

use super::calls::has_entry_point;
use super::pointers::{ancestry, is_reference};
use super::resources::FROM_BINDING;
use super::vectors::is_legal_vector;
use super::widths::is_legal_width;
use super::{Passes, space};
use crate::llvm::edit::{Module, Opcode, Shape, Type, Value};

/// Keeps pointers and handles in registers, as an optimiser would have.
pub fn promote_pointers(module: Module, passes: Passes) -> anyhow::Result<()> {
    let holds_reference = |variable: &Value| variable.held().contains(&is_reference);
    for global in module.globals().into_iter().filter(holds_reference) {
        localise(module, global);
    }
    let has_any = module.instructions().iter().any(|it| it.is(Opcode::LLVMAlloca) && holds_reference(it));
    passes(if has_any { "function(sroa<preserve-cfg>,instsimplify,sroa<preserve-cfg>)" } else { "function(mem2reg)" })
}

/// An entry point runs once in each invocation, so a private global variable can be a local one of each that uses it.
fn localise(module: Module, global: Value) {
    let is_private = matches!(global.ty().space(), Some(space::FUNCTION | space::PRIVATE));
    let Some(initial) = global.initial().filter(|_| is_private && has_entry_point(module)) else { return };
    global.expand_constant_users();
    let (users, mut locals) = (global.users(), rustc_hash::FxHashMap::default());
    if !users.iter().all(|user| user.is_instruction()) {
        return;
    }
    for user in users {
        let local = *locals.entry(user.block().function()).or_insert_with_key(|function: &Value| {
            let (start, slot) = (function.entry().first(), function.add_alloca(global.held()));
            start.build("store", slot.ty(), &[initial, slot]);
            if slot.ty() == global.ty() { slot } else { start.build("addrspacecast", global.ty(), &[slot]) }
        });
        (0..user.operand_count()).filter(|&at| user.operand(at) == global).for_each(|at| user.set_operand(at, local));
    }
}

/// Integers that cover the bytes `start..end`, each at a multiple of its size.
fn fillers(module: Module, mut start: u64, end: u64) -> Vec<Type> {
    let mut fillers = Vec::new();
    while start < end {
        let size = [4, 2].into_iter().find(|size| start.is_multiple_of(*size) && start + size <= end).unwrap_or(1);
        let count = if size == 4 { (end - start) / 4 } else { 1 };
        let filler = module.int(8 * size as u32);
        fillers.push(if count == 1 { filler } else { filler.array(count) });
        start += size * count;
    }
    fillers
}

/// A type of the same size that SPIR-V has, and in which every byte belongs to a member: LLVM lets a program keep
/// data in padding.
fn legal_type(module: Module, ty: Type) -> Type {
    let members = match ty.shape() {
        Shape::Array(length, element) => return legal_type(module, element).array(length),
        Shape::Struct(fields) => {
            let placed = fields.iter().enumerate().filter(|field| module.size(*field.1) > 0);
            placed.map(|(at, &field)| (module.field_offset(ty, at), legal_type(module, field))).collect()
        }
        Shape::Vector(lanes, lane) if module.store_size(ty) != u64::from(lanes) * module.size(lane) => Vec::new(),
        Shape::Vector(lanes, lane) if !is_legal_vector(lanes, lane) => {
            vec![(0, legal_type(module, lane).array(lanes.into()))]
        }
        Shape::Vector(3, lane) => vec![(0, lane.array(3))],
        Shape::Int(width) if !is_legal_width(width) => Vec::new(),
        Shape::Target(name, ..) if name == "spirv.Padding" => Vec::new(),
        _ => return ty,
    };
    let (mut fields, mut reached) = (Vec::new(), 0);
    for (offset, member) in members {
        fields.extend(fillers(module, reached, offset).into_iter().chain([member]));
        reached = offset + module.size(member);
    }
    fields.extend(fillers(module, reached, module.size(ty)));
    if fields == ty.parts() && ty.is_aggregate() { ty } else { module.packed_struct(&fields) }
}

/// The bytes of the constant `whole` from `offset`, as a `ty` with zero for whatever is undefined.
fn convert(module: Module, whole: Value, ty: Type, offset: u64) -> Option<Value> {
    let members: Vec<(u64, Type)> = match ty.shape() {
        _ if whole.is_undefined() => return Some(ty.undef()),
        _ if whole.is_zero() => return Some(ty.zero()),
        Shape::Struct(fields) => (0..fields.len()).map(|at| (module.field_offset(ty, at), fields[at])).collect(),
        Shape::Array(length, element) => (0..length).map(|at| (at * module.size(element), element)).collect(),
        Shape::Vector(lanes, lane) => (0..lanes.into()).map(|at| (at * module.size(lane), lane)).collect(),
        _ => return module.constant_at(whole, ty, offset).map(|it| if it.is_undefined() { ty.zero() } else { it }),
    };
    let members = members.into_iter().map(|(start, member)| convert(module, whole, member, offset + start));
    Some(ty.constant(&members.collect::<Option<Vec<Value>>>()?))
}

fn declare_global(module: Module, global: Value, is_shader: bool) -> Option<()> {
    let (old_space, old_type) = (global.ty().space()?, global.held());
    let space = match old_space {
        space::WORKGROUP | space::PRIVATE => old_space,
        space::FUNCTION | space::CROSS_WORKGROUP | space::UNIFORM_CONSTANT | space::GENERIC => space::PRIVATE,
        _ => return None,
    };
    // All invocations share these classes, so only constants can move out of them.
    let is_shared = space != old_space && old_space != space::FUNCTION && !global.is_read_only();
    let is_name = global.users().into_iter().any(|user| user.calls(FROM_BINDING));
    if is_shared || is_name || old_type.contains(&is_reference) || global.name().starts_with("llvm.") {
        return None;
    }
    let old = global.initial().or((space == space::WORKGROUP && is_shader).then(|| old_type.undef()))?;
    let initial = convert(module, old, legal_type(module, old_type), 0)?;
    if (space, initial.ty()) == (old_space, old_type) {
        global.set_initial(initial);
        return Some(());
    }
    let (name, new) = (global.name(), module.add_global("", initial, space));
    new.set_alignment(global.alignment());
    global.replace_uses(new.constant_cast(global.ty()));
    global.erase_global();
    new.set_name(&name);
    Some(())
}

fn declare_local(module: Module, slot: Value, merged: &[Value]) -> Option<()> {
    let (count, function) = (u64::try_from(slot.operand(0).number()?).ok()?, slot.block().function());
    // In a loop, an alloca makes a new variable each time, and a phi could keep two of them alive.
    if slot.block() != function.entry() && merged.contains(&slot) || slot.ty().space() != Some(space::FUNCTION) {
        return None;
    }
    let ty = if count == 1 { slot.held() } else { slot.held().array(count) };
    let ty = match ty.shape() {
        // An optimiser leaves arrays of bytes where it knows no better type, and bytes need a device feature.
        Shape::Array(bytes, byte) if byte.width() == Some(8) => module.int(32).array(bytes.div_ceil(4)),
        _ => legal_type(module, ty),
    };
    let (name, new) = (slot.name(), function.add_alloca(ty));
    new.set_alignment(slot.alignment());
    slot.replace_with(new);
    new.set_name(&name);
    Some(())
}

/// Whatever cannot be declared is left for the check to report.
pub fn declare_legally(module: Module) {
    let is_shader = has_entry_point(module);
    for global in module.globals() {
        declare_global(module, global, is_shader);
    }
    let instructions = module.instructions();
    let merged: Vec<Value> =
        instructions.iter().copied().filter(|it| it.is(Opcode::LLVMPHI)).flat_map(ancestry).collect();
    for slot in instructions.into_iter().rev().filter(|it| it.is(Opcode::LLVMAlloca)) {
        declare_local(module, slot, &merged);
    }
}
