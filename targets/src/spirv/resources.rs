//! The handles of resources.

use super::pointers::{GET_POINTER, contents};
use super::space;
use crate::llvm::edit::{Module, Opcode, Shape, Type, Value};
use rustc_hash::FxHashMap;

pub const FROM_BINDING: &str = "llvm.spv.resource.handlefrom";
/// The operands of such a call that say which element of an array of resources it is, and what that is called.
const INDEX: usize = 3;
const NAME: u32 = 4;

pub fn bindings(module: Module) -> impl Iterator<Item = Value> {
    module.instructions().into_iter().filter(|call| call.calls(FROM_BINDING))
}

/// What the handles of one variable have in common: their type, set and binding.
pub fn binding_of(handle: Value) -> Option<(Value, Vec<Value>)> {
    handle.calls(FROM_BINDING).then(|| Some((handle.callee()?, handle.arguments()[..INDEX].to_vec())))?
}

/// What the source calls a handle's resource.
pub fn name_of(handle: Value) -> String {
    let text = Some(handle.operand(NAME)).filter(|name| name.is_global()).and_then(Value::initial);
    let letters = (0..).map_while(|at| text?.constant_member(at)?.number().filter(|&letter| letter != 0));
    String::from_utf8_lossy(&Vec::from_iter(letters.map(|letter| letter as u8))).into_owned()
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
            user.replace_operand(variable, pointer);
        }
    }
    stores.into_iter().for_each(Value::erase);
    Some(())
}

/// Makes each member of a `cbuffer` a pointer into its buffer.
pub fn bind_constant_buffers(module: Module) {
    for listed in module.take_listed_globals("hlsl.cbs") {
        if let Some((&Some(handle), members)) = listed.split_first() {
            bind_members(module, handle, members);
        }
    }
}

/// Gives each function one handle for each fixed binding, at its start, so that equal handles are one value.
pub fn share_handles(module: Module) {
    let mut shared = FxHashMap::default();
    for binding in bindings(module).filter(|binding| binding.arguments().into_iter().all(Value::is_constant)) {
        let function = binding.block().function();
        let key = (function, binding.callee(), binding.arguments()[..=INDEX].to_vec());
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
        let name = names.entry(binding_of(binding)).or_insert_with(|| {
            let mut name = name_of(binding);
            while name.is_empty() || taken.contains(&name) {
                name.push('_');
            }
            let global = module.add_global(".name", module.string(&name), space::FUNCTION);
            global.make_constant();
            taken.push(name);
            global
        });
        binding.set_operand(NAME, *name);
    }
}
