//! Gives each variable a storage class and a type that Vulkan allows. The rules then mend every access to it.

use super::calls::has_entry_point;
use super::direct3d::Moves;
use super::layout::Layout;
use super::pointers::{ancestry, is_reference, is_unsized};
use super::resources::FROM_BINDING;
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
        user.replace_operand(global, local);
    }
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

/// Replaces a global variable with one of type `ty` in `space`.
pub fn redeclare(module: Module, global: Value, ty: Type, space: u32) -> Option<()> {
    let initial = global.initial().map_or(Some(None), |old| convert(module, old, ty, 0).map(Some))?;
    let is_same = (Some(space), ty) == (global.ty().space(), global.held());
    let new = if is_same { global } else { module.replace_global(global, ty, space) };
    initial.inspect(|&initial| new.set_initial(initial));
    Some(())
}

pub fn declare_push_constants(module: Module, global: Value, ty: Type) -> Option<()> {
    // Its type is marked as a block, which that of a buffer's element must not be.
    let block = module.unique_struct(c"PushConstants", &[Layout::BUFFER.legal_type(module, ty)]);
    redeclare(module, global, block, space::PUSH_CONSTANT)
}

fn declare_global(module: Module, global: Value, is_shader: bool) -> Option<()> {
    let (old_space, ty) = (global.ty().space()?, global.held());
    let is_name = global.users().into_iter().any(|user| user.calls(FROM_BINDING));
    if is_name || ty.contains(&is_reference) || global.name().starts_with("llvm.") {
        return None;
    }
    if old_space == space::WORKGROUP && is_shader && !global.has_body() {
        global.set_initial(ty.undef());
        global.make_internal();
    }
    let is_defined = global.has_body();
    let space = match old_space {
        // An array of no fixed length is left for the check to report.
        _ if !is_defined && is_unsized(ty) => return None,
        space::PUSH_CONSTANT => return declare_push_constants(module, global, ty),
        space::WORKGROUP | space::PRIVATE => old_space,
        space::FUNCTION if is_defined => space::PRIVATE,
        // All invocations share these classes, so only constants can move out of them.
        space::CROSS_WORKGROUP | space::UNIFORM_CONSTANT | space::GENERIC if is_defined && global.is_read_only() => {
            space::PRIVATE
        }
        _ => return None,
    };
    redeclare(module, global, Layout::VARIABLE.legal_type(module, ty), space)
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
        _ => Layout::VARIABLE.legal_type(module, ty),
    };
    let (name, new) = (slot.name(), function.add_alloca(ty));
    new.set_alignment(slot.alignment());
    slot.replace_with(new);
    new.set_name(&name);
    Some(())
}

/// Whatever cannot be declared is left for the check to report.
pub fn declare_legally(module: Module, moves: &Moves) {
    let is_shader = has_entry_point(module);
    for global in module.globals().into_iter().filter(|global| !moves.has(global.held())) {
        declare_global(module, global, is_shader);
    }
    let instructions = module.instructions();
    let merged: Vec<Value> =
        instructions.iter().copied().filter(|it| it.is(Opcode::LLVMPHI)).flat_map(ancestry).collect();
    for slot in instructions.into_iter().rev().filter(|it| it.is(Opcode::LLVMAlloca)) {
        declare_local(module, slot, &merged);
    }
}
