//! Rewrites integers of widths that SPIR-V lacks. LLVM's code generator would widen them and forget to wrap.
//!
//! Up to 64 bits, a value is kept zero-extended in an `i32` or an `i64`. A wider one is kept in `i32` limbs, and may
//! only have its bits moved, as a wide load or store needs. Whatever else is left, the check reports.

use crate::llvm::edit::{Comparison, Module, Opcode, Type, Value};
use Comparison::*;
use Opcode::*;
use rustc_hash::FxHashMap;

pub fn is_legal_width(width: u32) -> bool {
    matches!(width, 1 | 8 | 16 | 32 | 64)
}

fn width(value: Value) -> u32 {
    value.ty().width().unwrap_or(1)
}

/// The name of an integer operation on two operands, and whether it reads them as signed.
fn binary(opcode: Opcode) -> Option<(&'static str, bool)> {
    Some(match opcode {
        LLVMAdd => ("add", false),
        LLVMSub => ("sub", false),
        LLVMMul => ("mul", false),
        LLVMUDiv => ("udiv", false),
        LLVMURem => ("urem", false),
        LLVMShl => ("shl", false),
        LLVMLShr => ("lshr", false),
        LLVMAnd => ("and", false),
        LLVMOr => ("or", false),
        LLVMXor => ("xor", false),
        LLVMSDiv => ("sdiv", true),
        LLVMSRem => ("srem", true),
        LLVMAShr => ("ashr", true),
        _ => return None,
    })
}

struct Legaliser {
    module: Module,
    /// What stands for a value, or for one limb of it.
    made: FxHashMap<(Value, Option<i64>), Value>,
}

impl Legaliser {
    /// The stand-in for a phi, a select or a freeze, from `part` of each of its operands.
    fn merge(
        &mut self,
        key: (Value, Option<i64>),
        ty: Type,
        part: impl Fn(&mut Self, Value, Value) -> Value,
    ) -> Option<Value> {
        let old = key.0;
        Some(match old.opcode()? {
            LLVMPHI => {
                let phi = old.build("phi", ty, &[]);
                self.made.insert(key, phi);
                for (value, from) in old.incoming() {
                    phi.add_incoming(part(self, value, from.terminator()), from);
                }
                phi
            }
            LLVMSelect => {
                let [yes, no] = [1, 2].map(|arm| part(self, old.operand(arm), old));
                old.compute("select", &[old.operand(0), yes, no])
            }
            LLVMFreeze => old.compute("freeze", &[part(self, old.operand(0), old)]),
            _ => return None,
        })
    }

    /// Bits `32 * index` and up of an integer, which has zeros beyond both of its ends.
    fn limb(&mut self, value: Value, index: i64, anchor: Value) -> Value {
        let (word, bits) = (self.module.int(32), i64::from(width(value)));
        if !(0..bits).contains(&(32 * index)) || value.is_undefined() || value.is_zero() {
            return word.zero();
        } else if let Some(number) = value.number() {
            return word.number(((number >> (32 * index)) as u32).into());
        } else if let Some(&known) = self.made.get(&(value, Some(index))) {
            return known;
        }
        let cut = |at: Value| {
            let shifted =
                if index == 0 { value } else { at.compute("lshr", &[value, value.ty().number(32 * index as u64)]) };
            at.resize("zext", shifted, word)
        };
        let mut limb = match value.opcode().filter(|_| bits > 64 && value.is_instruction()) {
            Some(LLVMZExt | LLVMTrunc) => self.limb(value.operand(0), index, value),
            Some(opcode @ (LLVMAnd | LLVMOr | LLVMXor)) if let Some((name, _)) = binary(opcode) => {
                match [0, 1].map(|side| self.limb(value.operand(side), index, value)) {
                    [zero, other] | [other, zero] if zero.is_zero() && opcode != LLVMAnd => other,
                    both => value.compute(name, &both),
                }
            }
            Some(opcode @ (LLVMShl | LLVMLShr)) if let Some(amount) = value.operand(1).constant_amount() => {
                let start = 32 * index + if opcode == LLVMShl { -amount } else { amount };
                let (first, by) = (start.div_euclid(32), start.rem_euclid(32) as u64);
                let low = self.limb(value.operand(0), first, value);
                if by == 0 {
                    low
                } else {
                    let high =
                        value.compute("shl", &[self.limb(value.operand(0), first + 1, value), word.number(32 - by)]);
                    value.compute("or", &[value.compute("lshr", &[low, word.number(by)]), high])
                }
            }
            Some(LLVMPHI | LLVMSelect | LLVMFreeze) => {
                let merged = self.merge((value, Some(index)), word, |this, part, at| this.limb(part, index, at));
                return *self.made.entry((value, Some(index))).or_insert(merged.unwrap_or(word.zero()));
            }
            _ => return cut(anchor),
        };
        if bits - 32 * index < 32 {
            limb = value.compute("and", &[limb, word.number((1 << (bits - 32 * index)) - 1)]);
        }
        *self.made.entry((value, Some(index))).or_insert(limb)
    }

