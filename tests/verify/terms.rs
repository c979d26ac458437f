//! A term is simplified as it is made, and must still mean what concrete bits do.

use crate::support::cases;
use fastrand::Rng;
use patc_engine::proof::term::{self, Assignment, Term};
use patc_engine::semantics::Binary::{self, *};
use patc_engine::semantics::{Bits, Concrete};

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
