//! Replaces a handle that is kept in memory, or that a phi carries from where it was made, with a number.
//!
//! The number says which call made the handle, and for which element of an array of resources. Where the handle is
//! wanted, each call that may have made it is made again, and a `select` chooses among them.

use super::pointers::{is_reference, objects};
use super::resources::{COUNTER_FROM_BINDING, FROM_BINDING, INDEX};
use crate::llvm::edit::{Comparison, Module, Opcode, Value};
use rustc_hash::FxHashMap;

fn is_handle(value: Value) -> bool {
    is_reference(value.ty().shape()) && value.ty().space().is_none()
}

/// The call that binds a handle, or the buffer of a counter.
fn binding(maker: Value) -> Option<Value> {
    let buffer = if maker.calls(COUNTER_FROM_BINDING) { maker.operand(0) } else { maker };
    buffer.calls(FROM_BINDING).then_some(buffer)
}

fn is_local_access(instruction: Value, pointer: u32) -> bool {
    objects(instruction.operand(pointer)).iter().all(|object| object.is(Opcode::LLVMAlloca))
}

struct Numbering {
    module: Module,
    /// The calls of one function that make a handle.
    makers: Vec<Value>,
    numbers: FxHashMap<Value, Value>,
}

impl Numbering {
    /// The bits below the index.
    fn shift(&self) -> Value {
        self.module.int(32).number(self.makers.len().next_power_of_two().ilog2().into())
    }

    fn number(&mut self, handle: Value) -> Value {
        if let Some(&known) = self.numbers.get(&handle) {
            return known;
        }
        let word = self.module.int(32);
        let number = match (handle.opcode(), self.makers.iter().position(|&maker| maker == handle), binding(handle)) {
            (_, Some(position), Some(binding)) => {
                let high = handle.compute("shl", &[binding.operand(INDEX), self.shift()]);
                handle.compute("or", &[high, word.number(position as u64)])
            }
            (Some(Opcode::LLVMPHI), ..) => {
                let phi = handle.build("phi", word, &[]);
                self.numbers.insert(handle, phi);
                handle.incoming().into_iter().for_each(|(value, from)| phi.add_incoming(self.number(value), from));
                phi
            }
            (Some(Opcode::LLVMSelect), ..) => {
                let [yes, no] = [1, 2].map(|arm| self.number(handle.operand(arm)));
                handle.compute("select", &[handle.operand(0), yes, no])
            }
            (Some(Opcode::LLVMFreeze), ..) => self.number(handle.operand(0)),
            (Some(Opcode::LLVMLoad), ..) => handle.build("load", word, &[handle.operand(0)]),
            _ => word.zero(),
        };
        self.numbers.insert(handle, number);
        number
    }

    /// The handle again, from its number, before `anchor`.
    fn remake(&mut self, handle: Value, anchor: Value) -> Option<Value> {
        let (word, number) = (self.module.int(32), self.number(handle));
        let index = anchor.compute("lshr", &[number, self.shift()]);
        let position = anchor.compute("and", &[number, word.number(self.makers.len().next_power_of_two() as u64 - 1)]);
        let sources = objects(handle);
        let is_loaded = sources.iter().any(|source| source.is(Opcode::LLVMLoad));
        let mut choice = None;
        for (at, &maker) in (0..).zip(&self.makers) {
            if maker.ty() != handle.ty() || !is_loaded && !sources.contains(&maker) {
                continue;
            }
            let mut made = binding(maker)?.copy_before(anchor);
            if !made.operand(INDEX).is_constant() {
                made.set_operand(INDEX, index);
            }
            if maker.calls(COUNTER_FROM_BINDING) {
                let buffer = std::mem::replace(&mut made, maker.copy_before(anchor));
                made.set_operand(0, buffer);
            }
            let is_this = anchor.compare(Comparison::LLVMIntEQ, position, word.number(at));
            choice = Some(choice.map_or(made, |others| anchor.compute("select", &[is_this, made, others])));
        }
        choice
    }
}

/// Leaves a function alone if a handle in it comes from anywhere but a binding or a local variable.
fn number_in(module: Module, function: Value) {
    let instructions = Vec::from_iter(function.blocks().into_iter().flat_map(|block| block.instructions()));
    let handles = || instructions.iter().copied().filter(|&it| is_handle(it));
    let makers = Vec::from_iter(handles().filter(|&it| binding(it).is_some()));
    let is_known =
        |object: Value| makers.contains(&object) || object.is(Opcode::LLVMLoad) && is_local_access(object, 0);
    if !handles().flat_map(objects).all(is_known) {
        return;
    }
    let is_everywhere = |object: &Value| !object.is(Opcode::LLVMLoad) && object.block() == function.entry();
    let is_carried = |it: Value| it.is(Opcode::LLVMPHI) && !objects(it).iter().all(is_everywhere);
    let lost = Vec::from_iter(handles().filter(|&it| it.is(Opcode::LLVMLoad) || is_carried(it)));
    let mut numbering = Numbering { module, makers, numbers: FxHashMap::default() };
    for &store in instructions.iter().filter(|it| it.is(Opcode::LLVMStore) && is_handle(it.operand(0))) {
        if is_local_access(store, 1) {
            store.set_operand(0, numbering.number(store.operand(0)));
        }
    }
    let after_phis = |it: Value| {
        std::iter::successors(Some(it.next()), |it| Some(it.next()))
            .find(|it| !it.is(Opcode::LLVMPHI) && !it.calls("llvm.experimental.convergence."))
    };
    let remade =
        Vec::from_iter(lost.into_iter().map(|old| (old, after_phis(old).and_then(|at| numbering.remake(old, at)))));
    for (old, new) in remade {
        old.replace_with(new.unwrap_or(old.ty().poison()));
    }
}

pub fn number(module: Module) {
    for function in module.functions().into_iter().filter(|function| function.has_body()) {
        number_in(module, function);
    }
}
