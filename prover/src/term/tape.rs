//! Evaluates a term on known values, many times over, without making any new term.

use super::{Kind, Term, in_order};
use dashu_int::ops::{BitTest, RemEuclid};
use dashu_int::{IBig, UBig};
use patc_engine::semantics::{Binary, Bits, Concrete};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

fn signed(bits: &UBig, width: u32) -> IBig {
    IBig::from(bits.clone()) - (IBig::from(bits.bit(width as usize - 1)) << width as usize)
}

fn low_bits(number: IBig, width: u32) -> UBig {
    number.rem_euclid(IBig::ONE << width as usize)
}

fn concrete(bits: &UBig, width: u32) -> Concrete {
    Concrete { width, value: bits.try_into().unwrap_or_default() }
}

pub(super) fn binary(op: Binary, width: u32, left: &UBig, right: &UBig) -> UBig {
    if width <= u128::BITS {
        return concrete(left, width).binary(op, &concrete(right, width)).value.into();
    }
    // Plain numbers can be wider than `Concrete`.
    let is_signed = matches!(op, Binary::SDiv | Binary::SRem | Binary::AShr | Binary::SignedBelow);
    let [a, b] = [left, right].map(|bits| if is_signed { signed(bits, width) } else { bits.clone().into() });
    let amount = usize::try_from(right).unwrap_or(usize::MAX).min(width as usize);
    let result = match op {
        Binary::Add => a + b,
        Binary::Sub => a - b,
        Binary::Mul => a * b,
        Binary::UDiv | Binary::SDiv if b.is_zero() => IBig::from(if a < IBig::ZERO { 1 } else { -1 }),
        Binary::URem | Binary::SRem if b.is_zero() => a,
        Binary::UDiv | Binary::SDiv => a / b,
        Binary::URem | Binary::SRem => a % b,
        Binary::And => a & b,
        Binary::Or => a | b,
        Binary::Xor => a ^ b,
        Binary::Shl => a << amount,
        Binary::LShr | Binary::AShr => a >> amount,
        Binary::Equal => (a == b).into(),
        Binary::Below | Binary::SignedBelow => (a < b).into(),
    };
    low_bits(result, width)
}

struct Step {
    term: Term,
    kind: Kind,
    /// Where the values of its operands are.
    operands: SmallVec<[usize; 3]>,
}

/// The parts of a term, each after its operands.
pub struct Tape(Vec<Step>);

impl Tape {
    pub fn new(term: Term) -> Tape {
        let terms = in_order(&[term]);
        let places: FxHashMap<Term, usize> = terms.iter().copied().zip(0..).collect();
        let step = |term: Term| Step {
            term,
            kind: term.kind(),
            operands: term.operands().iter().map(|it| places[it]).collect(),
        };
        Tape(terms.into_iter().map(step).collect())
    }

    /// The term's bits, given those of each variable.
    pub fn run(&self, mut variable: impl FnMut(Term) -> UBig) -> UBig {
        let mut values: Vec<UBig> = Vec::with_capacity(self.0.len());
        for Step { term, kind, operands } in &self.0 {
            let operand = |index: usize| &values[operands[index]];
            values.push(match kind {
                Kind::Literal(value) => value.clone(),
                Kind::Variable(_) => variable(*term),
                Kind::Binary(op, a, _) => binary(*op, a.width, operand(0), operand(1)),
                Kind::Extract(_, low) => (operand(0) >> *low as usize).split_bits(term.width as usize).0,
                Kind::Extend(a, true) => low_bits(signed(operand(0), a.width), term.width),
                Kind::Extend(..) => operand(0).clone(),
                Kind::Concat(_, low) => operand(0) << low.width as usize | operand(1),
                Kind::Choose(..) => operand(if operand(0).is_one() { 1 } else { 2 }).clone(),
                Kind::Overflows(is_signed, a, _) => {
                    let [left, right] = [0, 1].map(|index| concrete(operand(index), a.width));
                    left.overflows(Binary::Mul, *is_signed, &right).value.into()
                }
                Kind::Float(op, terms) => {
                    let known = terms.iter().enumerate().map(|(index, it)| concrete(operand(index), it.width));
                    super::float::evaluate(*op, &known.collect::<Vec<Concrete>>()).value.into()
                }
            });
        }
        values.pop().unwrap_or_default()
    }
}