    /// What replaces an instruction that makes a narrow value from one of over 64 bits.
    fn narrowed(&mut self, user: Value) -> Option<Value> {
        let (source, long) = (user.operand(0), self.module.int(64));
        match user.opcode()? {
            LLVMTrunc if width(user) <= 32 => Some(user.resize("zext", self.limb(source, 0, user), user.ty())),
            LLVMTrunc if width(user) <= 64 => {
                let [low, high] = [0, 1].map(|index| user.resize("zext", self.limb(source, index, user), long));
                let both = user.compute("or", &[low, user.compute("shl", &[high, long.number(32)])]);
                Some(user.resize("zext", both, user.ty()))
            }
            LLVMICmp if matches!(user.comparison(), LLVMIntEQ | LLVMIntNE) => {
                let zero = self.module.int(32).zero();
                let differences = (0..width(source).div_ceil(32).into()).fold(zero, |all, index| {
                    let limbs = [0, 1].map(|side| self.limb(user.operand(side), index, user));
                    user.compute("or", &[all, user.compute("xor", &limbs)])
                });
                Some(user.compare(user.comparison(), differences, zero))
            }
            _ => None,
        }
    }

    /// An integer of up to 64 bits, extended to a legal width.
    fn extended(&mut self, value: Value, signed: bool, anchor: Value) -> Value {
        let bits = width(value);
        let ty = self.module.int(bits.next_multiple_of(32));
        if is_legal_width(bits) {
            return value;
        } else if signed {
            let spare = ty.number((bits.next_multiple_of(32) - bits).into());
            return anchor
                .compute("ashr", &[anchor.compute("shl", &[self.extended(value, false, anchor), spare]), spare]);
        } else if let Some(number) = value.number().or(value.is_undefined().then_some(0)) {
            return ty.number(number as u64);
        } else if let Some(&known) = self.made.get(&(value, None)) {
            return known;
        }
        let wide = match value.opcode().filter(|_| value.is_instruction()) {
            Some(opcode) if let Some((name, signed)) = binary(opcode) => {
                let right = self.extended(value.operand(1), signed && opcode != LLVMAShr, value);
                value.compute(name, &[self.extended(value.operand(0), signed, value), right])
            }
            Some(LLVMTrunc | LLVMZExt | LLVMSExt) if width(value.operand(0)) <= 64 => self.cast(value, ty),
            Some(LLVMFPToUI) => value.build("fptoui", ty, &[value.operand(0)]),
            Some(LLVMFPToSI) => value.build("fptosi", ty, &[value.operand(0)]),
            Some(LLVMCall) if let Some((name, signed)) = bound(value) => {
                value.compute(name, &[0, 1].map(|side| self.extended(value.operand(side), signed, value)))
            }
            _ => match self.merge((value, None), ty, |this, part, at| this.extended(part, false, at)) {
                Some(merged) if value.is(LLVMPHI) => return merged,
                Some(merged) => merged,
                None => return anchor.build("zext", ty, &[value]),
            },
        };
        let wrapped = value.compute("and", &[wide, ty.number((1 << bits) - 1)]);
        *self.made.entry((value, None)).or_insert(wrapped)
    }

    fn cast(&mut self, cast: Value, ty: Type) -> Value {
        let signed = cast.is(LLVMSExt);
        cast.resize(if signed { "sext" } else { "zext" }, self.extended(cast.operand(0), signed, cast), ty)
    }

    /// What replaces an instruction that makes a legal value from one of an odd width.
    fn widened(&mut self, user: Value) -> Option<Value> {
        let mut operand = |index: u32, signed: bool| self.extended(user.operand(index), signed, user);
        Some(match user.opcode()? {
            LLVMTrunc | LLVMZExt | LLVMSExt => self.cast(user, user.ty()),
            LLVMUIToFP => user.build("uitofp", user.ty(), &[operand(0, false)]),
            LLVMSIToFP => user.build("sitofp", user.ty(), &[operand(0, true)]),
            LLVMICmp => {
                let signed = matches!(user.comparison(), LLVMIntSGT | LLVMIntSGE | LLVMIntSLT | LLVMIntSLE);
                user.compare(user.comparison(), operand(0, signed), operand(1, signed))
            }
            _ => return None,
        })
    }
}

/// The minimum or maximum that a call takes, and whether it is signed.
fn bound(call: Value) -> Option<(&'static str, bool)> {
    let all = [("llvm.umin", false), ("llvm.umax", false), ("llvm.smin", true), ("llvm.smax", true)];
    all.into_iter().find(|(name, _)| call.calls(name))
}

/// The old instructions are left, dead.
pub fn legalise(module: Module) {
    let mut legaliser = Legaliser { module, made: FxHashMap::default() };
    let reads = |user: &Value, wanted: fn(u32) -> bool| user.operand_count() > 0 && wanted(width(user.operand(0)));
    for user in module.instructions().into_iter().filter(|user| reads(user, |bits| bits > 64)) {
        legaliser.narrowed(user).inspect(|&new| user.replace_uses(new));
    }
    for user in module.instructions().into_iter().filter(|user| reads(user, |bits| bits < 64 && !is_legal_width(bits)))
    {
        if is_legal_width(width(user)) {
            legaliser.widened(user).inspect(|&new| user.replace_uses(new));
        }
    }
}
