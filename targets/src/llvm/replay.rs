//! Replays the difference between a rewritten arena and its original onto the LLVM function.
//!
//! Whatever no rule touched is never rebuilt, so metadata, attributes and unknown instructions survive as they are.

use super::function::Definition;
use super::mirror::{GEP_FLAGS, Handles, SINGLE_FLAGS};
use super::{Handle, shim, types};
use cranelift_entity::SecondaryMap;
use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::prelude::{LLVMModuleRef, LLVMTypeRef, LLVMValueRef};
use patc_dsl::modifiers::Flags;
use patc_dsl::ops::{Op, Traits};
use patc_engine::ir::{Function, Node, Place, Type, Types, Value};
use smallvec::SmallVec;
use std::ptr::null_mut;

enum Operand {
    Original(Handle),
    /// An index into the new instructions.
    New(usize),
    Constant(Op, LLVMTypeRef, [u64; 2]),
    Lanes(Vec<Operand>),
}

struct NewInstruction {
    node: Node,
    ty: LLVMTypeRef,
    held: LLVMTypeRef,
    operands: Vec<Operand>,
    anchor: Handle,
    namesake: Option<Handle>,
    /// What it is a copy of, and which operands differ.
    template: Option<(Handle, Vec<bool>)>,
    /// For a phi: the terminator of the block that each operand comes from.
    incoming: Vec<Handle>,
}

/// What changed in one function. It needs no arena, so a thread can go on to its next function.
pub struct Difference {
    /// Each comes after its operands, unless it is a phi.
    new: Vec<NewInstruction>,
    /// With what replaces each, if that is still in the function.
    removed: Vec<(Handle, Option<Operand>)>,
    hints: Vec<(Vec<Handle>, String)>,
}

// SAFETY: its pointers are followed only by `replay`, when no other thread touches the module.
unsafe impl Send for Difference {}

struct Reader<'a> {
    function: &'a Function,
    types: &'a Types,
    handles: &'a Handles,
    new: SecondaryMap<Value, Option<u32>>,
}

impl Reader<'_> {
    fn operand(&self, value: Value) -> Option<Operand> {
        let (node, bits) = (&self.function[value], self.function.bits(value).unwrap_or(0));
        Some(match (self.handles[value], self.function.place(value)) {
            (Some(handle), _) => Operand::Original(handle),
            (_, Place::Outside) if node.op == Op::LANES => Operand::Lanes(self.operands(value)?),
            (_, Place::Outside) => {
                Operand::Constant(node.op, types::raw(self.types, node.ty), [bits as u64, (bits >> 64) as u64])
            }
            _ => Operand::New(self.new[value]? as usize),
        })
    }

    fn operands(&self, value: Value) -> Option<Vec<Operand>> {
        self.function.operands(value).iter().map(|&operand| self.operand(operand)).collect()
    }

    fn instruction(&self, value: Value) -> Option<NewInstruction> {
        let (function, node, provenance) = (self.function, self.function[value], self.function.provenance(value));
        let raw = |ty: Type| types::raw(self.types, ty);
        let template = provenance.template.expand().and_then(|template| {
            let pairs = function.operands(template).iter().zip(function.operands(value));
            Some((self.handles[template]?, pairs.map(|(&old, &new)| function.current(old) != new).collect()))
        });
        let edges = (node.op == Op::PHI).then(|| function.incoming(value)).into_iter().flatten();
        Some(NewInstruction {
            node,
            ty: raw(node.ty),
            held: node.held.map_or(null_mut(), raw),
            operands: self.operands(value)?,
            anchor: self.handles[function.site(value)]?,
            namesake: provenance.namesake.expand().and_then(|namesake| self.handles[namesake]),
            template,
            incoming: edges
                .map(|(_, from)| self.handles[function.terminator(from)?])
                .collect::<Option<Vec<Handle>>>()?,
        })
    }
}

impl Difference {
    /// `order` has every block, each after those that dominate it. `None` if the arena is not consistent.
    pub fn new(
        function: &Function,
        types: &Types,
        handles: &Handles,
        order: impl Iterator<Item = patc_engine::ir::Block>,
    ) -> Option<Difference> {
        let all = order.flat_map(|block| function.instructions(block));
        let new: Vec<Value> = all.filter(|&value| handles[value].is_none()).collect();
        let reader = Reader { function, types, handles, new: new.iter().copied().zip((0..).map(Some)).collect() };
        let removed = function.removed().iter().map(|&old| {
            let current = Some(function.current(old)).filter(|&current| current != old);
            Some((handles[old]?, current.and_then(|current| reader.operand(current))))
        });
        let latches = |latches: &[Value]| latches.iter().filter_map(|&latch| handles[latch]).collect();
        Some(Difference {
            new: new.iter().map(|&value| reader.instruction(value)).collect::<Option<Vec<NewInstruction>>>()?,
            removed: removed.collect::<Option<Vec<(Handle, Option<Operand>)>>>()?,
            hints: function.hints.iter().map(|hint| (latches(&hint.latches), hint.name.clone())).collect(),
        })
    }

