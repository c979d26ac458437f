//! The intrinsics that work within one thread.

use patc_dsl::scalar::Scalar;
use patc_engine::semantics::{Binary, Bits, Lane, is_nan, quiet_nan};
use patc_prover::term::{self, Term};
use patc_prover::{Run, Value, precedes, with_promises};

pub fn apply(run: &mut Run, call: Value, name: &str, operands: &[Lane<Term>]) -> Option<Lane<Term>> {
    let (bits, width): (Vec<Term>, _) = (operands.iter().map(|lane| lane.bits).collect(), run.scalar(call)?.width()?);
    let result = match (name, bits.as_slice()) {
        ("ubfe" | "sbfe", &[word, offset, count]) if matches!(width, 32 | 64) => {
            // GlobalISel gives a field to the scalar unit where it can, and that reads more bits of both numbers.
            let is_scalar = run.unknown("GlobalISel generates the code", 1) & !run.is_per_lane(call);
            let is_past = |number: Term| number.like((width - 1).into()).below(number);
            let is_misread = is_scalar & (is_past(offset) | is_past(count));
            let misread = run.unknown("what the scalar unit gives for such a field", 64).resize(width, false);
            is_misread.choose(&misread, &field(word, offset, count, name == "sbfe"))
        }
        ("mul.u24" | "mul.i24" | "mulhi.u24" | "mulhi.i24", &[a, b]) if matches!(width, 32 | 64) => {
            let (signed, high) = (name.ends_with("i24"), if name.starts_with("mulhi") { 32 } else { 0 });
            let [a, b] = [a, b].map(|factor| factor.extract(0, 24).resize(high + width, signed));
            (a * b).extract(high, width)
        }
        ("alignbyte", &[high, low, bytes]) => {
            (high.concat(low) >> bytes.extract(0, 2).concat(Term::literal(3, 0)).resize(64, false)).extract(0, 32)
        }
        ("perm", &[high, low, selectors]) => {
            let bytes = (0..4).map(|at| permuted_byte(high.concat(low), selectors.extract(8 * at, 8)));
            bytes.reduce(|lower, byte| byte.concat(lower))?
        }
        ("fmed3", &[a, b, c]) => {
            let Scalar::Float(format) = run.scalar(call)? else { return None };
            let least = |a: Term, b: Term| (is_nan(format, &b) | !is_nan(format, &a) & precedes(a, b)).choose(&a, &b);
            let greatest = |a: Term, b: Term| precedes(a, b).choose(&b, &a);
            let median = greatest(least(a, b), least(greatest(a, b), c));
            let result = term::any([a, b, c].map(|it| is_nan(format, &it))).choose(&least(least(a, b), c), &median);
            // CPUs and their modes differ on a signalling NaN, on the bits of a NaN result, and on which zero is less.
            let signals = term::any([a, b, c].map(|it| is_nan(format, &it) & !it.equals(&(it | quiet_nan(format)))));
            let has = |zero: Term| term::any([a, b, c].map(|it| it.equals(&zero)));
            let open_zero = has(a.like(0)) & has(a.sign_bit()) & (result & !a.sign_bit()).is(0);
            let any = Term::fresh(width);
            let result = is_nan(format, &result)
                .choose(&(any | quiet_nan(format)), &open_zero.choose(&(any & a.sign_bit()), &result));
            return Some(with_promises(run.instruction(call)?, format, operands, signals.choose(&any, &result)));
        }
        ("wavefrontsize", []) => run.cpu.wave_size.resize(width, false),
        _ => return None,
    };
    Some(Lane { bits: result, poison: term::any(operands.iter().map(|lane| lane.poison)) })
}

/// The instruction reads only the low bits of the offset and of the count. A field ends at the end of the word.
fn field(word: Term, offset: Term, count: Term, signed: bool) -> Term {
    let [offset, count] = [offset, count].map(|it| it.extract(0, word.width().ilog2()).resize(word.width(), false));
    let (down, spare) = (if signed { Binary::AShr } else { Binary::LShr }, word.like(word.width().into()) - count);
    count.is(0).choose(&count, &(word.binary(down, &offset) << spare).binary(down, &spare))
}

/// Selectors up to 7 name a byte, 8 to 11 the sign of a half-word, 12 zero, and the rest all ones.
fn permuted_byte(bytes: Term, selector: Term) -> Term {
    (0..=12).fold(selector.like(0xff), |rest, at: u32| {
        let byte = match at {
            0..8 => bytes.extract(8 * at, 8),
            8..12 => bytes.bit(16 * (at - 8) + 15).resize(8, true),
            _ => selector.like(0),
        };
        selector.is(at.into()).choose(&byte, &rest)
    })
}
