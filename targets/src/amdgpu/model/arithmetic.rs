//! The intrinsics that work within one thread.

use super::words;
use patc_dsl::scalar::Scalar;
use patc_engine::semantics::{Bits, Lane, is_nan, quiet_nan};
use patc_prover::term::{self, Term};
use patc_prover::{Execution, Value, precedes, with_promises};

pub fn apply(run: &mut Execution, call: Value, name: &str, operands: &[Lane<Term>]) -> Option<Lane<Term>> {
    let (bits, width): (Vec<Term>, _) = (operands.iter().map(|lane| lane.bits).collect(), run.scalar(call)?.width()?);
    let result = match (name, bits.as_slice()) {
        ("ubfe" | "sbfe", &[_, offset, count]) if matches!(width, 32 | 64) => {
            // GlobalISel gives a field to the scalar unit where it can, and that reads more bits of both numbers.
            let is_scalar = run.unknown("GlobalISel generates the code", 1) & !run.is_per_lane(call);
            let is_misread = is_scalar & words::is_past_the_word(width, offset, count);
            let misread = run.unknown("what the scalar unit gives for such a field", 64).resize(width, false);
            is_misread.choose(&misread, &words::apply(name, width, &bits)?)
        }
        ("fmed3", &[a, b, c]) => {
            let Scalar::Float(format) = run.scalar(call)? else { return None };
            let [a, b, c] = [a, b, c].map(|operand| run.as_read(format, operand));
            let least = |a: Term, b: Term| (is_nan(format, &b) | !is_nan(format, &a) & precedes(a, b)).choose(&a, &b);
            let greatest = |a: Term, b: Term| precedes(a, b).choose(&b, &a);
            let median = greatest(least(a, b), least(greatest(a, b), c));
            let result = term::any([a, b, c].map(|it| is_nan(format, &it))).choose(&least(least(a, b), c), &median);
            // CPUs and their modes differ on a signalling NaN, on the bits of a NaN result, and on which zero is less.
            let signals = term::any([a, b, c].map(|it| is_nan(format, &it) & !it.equals(&(it | quiet_nan(format)))));
            let has = |zero: Term| term::any([a, b, c].map(|it| it.equals(&zero)));
            let open_zero = has(a.like(0)) & has(a.sign_bit()) & (result & !a.sign_bit()).is(0);
            let (any, result) = (Term::fresh(width), run.as_given(format, result));
            let result = is_nan(format, &result)
                .choose(&(any | quiet_nan(format)), &open_zero.choose(&(any & a.sign_bit()), &result));
            return Some(with_promises(run.instruction(call)?, format, operands, signals.choose(&any, &result)));
        }
        ("wavefrontsize", []) => run.cpu.wave_size.resize(width, false),
        _ => words::apply(name, width, &bits)?,
    };
    Some(Lane { bits: result, poison: term::any(operands.iter().map(|lane| lane.poison)) })
}
