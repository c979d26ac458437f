//! The meaning of each operation on one lane, written once: its value, its poison and its undefined behaviour.
//!
//! [`Concrete`] bits give constant folding, and solver terms give proof.

mod concrete;
mod float;
mod integer;

pub use concrete::{Concrete, mask, sign_extend};
pub use float::{
    Float, Rounding, as_double, float_from_digits, infinity, is_left_to_the_machine, is_nan, is_of_class, is_subnormal,
    may_flush, quiet_nan,
};

use patc_dsl::modifiers::{Flags, Predicate};
use patc_dsl::ops::Op;
use patc_dsl::scalar::Scalar;

/// A total operation on two bit-vectors of one width, as SMT-LIB defines it. A comparison gives one bit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Binary {
    Add,
    Sub,
    Mul,
    UDiv,
    SDiv,
    URem,
    SRem,
    And,
    Or,
    Xor,
    Shl,
    LShr,
    AShr,
    Equal,
    Below,
    SignedBelow,
}

/// A bit-vector. One of width 1 is a truth value.
pub trait Bits: Clone {
    fn literal(width: u32, value: u128) -> Self;
    fn width(&self) -> u32;
    fn binary(&self, op: Binary, other: &Self) -> Self;
    /// Truncated or extended to `width`.
    fn resize(&self, width: u32, signed: bool) -> Self;
    /// `then` where this truth value holds, else `otherwise`.
    fn choose(&self, then: &Self, otherwise: &Self) -> Self;
    /// Whether the exact result of `Add`, `Sub` or `Mul` does not fit.
    fn overflows(&self, op: Binary, signed: bool, other: &Self) -> Self;
    fn float(op: Float, operands: &[&Self]) -> Self;

    fn truth(holds: bool) -> Self {
        Self::literal(1, holds.into())
    }

    /// The low bits of `value`, at this one's width.
    fn like(&self, value: u128) -> Self {
        Self::literal(self.width(), value & mask(self.width()))
    }

    fn and(&self, other: &Self) -> Self {
        self.binary(Binary::And, other)
    }

    fn or(&self, other: &Self) -> Self {
        self.binary(Binary::Or, other)
    }

    fn not(&self) -> Self {
        self.binary(Binary::Xor, &self.like(u128::MAX))
    }

    fn equals(&self, other: &Self) -> Self {
        self.binary(Binary::Equal, other)
    }

    fn is(&self, value: u128) -> Self {
        self.equals(&self.like(value))
    }

    fn bit(&self, index: u32) -> Self {
        self.binary(Binary::LShr, &self.like(index.into())).resize(1, false)
    }

    fn is_negative(&self) -> Self {
        self.bit(self.width() - 1)
    }

    /// The value with only the sign bit set.
    fn sign_bit(&self) -> Self {
        self.like(1 << (self.width() - 1))
    }
}

/// One lane of a value.
#[derive(Clone, Copy, Debug)]
pub struct Lane<B> {
    pub bits: B,
    pub poison: B,
}

/// An operation, with the lane types of its last operand and of its result.
#[derive(Clone, Copy, Debug)]
pub struct Operation {
    pub op: Op,
    pub flags: Flags,
    pub predicate: Option<Predicate>,
    pub from: Scalar,
    pub to: Scalar,
}

pub struct Computed<B> {
    pub lane: Lane<B>,
    /// Whether running it is undefined behaviour.
    pub undefined: B,
}

/// A result under construction.
struct Meaning<B> {
    flags: Flags,
    poison: B,
    undefined: B,
}

impl<B: Bits> Meaning<B> {
    fn poison_if(&mut self, condition: &B) {
        self.poison = self.poison.or(condition);
    }

    /// Makes the result poison if the operation has `flag` and breaks its promise.
    fn promise(&mut self, flag: Flags, broken: impl FnOnce() -> B) {
        if self.flags.contains(flag) {
            self.poison_if(&broken());
        }
    }
}

/// What a well-typed operation gives on one lane of each operand, or `None` if it does not work lane by lane.
pub fn apply<B: Bits>(operation: Operation, operands: &[Lane<B>]) -> Option<Computed<B>> {
    let poison = match (operation.op, operands) {
        (Op::SELECT, [condition, a, b]) => condition.poison.or(&condition.bits.choose(&a.poison, &b.poison)),
        _ => operands.iter().fold(B::truth(false), |any, operand| any.or(&operand.poison)),
    };
    let mut meaning = Meaning { flags: operation.flags, poison, undefined: B::truth(false) };
    let bits = match (operation.op, operands) {
        (Op::SELECT, [condition, a, b]) => condition.bits.choose(&a.bits, &b.bits),
        (Op::BITCAST, [a]) if operation.from.width() == operation.to.width() => a.bits.clone(),
        _ => integer::apply(operation, operands, &mut meaning)
            .or_else(|| float::apply(operation, operands, &mut meaning))?,
    };
    if let Scalar::Float(format) = operation.to {
        float::keep_promises(format, &bits, &mut meaning);
    }
    Some(Computed { lane: Lane { bits, poison: meaning.poison }, undefined: meaning.undefined })
}
