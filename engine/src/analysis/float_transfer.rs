//! The fact of a float operation's result, from the facts of its operands.
//!
//! Rounding keeps order, so the bounds of a result are the operation itself, done on the bounds of its operands.

use super::Fact;
use super::float_fact::{FloatFact, Magnitudes, infinity, least_normal};
use crate::semantics::{Bits, Concrete, Float, Lane, Operation, apply, mask};
use patc_dsl::modifiers::Flags;
use patc_dsl::ops::Op;
use patc_dsl::scalar::{Format, Scalar};

/// One float instruction.
#[derive(Clone, Copy, Debug)]
pub struct FloatOperation {
    pub op: Op,
    pub flags: Flags,
    /// Of the result.
    pub format: Format,
    /// Whether subnormal operands and results are sure to be kept.
    pub keeps_subnormals: bool,
    /// Whether `!fpmath` allows it an error.
    pub is_approximate: bool,
}

fn one(format: Format) -> u64 {
    (mask(format.exponent_width() - 1) as u64) << format.fraction_width()
}

/// `op` on two magnitudes, as a magnitude with a sign; `None` for a NaN.
fn corner(op: Op, format: Format, a: u64, b: u64) -> Option<i64> {
    let [a, b] = [a, b].map(|magnitude| Concrete::literal(format.width(), magnitude.into()));
    FloatFact::constant(format, Concrete::float(Float::Arithmetic(op, format), &[&a, &b]).value).ranks().map(|it| it.0)
}

/// Joins what `each` makes of every pair of signs.
fn by_signs(
    a: FloatFact,
    b: FloatFact,
    each: impl Fn((bool, Magnitudes), (bool, Magnitudes)) -> FloatFact,
) -> FloatFact {
    let start = FloatFact { nan: a.nan || b.nan, ..FloatFact::nothing(a.format) };
    a.parts().flat_map(|x| b.parts().map(move |y| (x, y))).fold(start, |all, (x, y)| all.join(&each(x, y)))
}

fn sum(a: FloatFact, b: FloatFact) -> FloatFact {
    let (format, top, nothing) = (a.format, infinity(a.format), FloatFact::nothing(a.format));
    by_signs(a, b, |(x_is_negative, x), (y_is_negative, y)| {
        if x_is_negative == y_is_negative {
            let add = |x: u64, y: u64| corner(Op::FADD, format, x, y).map_or(top, i64::unsigned_abs);
            return nothing.with(x_is_negative, (add(x.0, y.0), add(x.1, y.1)));
        }
        let (plus, minus) = if y_is_negative { (x, y) } else { (y, x) };
        let low = corner(Op::FSUB, format, plus.0, minus.1).unwrap_or(-(top as i64));
        let high = corner(Op::FSUB, format, plus.1, minus.0).unwrap_or(top as i64);
        // Numbers that cancel give +0, and no difference is too small to hold.
        let numbers = FloatFact::between(format, low, high).excluding(1 << 5);
        FloatFact { nan: x.1 == top && y.1 == top, ..numbers }
    })
}

/// `op` is `FMUL` or `FDIV`.
fn product(op: Op, a: FloatFact, b: FloatFact) -> FloatFact {
    let (format, top) = (a.format, infinity(a.format));
    by_signs(a, b, |(x_is_negative, x), (y_is_negative, y)| {
        let y = if op == Op::FDIV { (y.1, y.0) } else { y };
        let at = |x: u64, y: u64| corner(op, format, x, y).map(i64::unsigned_abs);
        let nan = at(x.0, y.1).is_none() || at(x.1, y.0).is_none();
        let magnitudes = (at(x.0, y.0).unwrap_or(0), at(x.1, y.1).unwrap_or(top));
        FloatFact { nan, ..FloatFact::nothing(format) }.with(x_is_negative != y_is_negative, magnitudes)
    })
}

fn map_magnitudes(a: FloatFact, to: Format, map: impl Fn(Magnitudes) -> Magnitudes) -> FloatFact {
    FloatFact { format: to, nan: a.nan, sides: a.sides.map(|side| side.map(&map)) }
}

