//! Mends the variables of resources, and the accesses through arrays of them.

use super::{Binary, code, is_storage_image};
use crate::spirv::lengths::STAND_IN;
use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{Capability, Decoration, Dim, Op, StorageClass, Word};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;

const INDEXING: &str = "SPV_EXT_descriptor_indexing";

impl Binary {
    /// A driver takes two variables to be different memory unless told, even when they have the same binding.
    pub(super) fn mark_aliases(&mut self) {
        let mut places: BTreeMap<Word, [u32; 2]> = BTreeMap::new();
        for note in &self.0.annotations {
            if let [Operand::IdRef(variable), Operand::Decoration(kind), Operand::LiteralBit32(number)] = *note.operands
                && let Some(at) = [Decoration::DescriptorSet, Decoration::Binding].iter().position(|&it| it == kind)
            {
                places.entry(variable).or_default()[at] = number;
            }
        }
        for (&variable, place) in &places {
            if places.values().filter(|&other| other == place).count() > 1 {
                self.decorate(variable, Decoration::Aliased);
            }
        }
    }

    /// clang gives an array of resources with no bound the length -1.
    pub(super) fn unbound_arrays(&mut self) {
        let numbers = self.numbers();
        let is_unbounded = |ty: &&mut Instruction| match (ty.class.opcode, ty.operands.as_slice()) {
            (Op::TypeArray, [_, Operand::IdRef(length)]) => numbers.get(length).is_some_and(|it| it.1 == u32::MAX),
            _ => false,
        };
        let mut is_any = false;
        for array in self.0.types_global_values.iter_mut().filter(is_unbounded) {
            *array = Instruction::new(Op::TypeRuntimeArray, None, array.result_id, array.operands[..1].to_vec());
            is_any = true;
        }
        if is_any {
            self.require(Capability::RuntimeDescriptorArray, INDEXING);
        }
    }

    pub(super) fn allow_wide_texels(&mut self) {
        let is_wide = |variable: Word| {
            let lane = self.image_in(variable).and_then(|image| self.global(image.operands[0].id_ref_any()?));
            lane.is_some_and(|lane| lane.operands[0] == Operand::LiteralBit32(64))
        };
        if self.variables().any(is_wide) {
            self.require(Capability::Int64ImageEXT, "SPV_EXT_shader_image_int64");
        }
    }

    fn non_uniform_capability(&self, variable: Word) -> Capability {
        use Capability::*;
        let image =
            self.image_in(variable).map(|image| (image.operands[1] == Dim::DimBuffer.into(), is_storage_image(image)));
        match (image, self.class_of(variable)) {
            (Some((true, true)), _) => StorageTexelBufferArrayNonUniformIndexing,
            (Some((true, false)), _) => UniformTexelBufferArrayNonUniformIndexing,
            (Some((false, true)), _) => StorageImageArrayNonUniformIndexing,
            (None, Some(StorageClass::StorageBuffer)) => StorageBufferArrayNonUniformIndexing,
            (None, Some(StorageClass::Uniform)) => UniformBufferArrayNonUniformIndexing,
            _ => SampledImageArrayNonUniformIndexing,
        }
    }

    /// Marks each pointer into these resources and their counters, and each image that is loaded from one.
    pub(super) fn mark_non_uniform(&mut self, names: &FxHashSet<String>) {
        let is_listed = |name: &str| names.contains(name.strip_suffix(".counter").unwrap_or(name));
        let is_array = |&variable: &Word| {
            let held = self.types_within(variable).get(1).map(|ty| ty.class.opcode);
            matches!(held, Some(Op::TypeArray | Op::TypeRuntimeArray))
                && self.class_of(variable) != Some(StorageClass::Function)
        };
        let arrays = Vec::from_iter(self.named(is_listed).into_iter().filter(is_array));
        let variables = self.variables_of_pointers();
        let mut marked = Vec::new();
        for it in self.0.functions.iter().flat_map(|function| function.all_inst_iter()) {
            let source = if it.class.opcode == Op::Load { it.operands[0].id_ref_any() } else { it.result_id };
            let variable =
                source.and_then(|pointer| variables.get(&pointer)).filter(|variable| arrays.contains(variable));
            if variable.is_some_and(|&variable| it.class.opcode != Op::Load || self.image_in(variable).is_some()) {
                marked.extend(it.result_id);
            }
        }
        marked.into_iter().for_each(|id| self.decorate(id, Decoration::NonUniform));
        for variable in arrays {
            self.require(Capability::ShaderNonUniform, INDEXING);
            self.require(self.non_uniform_capability(variable), INDEXING);
        }
    }

    /// Asks each resource for its length, where [`crate::spirv::lengths`] left a stand-in.
    pub(super) fn restore_lengths(&mut self) {
        let stand_ins = self.named(|name| name.starts_with(STAND_IN));
        let is_stand_in = |operand: &Operand| operand.id_ref_any().is_some_and(|id| stand_ins.contains(&id));
        let (mut lengths, mut removed) = (FxHashMap::default(), FxHashSet::from_iter(stand_ins.iter().copied()));
        let mut asks_image = false;
        for it in code(&mut self.0) {
            let mut ids = it.operands.iter().filter_map(Operand::id_ref_any);
            if it.class.opcode == Op::Load && is_stand_in(&it.operands[0]) {
                lengths.extend(it.result_id.zip(it.result_type));
            } else if let Some((length, ty)) = ids.clone().find_map(|id| lengths.remove_entry(&id)) {
                // The first use of a length is the read that stands for the question.
                removed.extend(it.result_id);
                let resource = it.operands[0].clone();
                *it = match it.class.opcode {
                    Op::ImageRead | Op::ImageFetch => {
                        Instruction::new(Op::ImageQuerySize, Some(ty), Some(length), vec![resource])
                    }
                    _ => Instruction::new(Op::ArrayLength, Some(ty), Some(length), vec![resource, 0_u32.into()]),
                };
                asks_image |= it.class.opcode == Op::ImageQuerySize;
                continue;
            } else if ids.any(|id| removed.contains(&id)) {
                removed.extend(it.result_id);
            } else {
                continue;
            }
            *it = Instruction::new(Op::Nop, None, None, Vec::new());
        }
        let is_gone = |operand: &Operand| operand.id_ref_any().is_some_and(|id| removed.contains(&id));
        let module = &mut self.0;
        for block in module.functions.iter_mut().flat_map(|function| &mut function.blocks) {
            block.instructions.retain(|it| it.class.opcode != Op::Nop);
        }
        module.types_global_values.retain(|it| it.result_id.is_none_or(|id| !removed.contains(&id)));
        module.entry_points.iter_mut().for_each(|entry| entry.operands.retain(|operand| !is_gone(operand)));
        for notes in [&mut module.debug_names, &mut module.annotations] {
            notes.retain(|note| !is_gone(&note.operands[0]));
        }
        if asks_image {
            self.require(Capability::ImageQuery, "");
        }
    }
}