    /// Edits the function that this was found for, while no other thread reads the module.
    ///
    /// Fails with an operation whose types LLVM refuses. The function is then valid, and does what it did before.
    pub fn replay(self, definition: Definition) -> Result<(), Op> {
        let mut made: Vec<LLVMValueRef> = Vec::with_capacity(self.new.len());
        // SAFETY: every handle is of this function and stays live until the erasing, which comes last. The engine
        // typed each new instruction, and the shim has LLVM check the types of intrinsics again.
        unsafe {
            let module = LLVMGetGlobalParent(definition.0.0);
            for new in &self.new {
                let Some(instruction) = new.create(module, &made) else {
                    made.into_iter().rev().for_each(|instruction| shim::patc_erase(instruction));
                    return Err(new.node.op);
                };
                shim::patc_insert(instruction, new.anchor.0, new.namesake.map_or(null_mut(), |namesake| namesake.0));
                made.push(instruction);
            }
            for (new, &phi) in self.new.iter().zip(&made) {
                for (operand, from) in new.operands.iter().zip(&new.incoming) {
                    LLVMAddIncoming(phi, &mut operand.raw(&made), &mut LLVMGetInstructionParent(from.0), 1);
                }
            }
            for (latches, name) in self.hints.iter().filter(|hint| !hint.0.is_empty()) {
                let latches: Vec<LLVMValueRef> = latches.iter().map(|latch| latch.0).collect();
                shim::patc_add_loop_hint(latches.as_ptr(), latches.len(), shim::Text::new(name));
            }
            for (old, replacement) in &self.removed {
                replacement.iter().for_each(|new| LLVMReplaceAllUsesWith(old.0, new.raw(&made)));
            }
            let mut removed: Vec<LLVMValueRef> = self.removed.iter().map(|(old, _)| old.0).collect();
            shim::patc_erase_all(removed.as_mut_ptr(), removed.len());
        }
        Ok(())
    }
}

impl Operand {
    unsafe fn raw(&self, made: &[LLVMValueRef]) -> LLVMValueRef {
        // SAFETY: the types are live, and a vector's lanes are constants of one type.
        unsafe {
            match *self {
                Operand::Original(handle) => handle.0,
                Operand::New(index) => made[index],
                Operand::Constant(Op::POISON, ty, _) => LLVMGetPoison(ty),
                Operand::Constant(Op::UNDEF, ty, _) => LLVMGetUndef(ty),
                Operand::Constant(Op::NULL, ty, _) => LLVMConstNull(ty),
                Operand::Constant(_, ty, ref words) => shim::patc_constant(ty, words),
                Operand::Lanes(ref lanes) => {
                    let mut lanes: Vec<LLVMValueRef> = lanes.iter().map(|lane| lane.raw(made)).collect();
                    LLVMConstVector(lanes.as_mut_ptr(), lanes.len() as u32)
                }
            }
        }
    }
}

impl NewInstruction {
    unsafe fn create(&self, module: LLVMModuleRef, made: &[LLVMValueRef]) -> Option<LLVMValueRef> {
        let Node { op, flags, predicate, alignment_log2, .. } = self.node;
        // SAFETY: by the caller's promise. The engine gives an operation only the flags that it can have.
        unsafe {
            let operands = self.operands.iter().filter(|_| op != Op::PHI).map(|operand| operand.raw(made));
            let operands: SmallVec<[LLVMValueRef; 4]> = operands.collect();
            let (first, count) = (operands.as_ptr(), operands.len());
            if let Some((template, changed)) = &self.template {
                return Some(shim::patc_copy(template.0, first, count, changed.as_ptr()))
                    .filter(|copy| !copy.is_null());
            }
            let (name, predicate) = (shim::Text::new(op.name()), predicate.map_or(0, |predicate| predicate.0.into()));
            let new = Some(shim::patc_create(module, name, self.ty, self.held, predicate, first, count))
                .filter(|new| !new.is_null())?;
            if op == Op::GETELEMENTPTR {
                LLVMGEPSetNoWrapFlags(
                    new,
                    GEP_FLAGS.iter().filter(|flag| flags.contains(flag.0)).map(|flag| flag.1).sum(),
                );
            } else if flags.intersects(Flags::FAST) {
                LLVMSetFastMathFlags(new, (flags & Flags::FAST).bits());
            } else {
                SINGLE_FLAGS.iter().filter(|flag| flags.contains(flag.0)).for_each(|(_, _, set)| set(new, 1));
            }
            if op.is(Traits::ALIGNED) {
                LLVMSetAlignment(new, 1 << alignment_log2);
            }
            Some(new)
        }
    }
}