/// A sum into which a product may be fused, and so not be rounded.
fn fused_sum(a: FloatFact, b: FloatFact) -> FloatFact {
    let top = infinity(a.format);
    let unrounded = |fact| map_magnitudes(fact, a.format, |it| (it.0.saturating_sub(1), (it.1 + 1).min(top)));
    sum(unrounded(a), unrounded(b)).with_both_zeros()
}

/// The lesser of two numbers; with `skips_nan`, the other one if one is a NaN.
fn least(a: FloatFact, b: FloatFact, skips_nan: bool) -> FloatFact {
    let top = infinity(a.format) as i64;
    let cap = |it: FloatFact| it.ranks().filter(|_| !it.nan).map_or(top, |(_, high)| high);
    let numbers = a.join(&b).meet(&FloatFact::between(a.format, -top, cap(a).min(cap(b))));
    FloatFact { nan: if skips_nan { a.nan && b.nan } else { a.nan || b.nan }, ..numbers }
}

impl FloatOperation {
    /// Whether [`Self::transfer`] learns anything from the operands.
    pub fn is_modelled(self, operands: usize) -> bool {
        self.computed(&[FloatFact::nothing(self.format); 3][..operands.min(3)]).is_some()
    }

    /// The fact of the result of an operation on floats.
    pub fn transfer(self, operands: &[FloatFact]) -> FloatFact {
        let fact = match (self.op, operands) {
            (Op::FNEG, [a]) => Some(a.negated()),
            (Op::FABS, [a]) => Some(a.absolute()),
            (Op::COPYSIGN, [a, sign]) => {
                let (positive, may_be) = (a.absolute().sides[0], |side: usize| sign.nan || sign.sides[side].is_some());
                Some(FloatFact { sides: [0, 1].map(|side| positive.filter(|_| may_be(side))), ..*a })
            }
            _ => {
                let operands: Vec<FloatFact> = operands.iter().map(|&operand| self.as_read(operand)).collect();
                self.computed(&operands).map(|fact| self.flushed(fact))
            }
        };
        self.with_flags(fact.unwrap_or(FloatFact::unknown(self.format)))
    }

    /// The fact of `sitofp` or `uitofp`.
    pub fn converted(self, integer: &Fact) -> FloatFact {
        let round = |magnitude: u128| {
            let convert = Float::FromInt { signed: false, to: self.format };
            Concrete::float(convert, &[&Concrete::literal(128, magnitude)]).value as u64
        };
        let (mut fact, Fact { smin, smax, .. }) = (FloatFact::nothing(self.format), *integer);
        if self.op == Op::UITOFP {
            return fact.with(false, (round(integer.umin), round(integer.umax)));
        }
        if smax >= 0 {
            fact = fact.with(false, (round(smin.max(0).unsigned_abs()), round(smax.unsigned_abs())));
        }
        if smin < 0 {
            fact = fact.with(true, (round(smax.min(-1).unsigned_abs()), round(smin.unsigned_abs())));
        }
        fact
    }

    /// With what its flags promise, and what they allow.
    pub fn with_flags(self, fact: FloatFact) -> FloatFact {
        let has = |flag: Flags, classes: u16| if self.flags.contains(flag) { classes } else { 0 };
        let fact = if self.flags.contains(Flags::NSZ) { fact.with_both_zeros() } else { fact };
        fact.excluding(has(Flags::NNAN, 0b11) | has(Flags::NINF, 1 << 2 | 1 << 9))
    }

    fn flushed(self, fact: FloatFact) -> FloatFact {
        if self.keeps_subnormals { fact } else { fact.flushed() }
    }

    fn as_read(self, operand: FloatFact) -> FloatFact {
        self.with_flags(self.flushed(operand))
    }

