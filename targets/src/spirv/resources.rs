//! The handles of resources.

use super::direct3d::is_padding;
use super::pointers::{GET_POINTER, contents};
use super::space;
use crate::llvm::edit::{Module, Opcode, Value};
use rustc_hash::{FxHashMap, FxHashSet};

pub const FROM_BINDING: &str = "llvm.spv.resource.handlefrom";
/// The operands of such a call that say which element of an array of resources it is, and what that is called.
pub const INDEX: u32 = 3;
const NAME: u32 = 4;
const FROM_IMPLICIT_BINDING: &str = "llvm.spv.resource.handlefromimplicitbinding";
pub const COUNTER_FROM_BINDING: &str = "llvm.spv.resource.counterhandlefrom";
const NON_UNIFORM: &str = "llvm.spv.resource.nonuniformindex";
const LARGEST_SLOT: u128 = 1 << 20;

pub fn bindings(module: Module) -> impl Iterator<Item = Value> {
    module.instructions().into_iter().filter(|call| call.calls(FROM_BINDING))
}

/// What the handles of one variable have in common: their type, set and binding.
pub fn binding_of(handle: Value) -> Option<(Value, Vec<Value>)> {
    handle.calls(FROM_BINDING).then(|| Some((handle.callee()?, handle.arguments()[..INDEX as usize].to_vec())))?
}

/// What the source calls a handle's resource.
pub fn name_of(handle: Value) -> String {
    let text = Some(handle.operand(NAME)).filter(|name| name.is_global()).and_then(Value::initial);
    let letters = (0..).map_while(|at| text?.constant_member(at)?.number().filter(|&letter| letter != 0));
    String::from_utf8_lossy(&Vec::from_iter(letters.map(|letter| letter as u8))).into_owned()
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
            pointer.set_name(&format!("{}.", variable.name()));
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
        let key = (function, binding.callee(), binding.arguments()[..=INDEX as usize].to_vec());
        match *shared.entry(key).or_insert_with(|| binding.move_before(function.entry().first())) {
            first if first == binding => {}
            first => binding.replace_with(first),
        }
    }
}

/// Where a resource is bound, whatever its handle holds.
#[derive(PartialEq, Eq, Hash)]
pub struct Slot {
    is_implicit: bool,
    numbers: [Option<u128>; 2],
}

impl Slot {
    fn of(handle: Value) -> Slot {
        Slot { is_implicit: handle.calls(FROM_IMPLICIT_BINDING), numbers: [0, 1].map(|at| handle.operand(at).number()) }
    }
}

/// Removes each `NonUniformResourceIndex`, and gives the slots of the resources that one may index. LLVM's code generator
/// follows the uses of such an index round a loop for ever.
pub fn take_non_uniform(module: Module) -> FxHashSet<Slot> {
    let marks = Vec::from_iter(module.instructions().into_iter().filter(|call| call.calls(NON_UNIFORM)));
    let (mut reached, mut pending) = (FxHashSet::default(), marks.clone());
    while let Some(value) = pending.pop() {
        if reached.insert(value) && !value.calls(FROM_BINDING) {
            pending.extend(value.users());
        }
    }
    marks.into_iter().for_each(|mark| mark.replace_with(mark.operand(0)));
    // What is stored may be loaded anywhere.
    let is_stored = module.instructions().iter().any(|it| it.is(Opcode::LLVMStore) && reached.contains(it));
    bindings(module).filter(|handle| is_stored || reached.contains(handle)).map(Slot::of).collect()
}

/// Marks the indices of these slots again.
pub fn restore_non_uniform(module: Module, slots: &FxHashSet<Slot>) {
    for handle in bindings(module).filter(|&handle| slots.contains(&Slot::of(handle))) {
        handle.set_operand(INDEX, handle.compute(NON_UNIFORM, &[handle.operand(INDEX)]));
    }
}

/// The names of the resources in these slots.
pub fn names_in(module: Module, slots: &FxHashSet<Slot>) -> FxHashSet<String> {
    bindings(module).filter(|&handle| slots.contains(&Slot::of(handle))).map(name_of).collect()
}

/// To find a free binding, LLVM's code generator makes a table as long as the largest set, and one as long as the
/// largest binding.
pub fn check_slots(module: Module) -> anyhow::Result<()> {
    let is_searched = |call: &Value| {
        call.calls("llvm.spv.resource.")
            && call.callee().is_some_and(|callee| callee.name().contains("implicitbinding"))
    };
    if !module.instructions().iter().any(is_searched) {
        return Ok(());
    }
    for handle in bindings(module) {
        let Slot { is_implicit, numbers: [first, second] } = Slot::of(handle);
        let [set, binding] = if is_implicit { [second, None] } else { [first, second] };
        for (what, number) in [("descriptor set", set), ("binding", binding)] {
            if let Some(number) = number.filter(|&number| number > LARGEST_SLOT) {
                let name = name_of(handle);
                anyhow::bail!(
                    "`{name}` has the {what} {number}, but beside a resource with no binding the most is {LARGEST_SLOT}"
                );
            }
        }
    }
    Ok(())
}

fn add_name(module: Module, name: &str) -> Value {
    let global = module.add_global(".name", module.string(name), space::FUNCTION);
    global.make_constant();
    global
}

/// Binds each counter as a buffer of its own. LLVM's code generator can misread how long an array of counters is.
pub fn bind_counters(module: Module) {
    for counter in module.instructions().into_iter().filter(|call| call.calls(COUNTER_FROM_BINDING)) {
        let &[buffer, number, set] = counter.arguments().as_slice() else { continue };
        if buffer.calls(FROM_BINDING) {
            let (maker, slot) = match counter.calls(&format!("{COUNTER_FROM_BINDING}implicit")) {
                true => (FROM_IMPLICIT_BINDING, [number, set]),
                false => ("llvm.spv.resource.handlefrombinding", [set, number]),
            };
            let name = add_name(module, &format!("{}.counter", name_of(buffer)));
            let arguments = [slot[0], slot[1], buffer.operand(INDEX - 1), buffer.operand(INDEX), name];
            counter.replace_with(counter.build(maker, counter.ty(), &arguments));
        }
    }
}

/// Gives each binding a name of its own, since LLVM's code generator makes one variable of all that share a name.
pub fn name_bindings(module: Module) {
    let (mut names, mut taken) = (FxHashMap::default(), Vec::from_iter(module.globals().into_iter().map(Value::name)));
    for binding in bindings(module) {
        let name = names.entry(binding_of(binding)).or_insert_with(|| {
            let mut name = name_of(binding);
            while name.is_empty() || taken.contains(&name) {
                name.push('_');
            }
            let global = add_name(module, &name);
            taken.push(name);
            global
        });
        binding.set_operand(NAME, *name);
    }
}
