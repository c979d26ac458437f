//! Tells the driver which floats it must compute as they are written.

use super::Binary;
use crate::spirv::floats::Strictness;
use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{Capability, Decoration, ExecutionMode, Op, Word};
use rustc_hash::FxHashMap;

impl Binary {
    /// The width of each float type, and of the lanes of each vector of floats.
    fn float_widths(&self) -> FxHashMap<Word, u32> {
        let mut widths = FxHashMap::default();
        for ty in &self.0.types_global_values {
            let width = match (ty.class.opcode, ty.operands.first()) {
                (Op::TypeFloat, Some(&Operand::LiteralBit32(width))) => Some(width),
                (Op::TypeVector, Some(Operand::IdRef(lane))) => widths.get(lane).copied(),
                _ => None,
            };
            widths.extend(ty.result_id.zip(width));
        }
        widths
    }

    pub(super) fn keep_floats(&mut self, strictness: &Strictness) {
        let widths = self.float_widths();
        let is_ordered = |it: &&Instruction| {
            matches!(it.class.opcode, Op::FAdd | Op::FSub | Op::FMul | Op::FDiv | Op::FRem)
                && it.result_type.and_then(|ty| widths.get(&ty)).is_some_and(|width| strictness.ordered.contains(width))
        };
        let note = |id: Word| {
            Instruction::new(Op::Decorate, None, None, vec![Operand::IdRef(id), Decoration::NoContraction.into()])
        };
        let notes = Vec::from_iter(self.0.all_inst_iter().filter(is_ordered).filter_map(|it| it.result_id).map(note));
        self.0.annotations.extend(notes);
        for &width in &strictness.special {
            self.require(Capability::SignedZeroInfNanPreserve, "SPV_KHR_float_controls");
            self.set_mode(&[ExecutionMode::SignedZeroInfNanPreserve.into(), width.into()]);
        }
    }
}
