//! The intrinsics that make an integer of integers, on a solver's terms and on known bits alike.

use patc_dsl::ops::Op;
use patc_engine::semantics::{Binary, Bits, Concrete};
use patc_prover::term::Term;

/// Bits that can be cut and joined.
pub trait Word: Bits + Copy {
    fn extract(self, low: u32, width: u32) -> Self;
    fn concat(self, low: Self) -> Self;
}

impl Word for Term {
    fn extract(self, low: u32, width: u32) -> Term {
        Term::extract(self, low, width)
    }

    fn concat(self, low: Term) -> Term {
        Term::concat(self, low)
    }
}

impl Word for Concrete {
    fn extract(self, low: u32, width: u32) -> Concrete {
        Concrete::literal(width, self.value >> low)
    }

    fn concat(self, low: Concrete) -> Concrete {
        Concrete::literal(self.width + low.width, self.value << low.width | low.value)
    }
}

/// What the vector unit gives, in `width` bits, for the intrinsic of this short name.
pub fn apply<W: Word>(name: &str, width: u32, operands: &[W]) -> Option<W> {
    Some(match (name, operands) {
        ("ubfe" | "sbfe", &[word, offset, count]) if matches!(width, 32 | 64) => {
            field(word, offset, count, name == "sbfe")
        }
        ("mul.u24" | "mul.i24" | "mulhi.u24" | "mulhi.i24", &[a, b]) if matches!(width, 32 | 64) => {
            let (signed, high) = (name.ends_with("i24"), if name.starts_with("mulhi") { 32 } else { 0 });
            let [a, b] = [a, b].map(|factor| factor.extract(0, 24).resize(high + width, signed));
            a.binary(Binary::Mul, &b).extract(high, width)
        }
        ("alignbyte", &[high, low, bytes]) => {
            let amount = bytes.extract(0, 2).concat(W::literal(3, 0)).resize(64, false);
            high.concat(low).binary(Binary::LShr, &amount).extract(0, 32)
        }
        ("perm", &[high, low, selectors]) => {
            let bytes = (0..4).map(|at| permuted_byte(high.concat(low), selectors.extract(8 * at, 8)));
            bytes.reduce(|lower, byte| byte.concat(lower))?
        }
        _ => return None,
    })
}

/// What such an intrinsic gives on known bits, if the scalar and the vector unit agree on it.
pub fn certain_word(op: Op, width: u32, operands: &[Concrete]) -> Option<Concrete> {
    match (super::short_name(op)?, operands) {
        ("ubfe" | "sbfe", &[_, offset, count]) if is_past_the_word(width, offset, count).holds() => None,
        (name, _) => apply(name, width, operands),
    }
}

/// Whether a field's offset or count has bits that the vector unit does not read.
pub fn is_past_the_word<W: Word>(width: u32, offset: W, count: W) -> W {
    let is_past = |number: W| number.like((width - 1).into()).binary(Binary::Below, &number);
    is_past(offset).or(&is_past(count))
}

/// The instruction reads only the low bits of the offset and of the count. A field ends at the end of the word.
fn field<W: Word>(word: W, offset: W, count: W, signed: bool) -> W {
    let [offset, count] = [offset, count].map(|it| it.extract(0, word.width().ilog2()).resize(word.width(), false));
    let down = if signed { Binary::AShr } else { Binary::LShr };
    let spare = word.like(word.width().into()).binary(Binary::Sub, &count);
    count.is(0).choose(&count, &word.binary(down, &offset).binary(Binary::Shl, &spare).binary(down, &spare))
}

/// Selectors up to 7 name a byte, 8 to 11 the sign of a half-word, 12 zero, and the rest all ones.
fn permuted_byte<W: Word>(bytes: W, selector: W) -> W {
    (0..=12).fold(selector.like(0xff), |rest, at: u32| {
        let byte = match at {
            0..8 => bytes.extract(8 * at, 8),
            8..12 => bytes.bit(16 * (at - 8) + 15).resize(8, true),
            _ => selector.like(0),
        };
        selector.is(at.into()).choose(&byte, &rest)
    })
}
