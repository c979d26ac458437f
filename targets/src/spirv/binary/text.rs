//! Writes a binary as text.

use super::Binary;
use rspirv::binary::Disassemble;
use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{Op, Word};
use rustc_hash::FxHashMap;

impl Binary {
    /// As `spirv-as` reads it.
    pub fn text(&self) -> String {
        let globals = &self.0.types_global_values;
        let floats = globals.iter().filter(|ty| ty.class.opcode == Op::TypeFloat);
        let floats: FxHashMap<Word, &Operand> = floats.filter_map(|ty| ty.result_id.zip(ty.operands.first())).collect();
        // rspirv has no exact spelling for a half or for what is not finite, so those are written as raw words.
        let raw_words = |constant: &Instruction| {
            let (id, ty) =
                constant.result_id.zip(constant.result_type).filter(|_| constant.class.opcode == Op::Constant)?;
            let words = match (floats.get(&ty)?, constant.operands.first()?) {
                (width, &Operand::LiteralBit32(bits))
                    if **width == Operand::LiteralBit32(16) || !f32::from_bits(bits).is_finite() =>
                {
                    format!("!{bits:#x}")
                }
                (_, &Operand::LiteralBit64(bits)) if !f64::from_bits(bits).is_finite() => {
                    format!("!{:#x} !{:#x}", bits as u32, bits >> 32)
                }
                _ => return None,
            };
            Some((format!("%{id}"), format!("%{id} = OpConstant %{ty} {words}")))
        };
        let raw: FxHashMap<String, String> = globals.iter().filter_map(raw_words).collect();
        let line = |line: &str| match line.split_once(' ').and_then(|(id, _)| raw.get(id)) {
            Some(exact) => format!("{exact}\n"),
            None if line.contains('"') => format!("{line}\n"),
            None => line.replace("  ", " ") + "\n",
        };
        self.0.disassemble().lines().map(line).collect()
    }
}
