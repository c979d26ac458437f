//! Mends the inputs, the outputs and the Workgroup variables of a stage.

use super::Binary;
use anyhow::bail;
use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{Decoration, ExecutionModel, Op, StorageClass, Word};
use std::ops::Range;

impl Binary {
    /// Vulkan interpolates no integer and no double, and must be told so.
    pub(super) fn mark_flat_inputs(&mut self) {
        if !self.0.entry_points.iter().any(|entry| entry.operands[0] == ExecutionModel::Fragment.into()) {
            return;
        }
        let is_flat = |ty: &&Instruction| match ty.class.opcode {
            Op::TypeFloat => ty.operands[0] == Operand::LiteralBit32(64),
            opcode => opcode == Op::TypeInt,
        };
        let is_due = |&variable: &Word| {
            self.class_of(variable) == Some(StorageClass::Input) && self.types_within(variable).iter().any(is_flat)
        };
        for variable in Vec::from_iter(self.variables().filter(is_due)) {
            self.decorate(variable, Decoration::Flat);
        }
    }

    /// A location holds up to 16 bytes of one vector.
    fn locations_in(&self, ty: &Operand) -> Option<u32> {
        let ty = self.global(ty.id_ref_any()?)?;
        Some(match (ty.class.opcode, ty.operands.as_slice()) {
            (Op::TypePointer, [_, held]) => self.locations_in(held)?,
            (Op::TypeArray, [element, length]) => {
                self.locations_in(element)?.saturating_mul(self.numbers().get(&length.id_ref_any()?)?.1)
            }
            (Op::TypeStruct, members) => {
                members.iter().filter_map(|member| self.locations_in(member)).fold(0, u32::saturating_add)
            }
            (Op::TypeVector, [lane, Operand::LiteralBit32(3..)])
                if self.global(lane.id_ref_any()?)?.operands[0] == 64_u32.into() =>
            {
                2
            }
            _ => 1,
        })
    }

    /// The locations of an input or an output that takes the whole of each.
    fn locations(&self, variable: Word) -> Option<Range<u32>> {
        let notes = self.0.annotations.iter().filter(|note| note.operands[0] == Operand::IdRef(variable));
        let number = |kind: Decoration| {
            notes.clone().find_map(|note| match note.operands[1..] {
                [Operand::Decoration(found), Operand::LiteralBit32(number)] if found == kind => Some(number),
                _ => None,
            })
        };
        let is_whole = number(Decoration::Component).or(number(Decoration::Index)).is_none();
        let first = number(Decoration::Location).filter(|_| is_whole)?;
        Some(first..first.saturating_add(self.locations_in(&Operand::IdRef(self.global(variable)?.result_type?))?))
    }

    pub(super) fn check_locations(&self) -> anyhow::Result<()> {
        for entry in &self.0.entry_points {
            let variables = entry.operands.iter().skip(3).filter_map(Operand::id_ref_any);
            let placed = Vec::from_iter(variables.filter_map(|variable| Some((variable, self.locations(variable)?))));
            for (at, (first, own)) in placed.iter().enumerate() {
                let clashes = |(other, theirs): &&(Word, Range<u32>)| {
                    self.class_of(*first) == self.class_of(*other) && own.start < theirs.end && theirs.start < own.end
                };
                if let Some((second, theirs)) = placed[at + 1..].iter().find(clashes) {
                    bail!(
                        "`{}` and `{}` both have the location {}\n\
                         help: clang 22 ignores `vk::location` on some outputs, and numbers those of a struct from 0",
                        self.name(*first),
                        self.name(*second),
                        own.start.max(theirs.start)
                    );
                }
            }
        }
        Ok(())
    }

    /// The one initialiser that Vulkan allows a Workgroup variable is `OpConstantNull`.
    pub(super) fn null_initialisers(&mut self) -> Option<()> {
        for variable in
            Vec::from_iter(self.variables().filter(|&it| self.class_of(it) == Some(StorageClass::Workgroup)))
        {
            let Some(initial) = self.global(variable)?.operands.get(1) else { continue };
            let initial = self.global(initial.id_ref_any()?)?;
            let (is_undefined, ty) = (initial.class.opcode == Op::Undef, initial.result_type);
            let header = self.0.header.as_mut()?;
            let null = header.bound;
            header.bound += 1;
            let globals = &mut self.0.types_global_values;
            let at = globals.iter().position(|it| it.result_id == Some(variable))?;
            globals[at].operands.truncate(1);
            if !is_undefined {
                globals[at].operands.push(Operand::IdRef(null));
                globals.insert(at, Instruction::new(Op::ConstantNull, ty, Some(null), Vec::new()));
            }
        }
        Some(())
    }
}
