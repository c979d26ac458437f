//! A term is simplified as it is made, and must still mean what concrete bits do.

use crate::support::cases;
use fastrand::Rng;
use patc_dsl::scalar::Format;
use patc_engine::semantics::Binary::{self, *};
use patc_engine::semantics::{Bits, Concrete, Float};
use patc_prover::term::{self, Assignment, Term};

const ARITHMETIC: [Binary; 13] = [Add, Sub, Mul, UDiv, SDiv, URem, SRem, And, Or, Xor, Shl, LShr, AShr];

/// The same random expression for the same seed. Few operands are drawn, so that they often meet again.
fn expression<B: Bits>(rng: &mut Rng, leaves: &[B]) -> B {
    let (width, mut made) = (leaves[0].width(), leaves.to_vec());
    made.extend([1 << rng.u32(..width), rng.u128(..), rng.u128(..3), u128::MAX].map(|bits| leaves[0].like(bits)));
    for _ in 0..rng.usize(1..6) {
        let [a, b, c] = [(); 3].map(|()| &made[rng.usize(..made.len()).max(rng.usize(..made.len()) * rng.usize(..2))]);
        let new = match rng.u8(..10) {
            0 => a.binary([Equal, Below, SignedBelow][rng.usize(..3)], b).choose(c, a),
            1 => a.overflows([Add, Sub, Mul][rng.usize(..3)], rng.bool(), b).resize(width, rng.bool()),
            2 => a.resize(rng.u32(1..=width + 2), rng.bool()).resize(width + 3, rng.bool()).resize(width, false),
            3 => a.bit(rng.u32(..width)).choose(&b.not(), c),
            _ => a.binary(ARITHMETIC[rng.usize(..ARITHMETIC.len())], b),
        };
        made.push(new);
    }
    made.pop().unwrap()
}

#[test]
fn simplifying_changes_no_value() {
    let mut rng = Rng::with_seed(5);
    for _ in 0..cases(10_000) {
        term::reset();
        let (width, seed) = ([1, 2, 3, 4, 8, 64][rng.usize(..6)], rng.u64(..));
        let variables = [(); 2].map(|()| Term::fresh(width));
        let made = expression(&mut Rng::with_seed(seed), &variables);
        for _ in 0..4 {
            let values = [(); 2].map(|()| Concrete::literal(width, rng.u128(..) >> [0, 125][rng.usize(..2)]));
            let assignment: Assignment = variables.into_iter().zip(values.map(Term::from)).collect();
            let wanted = expression(&mut Rng::with_seed(seed), &values);
            assert_eq!(made.substitute(&assignment).concrete(), Some(wanted), "seed {seed}, {values:?}");
        }
    }
}

#[test]
fn a_float_becomes_the_integer_that_folding_gives() {
    let mut rng = Rng::with_seed(6);
    for _ in 0..cases(10_000) {
        term::reset();
        let (from, signed) = (Format::ALL[rng.usize(..4)], rng.bool());
        let width = [1, 2, 7, 8, 16, 32, 64, 128][rng.usize(..8)];
        // Near a power of two at an end of the integer's range, near 1, or anywhere.
        let (bias, fraction) = ((1 << (from.exponent_width() - 1)) - 1, from.fraction_width());
        let power = u128::from(bias + [0, width - 1, width, rng.u32(..) >> 8][rng.usize(..4)]) << fraction;
        let bits = (power + [0, 1, 2, rng.u128(..1 << fraction)][rng.usize(..4)] - rng.u128(..2))
            ^ rng.u128(..2) << (from.width() - 1);
        let (variable, value) = (Term::fresh(from.width()), Concrete::literal(from.width(), bits));
        let both = |op| (Term::float(op, &[&variable]).with(variable, value.into()), Concrete::float(op, &[&value]));
        let (fits, wanted) = both(Float::FitsInt { from, signed, width });
        assert_eq!(fits.concrete(), Some(wanted), "{from:?} {value:?} to {width} bits, signed: {signed}");
        let (whole, wanted) = both(Float::ToInt { from, signed, width });
        assert!(fits == term::FALSE || whole.concrete() == Some(wanted), "{from:?} {value:?} to {width} bits");
    }
}

#[test]
fn a_float_widens_as_folding_has_it() {
    use Format::{BFloat, Double, Float as Single, Half};
    let mut rng = Rng::with_seed(7);
    for (from, to) in [(Half, Single), (Half, Double), (BFloat, Single), (BFloat, Double), (Single, Double)] {
        let (op, fraction) = (Float::Convert { from, to }, from.fraction_width());
        for _ in 0..cases(400) {
            term::reset();
            // Subnormals, infinities and NaNs as often as other numbers, with fractions of every length.
            let exponent = [0, 0, u128::MAX, 1, rng.u128(..)][rng.usize(..5)] & ((1 << from.exponent_width()) - 1);
            let digits = rng.u128(..1 << fraction) >> rng.u32(..=fraction);
            let value =
                Concrete::literal(from.width(), rng.u128(..2) << (from.width() - 1) | exponent << fraction | digits);
            let variable = Term::fresh(from.width());
            let (widened, folded) = (Term::float(op, &[&variable]), Term::float(op, &[&value.into()]));
            assert_eq!(
                widened.with(variable, value.into()).concrete(),
                folded.concrete(),
                "{value:?} from {from:?} to {to:?}"
            );
        }
    }
}
