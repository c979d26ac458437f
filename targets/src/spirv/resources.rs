//! Constant buffers, and the handles of resources.

use super::pointers::{GET_POINTER, contents, member};
use super::space;
use crate::llvm::edit::{Module, Opcode, Shape, Type, Value};
use rustc_hash::FxHashMap;

pub const FROM_BINDING: &str = "llvm.spv.resource.handlefrom";
/// The operands of such a call that say which element of an array of resources it is, and what that is called.
const INDEX: usize = 3;
const NAME: usize = 4;
/// SPIR-V's storage class of constant buffers, as the first number of a handle's type.
const UNIFORM: u32 = 2;
const ROW_BYTES: u64 = 16;

fn bindings(module: Module) -> impl Iterator<Item = Value> {
    module.instructions().into_iter().filter(|call| call.calls(FROM_BINDING))
}

fn is_padding(ty: Type) -> bool {
    matches!(ty.shape(), Shape::Target(name, ..) if name == "spirv.Padding")
}

/// clang declares each member of a `cbuffer` as a global variable, and lists them after the variable with its handle.
fn bind_members(module: Module, handle: Value, members: &[Option<Value>]) -> Option<()> {
    let layout = contents(handle.held())?;
    let stores: Vec<Value> = handle.users().into_iter().filter(|user| user.is(Opcode::LLVMStore)).collect();
    let binding = stores.iter().map(|store| store.operand(0)).find(|binding| binding.calls(FROM_BINDING))?;
    let fields = (0..).zip(layout.parts()).filter(|field| !is_padding(field.1)).map(|field| field.0);
    for (field, variable) in fields.zip(members).filter_map(|(field, &variable)| Some((field, variable?))) {
        variable.expand_constant_users();
        for user in variable.users().into_iter().filter(|user| user.is_instruction()) {
            let start = user.block().function().entry().first();
            let pointer =
                start.build(GET_POINTER, variable.ty(), &[binding.copy_before(start), module.int(32).number(field)]);
            (0..user.operand_count())
                .filter(|&at| user.operand(at) == variable)
                .for_each(|at| user.set_operand(at, pointer));
        }
    }
    stores.into_iter().for_each(Value::erase);
    Some(())
}

/// Whether a vector of three lanes has something after it in the type.
fn has_inner_triple(ty: Type) -> bool {
    let has_triple = |ty: &Type| ty.contains(&|shape| matches!(shape, Shape::Vector(3, _)));
    let Shape::Struct(fields) = ty.shape() else { return false };
    fields.split_last().is_some_and(|(&last, others)| others.iter().any(has_triple) || has_inner_triple(last))
}

fn flatten(module: Module, binding: Value) -> Option<()> {
    let (Shape::Target(_, _, numbers), layout) = (binding.ty().shape(), contents(binding.ty())?) else { return None };
    let users = binding.users();
    let is_member = |user: &Value| user.calls(GET_POINTER) && member(layout, user.operand(1)).is_some();
    if numbers.first() != Some(&UNIFORM) || module.size(layout) == 0 || !users.iter().all(is_member) {
        return None;
    }
    let (word, name) = (module.int(32), binding.callee()?.name());
    let rows = word.vector(4).array(module.size(layout).div_ceil(ROW_BYTES));
    let intrinsic = &name[..name.find("binding")? + "binding".len()];
    let flat = binding.build(intrinsic, rows.within_target(c"spirv.VulkanBuffer", &numbers), &binding.arguments());
    let mut first_row = None;
    for old in users {
        let (index, start) = (
            old.operand(1),
            *first_row.get_or_insert_with(|| binding.build(GET_POINTER, old.ty(), &[flat, word.zero()])),
        );
        old.replace_with(match layout.shape() {
            Shape::Array(_, element) => old.step(element, start, index),
            _ => old.step(module.int(8), start, word.number(module.field_offset(layout, index.number()? as usize))),
        });
    }
    binding.erase();
    Some(())
}

/// Declares each constant buffer as an array of `uint4` rows, with every member at the offset that it had.
///
/// LLVM's code generator merges the last element of a padded array into the others without changing the chains that
/// lead to it, and declares padding as bytes, which need a device feature.
pub fn flatten_constant_buffers(module: Module) {
    for listed in module.take_listed_globals("hlsl.cbs") {
        let Some((&Some(handle), members)) = listed.split_first() else { continue };
        if contents(handle.held()).is_some_and(has_inner_triple) {
            eprintln!(
                "warning: in the constant buffer `{}`, a vector of three lanes takes the room of four, so what follows \
                 it is not where HLSL's packing rules put it",
                handle.name().trim_end_matches(".cb")
            );
        }
        bind_members(module, handle, members);
    }
    share_handles(module);
    for binding in bindings(module) {
        flatten(module, binding);
    }
}

/// Gives each function one handle for each fixed binding, at its start, so that equal handles are one value.
pub fn share_handles(module: Module) {
    let mut shared = FxHashMap::default();
    for binding in bindings(module).filter(|binding| binding.arguments().into_iter().all(Value::is_constant)) {
        let function = binding.block().function();
        let key = (function, binding.callee(), binding.arguments()[..NAME].to_vec());
        match *shared.entry(key).or_insert_with(|| binding.move_before(function.entry().first())) {
            first if first == binding => {}
            first => binding.replace_with(first),
        }
    }
}

/// Gives each binding a name of its own. LLVM's code generator makes one variable of all that share a name.
pub fn name_bindings(module: Module) {
    let (mut names, mut taken) = (FxHashMap::default(), Vec::from_iter(module.globals().into_iter().map(Value::name)));
    for binding in bindings(module) {
        let arguments = binding.arguments();
        let name = names.entry((binding.callee(), arguments[..INDEX].to_vec())).or_insert_with(|| {
            let text = Some(arguments[NAME]).filter(|name| name.is_global()).and_then(Value::initial);
            let letters = (0..).map_while(|at| text?.constant_member(at)?.number().filter(|&letter| letter != 0));
            let mut name = String::from_utf8_lossy(&Vec::from_iter(letters.map(|letter| letter as u8))).into_owned();
            while name.is_empty() || taken.contains(&name) {
                name.push('_');
            }
            let global = module.add_global(".name", module.string(&name), space::FUNCTION);
            global.make_constant();
            taken.push(name);
            global
        });
        binding.set_operand(NAME as u32, *name);
    }
}
