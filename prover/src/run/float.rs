//! What a float operation is free to choose: the bits of a NaN, the sign of a zero under `nsz`, and whether to fuse.

use super::{Execution, Lanes};
use crate::graph::{Instruction, defined};
use crate::term::{self, FALSE, Term};
use crate::world::flushed;
use patc_dsl::modifiers::Flags;
use patc_dsl::ops::Op;
use patc_dsl::scalar::{Format, Scalar};
use patc_engine::evaluate::FlagSet;
use patc_engine::semantics::{Binary, Bits, Float, Lane, Operation, is_nan, may_flush, quiet_nan};

impl Execution<'_> {
    pub(super) fn float(
        &mut self,
        instruction: &Instruction,
        operation: Operation,
        unflushed: &Lanes,
    ) -> Option<Lane<Term>> {
        let (op, flags, mut operands) = (operation.op, &instruction.flags, unflushed.clone());
        if let (Scalar::Float(from), true) = (operation.from, may_flush(op)) {
            operands.iter_mut().for_each(|operand| operand.bits = self.as_read(from, operand.bits));
        }
        let Scalar::Float(format) = operation.to else { return Some(flags.apply(operation, &operands)?.lane) };
        // Elsewhere, the sign of a zero operand can change only that of a zero result.
        if matches!(op, Op::FDIV | Op::COPYSIGN) {
            operands[1].bits = self.with_either_zero(operands[1].bits, flags.has(Flags::NSZ));
        }
        let mut lane = match op {
            Op::FMULADD => {
                let bits: Vec<&Term> = operands.iter().map(|lane| &lane.bits).collect();
                let product = Term::float(Float::Arithmetic(Op::FMUL, format), &bits[..2]);
                let product = self.as_read(format, self.as_given(format, product));
                let apart = Term::float(Float::Arithmetic(Op::FADD, format), &[&product, bits[2]]);
                let fused = Term::float(Float::Arithmetic(Op::FMA, format), &bits);
                let bits = self.choice(1).choose(&fused, &apart);
                with_promises(instruction, format, &operands, bits)
            }
            _ => match flags.apply(operation, &operands) {
                Some(outcome) => outcome.lane,
                None => with_promises(instruction, format, &operands, self.extreme(op, format, &operands)?),
            },
        };
        if !matches!(op, Op::SELECT | Op::FNEG | Op::FABS | Op::COPYSIGN | Op::UITOFP | Op::SITOFP) {
            lane.bits = self.as_given(format, lane.bits);
            let nan = match operation.from {
                Scalar::Float(from) if from != format => self.converted_nan(from, format, unflushed[0].bits),
                _ => self.any_nan(format, unflushed),
            };
            lane.bits = is_nan(format, &lane.bits).choose(&nan, &lane.bits);
        }
        Some(Lane { bits: self.with_either_zero(lane.bits, flags.has(Flags::NSZ)), ..lane })
    }

    /// A float as arithmetic reads it, in the function's denormal mode.
    pub fn as_read(&self, format: Format, bits: Term) -> Term {
        self.world.mode(format).map_or(bits, |mode| flushed(format, bits, mode.operands))
    }

    /// A float as arithmetic gives it.
    pub fn as_given(&self, format: Format, bits: Term) -> Term {
        self.world.mode(format).map_or(bits, |mode| flushed(format, bits, mode.results))
    }

    /// A quiet NaN, or an operand that is a NaN already, with either sign.
    fn any_nan(&mut self, format: Format, operands: &Lanes) -> Term {
        let picked = self.choice(format.width());
        let alike = operands.iter().filter(|operand| operand.bits.width() == format.width());
        let kept = is_nan(format, &picked)
            & term::any(alike.map(|operand| ((operand.bits ^ picked) & !picked.sign_bit()).is(0)));
        kept.choose(&picked, &(picked | quiet_nan(format)))
    }

    /// A quiet NaN, or the operand with either sign and the high bits of its payload, if that is still a NaN.
    fn converted_nan(&mut self, from: Format, to: Format, operand: Term) -> Term {
        let [old, new] = [from, to].map(Format::fraction_width);
        let payload = operand.extract(0, old).concat(Term::literal(new, 0)).extract(old, new);
        let exponent = Term::literal(to.exponent_width(), u128::MAX);
        let kept = (operand.is_negative() ^ self.choice(1)).concat(exponent).concat(payload);
        (self.choice(1) | payload.is(0)).choose(&self.any_nan(to, &Vec::new()), &kept)
    }

    fn with_either_zero(&mut self, bits: Term, allowed: Term) -> Term {
        if allowed == FALSE {
            return bits;
        }
        (allowed & (bits & !bits.sign_bit()).is(0)).choose(&(self.choice(bits.width()) & bits.sign_bit()), &bits)
    }

    /// The least or the greatest of two floats, with -0 below +0.
    fn extreme(&mut self, op: Op, format: Format, operands: &Lanes) -> Option<Term> {
        let (end, family) =
            op.name().strip_prefix("llvm.")?.split_at_checked(3).filter(|it| ["min", "max"].contains(&it.0))?;
        let [a, b] = [operands.first()?.bits, operands.get(1)?.bits];
        let [a_is_nan, b_is_nan] = [a, b].map(|bits| is_nan(format, &bits));
        let signals = |bits: Term| is_nan(format, &bits) & !bits.equals(&(bits | quiet_nan(format)));
        let gives_nan = match family {
            "imum" => a_is_nan | b_is_nan,
            "imumnum" => FALSE,
            "num" => (signals(a) | signals(b)) & self.choice(1),
            _ => return None,
        };
        let takes_a = b_is_nan | !a_is_nan & if end == "min" { precedes(a, b) } else { precedes(b, a) };
        Some(gives_nan.choose(&quiet_nan(format), &takes_a.choose(&a, &b)))
    }
}

/// The order of floats that are not NaNs, with -0 below +0.
pub fn precedes(a: Term, b: Term) -> Term {
    let rank = |bits: Term| bits.is_negative().choose(&(bits ^ !bits.sign_bit()), &bits);
    rank(a).binary(Binary::SignedBelow, &rank(b))
}

/// `bits` as the result of a float call: poison if an operand is, or if `nnan` or `ninf` is untrue of it or of them.
pub fn with_promises(call: &Instruction, format: Format, operands: &[Lane<Term>], bits: Term) -> Lane<Term> {
    let scalar = Scalar::Float(format);
    let operation = Operation { op: Op::FNEG, flags: Flags::empty(), predicate: None, from: scalar, to: scalar };
    let all = operands.iter().copied().chain([defined(bits)]);
    Lane { bits, poison: term::any(all.filter_map(|lane| Some(call.flags.apply(operation, &[lane])?.lane.poison))) }
}