    fn computed(self, operands: &[FloatFact]) -> Option<FloatFact> {
        let (format, top) = (self.format, infinity(self.format));
        let add = if self.flags.contains(Flags::CONTRACT) { fused_sum } else { sum };
        let is_loose = self.is_approximate || self.flags.intersects(Flags::AFN | Flags::ARCP);
        let positive = FloatFact::nothing(format).with(false, (0, top));
        let name = self.op.name().strip_prefix("llvm.").unwrap_or(self.op.name());
        Some(match (name, operands) {
            ("fneg" | "fabs" | "copysign", _) => FloatFact::unknown(format),
            ("minimum" | "minnum", &[a, b]) => least(a, b, false),
            ("maximum" | "maxnum", &[a, b]) => least(a.negated(), b.negated(), false).negated(),
            ("minimumnum", &[a, b]) => least(a, b, true),
            ("maximumnum", &[a, b]) => least(a.negated(), b.negated(), true).negated(),
            ("canonicalize", &[a]) => a,
            ("fpext" | "fptrunc" | "floor" | "ceil" | "trunc" | "round" | "roundeven" | "rint" | "nearbyint", &[a]) => {
                self.rounded(a)?
            }
            // Reassociation may give any value at all.
            _ if self.flags.contains(Flags::REASSOC) => return None,
            ("fadd", &[a, b]) => add(a, b),
            ("fsub", &[a, b]) => add(a, b.negated()),
            ("fmul", &[a, b]) => product(Op::FMUL, a, b),
            ("fma" | "fmuladd", &[a, b, c]) => fused_sum(self.flushed(product(Op::FMUL, a, b)), c),
            ("fdiv", &[a, b]) if is_loose => {
                FloatFact { nan: true, ..map_magnitudes(product(Op::FDIV, a, b), format, |_| (0, top)) }
            }
            ("fdiv", &[a, b]) => product(Op::FDIV, a, b),
            ("frem", &[a, b]) if !is_loose => {
                let nan = a.nan || b.nan || a.may_be_infinite() || b.may_be_zero();
                FloatFact { nan, ..map_magnitudes(a, format, |it| (0, it.1.min(b.magnitudes().1))) }
            }
            ("sqrt", &[a]) => {
                // A root lies between its square and 1, and an approximate one within a factor of 2 of that.
                let (unit, twice) = (one(format), |it: u64| (it + least_normal(format)).min(top - 1).max(it));
                let exact = |it: Magnitudes| (it.0.min(unit), it.1.max(unit));
                let roots = a.sides[0].map(|it| if is_loose { (0, twice(exact(it).1)) } else { exact(it) });
                let nan = a.nan || a.sides[1].is_some_and(|(_, greatest)| greatest > 0);
                let may_be_zero = a.sides[1].is_some_and(|it| it.0 == 0 || is_loose && it.0 < least_normal(format));
                FloatFact { format, nan, sides: [roots, may_be_zero.then_some((0, 0))] }
            }
            ("exp" | "exp2" | "exp10", &[a]) => FloatFact { nan: a.nan, ..positive },
            ("sin" | "cos", &[a]) if !is_loose => {
                let two = (one(format) + least_normal(format)) as i64;
                FloatFact { nan: a.nan || a.may_be_infinite(), ..FloatFact::between(format, -two, two) }
            }
            _ => return None,
        })
    }

    /// For an operation that keeps the sign, and the order of magnitudes.
    fn rounded(self, a: FloatFact) -> Option<FloatFact> {
        let (from, to) = (Scalar::Float(a.format), Scalar::Float(self.format));
        let operation = Operation { op: self.op, flags: Flags::empty(), predicate: None, from, to };
        let mut fact = FloatFact { nan: a.nan, ..FloatFact::nothing(self.format) };
        for (is_negative, (least, greatest)) in a.parts() {
            for magnitude in [least, greatest] {
                let bits = u128::from(is_negative) << (a.format.width() - 1) | u128::from(magnitude);
                let lane = Lane { bits: Concrete::literal(a.format.width(), bits), poison: Concrete::truth(false) };
                fact = fact.join(&FloatFact::constant(self.format, apply(operation, &[lane])?.lane.bits.value));
            }
        }
        Some(fact)
    }
}
