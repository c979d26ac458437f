//! Reads from a binary which descriptors of set 0 it needs.

use ash::vk::{DescriptorType, Format};
use rspirv::dr::{Instruction, Module, Operand};
use rspirv::spirv::{Decoration, ImageFormat, Op, StorageClass};
use std::collections::BTreeMap;

/// The elements that an array of no fixed length is given.
const UNBOUNDED: u32 = 4;

#[derive(Clone, Copy)]
pub struct Descriptor {
    pub ty: DescriptorType,
    pub count: u32,
    /// Of a texel buffer. Where the shader names none, a texel has four words.
    pub format: Option<Format>,
}

fn definition<'m>(module: &'m Module, id: &Operand) -> &'m Instruction {
    module.types_global_values.iter().find(|it| it.result_id == id.id_ref_any()).unwrap()
}

fn texel_format(module: &Module, image: &Instruction) -> Format {
    let scalar = definition(module, &image.operands[0]);
    let kind = if scalar.class.opcode == Op::TypeFloat { 2 } else { scalar.operands[1].unwrap_literal_bit32() };
    use ImageFormat::*;
    let unsigned = match image.operands[6].unwrap_image_format() {
        R32ui | R32i | R32f => Format::R32_UINT,
        Rg32ui | Rg32i | Rg32f => Format::R32G32_UINT,
        R64ui | R64i => Format::R64_UINT,
        _ => Format::R32G32B32A32_UINT,
    };
    // The signed and the float format follow each unsigned one.
    Format::from_raw(unsigned.as_raw() + kind as i32)
}

fn describe(module: &Module, variable: &Operand) -> Descriptor {
    let pointer = definition(module, &Operand::IdRef(definition(module, variable).result_type.unwrap()));
    let held = definition(module, &pointer.operands[1]);
    let (count, element) = match (held.class.opcode, held.operands.as_slice()) {
        (Op::TypeArray, [element, length]) => {
            (definition(module, length).operands[0].unwrap_literal_bit32(), definition(module, element))
        }
        (Op::TypeRuntimeArray, [element]) => (UNBOUNDED, definition(module, element)),
        _ => (1, held),
    };
    let ty = match pointer.operands[0].unwrap_storage_class() {
        StorageClass::StorageBuffer => DescriptorType::STORAGE_BUFFER,
        StorageClass::Uniform => DescriptorType::UNIFORM_BUFFER,
        _ if element.operands[5] == Operand::LiteralBit32(1) => DescriptorType::UNIFORM_TEXEL_BUFFER,
        _ => DescriptorType::STORAGE_TEXEL_BUFFER,
    };
    Descriptor { ty, count, format: (element.class.opcode == Op::TypeImage).then(|| texel_format(module, element)) }
}

/// By binding.
pub fn needed(shaders: &[Vec<u8>]) -> BTreeMap<u32, Descriptor> {
    let mut all = BTreeMap::new();
    for module in shaders.iter().map(|shader| rspirv::dr::load_bytes(shader).unwrap()) {
        for note in &module.annotations {
            if let [variable, Operand::Decoration(Decoration::Binding), Operand::LiteralBit32(number)] = &*note.operands
            {
                all.insert(*number, describe(&module, variable));
            }
        }
    }
    all
}
