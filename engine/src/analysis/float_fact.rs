//! What is known of a float: whether it may be a NaN, and the magnitudes that it may have with each sign.
//!
//! A magnitude is the bits of a float without its sign, which are ordered as the numbers are. A fact holds of every
//! lane that is not poison.

use crate::semantics::mask;
use patc_dsl::modifiers::Predicate;
use patc_dsl::scalar::Format;

/// The least and the greatest magnitude.
pub type Magnitudes = (u64, u64);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FloatFact {
    pub format: Format,
    pub nan: bool,
    /// With the sign bit clear, then set. `None` if it cannot have that sign, unless as a NaN.
    pub sides: [Option<Magnitudes>; 2],
}

pub fn infinity(format: Format) -> u64 {
    (mask(format.exponent_width()) as u64) << format.fraction_width()
}

pub fn least_normal(format: Format) -> u64 {
    1 << format.fraction_width()
}

fn hull(a: Option<Magnitudes>, b: Option<Magnitudes>) -> Option<Magnitudes> {
    a.into_iter().chain(b).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
}

impl FloatFact {
    pub fn unknown(format: Format) -> FloatFact {
        FloatFact { format, nan: true, sides: [Some((0, infinity(format))); 2] }
    }

    /// The fact of a value that is always poison.
    pub fn nothing(format: Format) -> FloatFact {
        FloatFact { format, nan: false, sides: [None; 2] }
    }

    pub fn constant(format: Format, bits: u128) -> FloatFact {
        let (magnitude, is_negative) = ((bits & mask(format.width() - 1)) as u64, bits >> (format.width() - 1) == 1);
        match FloatFact::nothing(format) {
            nothing if magnitude > infinity(format) => FloatFact { nan: true, ..nothing },
            nothing => nothing.with(is_negative, (magnitude, magnitude)),
        }
    }

    /// This, or a number of that sign and those magnitudes.
    pub fn with(mut self, is_negative: bool, magnitudes: Magnitudes) -> FloatFact {
        let side = &mut self.sides[usize::from(is_negative)];
        *side = hull(*side, Some(magnitudes));
        self
    }

    /// Each sign that it may have, with its magnitudes.
    pub fn parts(self) -> impl Iterator<Item = (bool, Magnitudes)> {
        [false, true].into_iter().zip(self.sides).filter_map(|(is_negative, side)| Some((is_negative, side?)))
    }

    pub fn join(&self, other: &FloatFact) -> FloatFact {
        let sides = [0, 1].map(|side| hull(self.sides[side], other.sides[side]));
        FloatFact { format: self.format, nan: self.nan || other.nan, sides }
    }

    pub fn meet(&self, other: &FloatFact) -> FloatFact {
        let common = |side: usize| {
            let (a, b) = self.sides[side].zip(other.sides[side])?;
            Some((a.0.max(b.0), a.1.min(b.1))).filter(|(least, greatest)| least <= greatest)
        };
        FloatFact { format: self.format, nan: self.nan && other.nan, sides: [0, 1].map(common) }
    }

    pub fn contains(&self, bits: u128) -> bool {
        self.join(&FloatFact::constant(self.format, bits)) == *self
    }

    /// Whatever the sign. A value that is never a number has those of zero.
    pub fn magnitudes(&self) -> Magnitudes {
        hull(self.sides[0], self.sides[1]).unwrap_or((0, 0))
    }

    pub fn may_be_infinite(&self) -> bool {
        self.magnitudes().1 == infinity(self.format)
    }

    pub fn may_be_zero(&self) -> bool {
        self.parts().any(|(_, (least, _))| least == 0)
    }

    pub fn may_be_negative_zero(&self) -> bool {
        self.sides[1].is_some_and(|(least, _)| least == 0)
    }

    pub fn negated(self) -> FloatFact {
        FloatFact { sides: [self.sides[1], self.sides[0]], ..self }
    }

    pub fn absolute(self) -> FloatFact {
        FloatFact { sides: [hull(self.sides[0], self.sides[1]), None], ..self }
    }

    /// With a zero of either sign, if it may be one.
    pub fn with_both_zeros(self) -> FloatFact {
        if self.may_be_zero() { self.with(false, (0, 0)).with(true, (0, 0)) } else { self }
    }

    /// With what a machine may make of a subnormal: a zero of its sign, or a positive one.
    pub fn flushed(self) -> FloatFact {
        let is_subnormal = |(least, greatest): Magnitudes| least < least_normal(self.format) && greatest > 0;
        let subnormal = self.parts().filter(|part| is_subnormal(part.1));
        subnormal.fold(self, |fact, (is_negative, _)| fact.with(is_negative, (0, 0)).with(false, (0, 0)))
    }

    /// Less the classes of a `nofpclass` attribute.
    pub fn excluding(&self, classes: u16) -> FloatFact {
        let (normal, infinite) = (least_normal(self.format), infinity(self.format));
        let by_size = [(0, 0), (1, normal - 1), (normal, infinite - 1), (infinite, infinite)];
        let mut left = FloatFact { nan: self.nan && classes & 0b11 != 0b11, ..FloatFact::nothing(self.format) };
        for (size, magnitudes) in by_size.into_iter().enumerate() {
            for (is_negative, bit) in [(false, 6 + size), (true, 5 - size)] {
                if classes >> bit & 1 == 0 {
                    left = left.join(&self.meet(&FloatFact::nothing(self.format).with(is_negative, magnitudes)));
                }
            }
        }
        left
    }

    /// The least and greatest number, as magnitudes with signs. Both zeros are 0.
    pub fn ranks(&self) -> Option<(i64, i64)> {
        let signed = |(is_negative, (least, greatest)): (bool, Magnitudes)| match is_negative {
            true => (-(greatest as i64), -(least as i64)),
            false => (least as i64, greatest as i64),
        };
        self.parts().map(signed).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
    }

    /// The numbers from one rank to another.
    pub fn between(format: Format, low: i64, high: i64) -> FloatFact {
        let top = infinity(format) as i64;
        let side =
            |low: i64, high: i64| (low.max(0) <= high.min(top)).then(|| (low.max(0) as u64, high.min(top) as u64));
        FloatFact { format, nan: false, sides: [side(low, high), side(-high, -low)] }
    }

    /// What holds of any float for which `float PREDICATE bound` is true.
    pub fn passing(predicate: Predicate, bound: &FloatFact, keeps_subnormals: bool) -> FloatFact {
        let (format, allows) = (bound.format, |outcome: u8| predicate.0 & outcome != 0);
        let (top, subnormal) = (infinity(format) as i64, least_normal(format) as i64 - 1);
        if allows(8) && bound.nan {
            return FloatFact::unknown(format);
        }
        let unordered = FloatFact { nan: allows(8), ..FloatFact::nothing(format) };
        let Some((low, high)) = bound.ranks() else { return unordered };
        let may_flush = !keeps_subnormals && low <= subnormal && -subnormal <= high;
        let equal = if may_flush { (low.min(-subnormal), high.max(subnormal)) } else { (low, high) };
        let outcomes = [(1, equal), (2, (low + 1, top)), (4, (-top, high - 1))];
        let allowed = outcomes.into_iter().filter(|outcome| allows(outcome.0));
        allowed.fold(unordered, |fact, (_, (low, high))| fact.join(&FloatFact::between(format, low, high)))
    }
}
