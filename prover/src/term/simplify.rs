//! Makes an operation on two terms, in the simplest form that is plain to see. A test holds it to concrete bits.

use super::{FALSE, Kind, TRUE, Term, tape};
use dashu_int::UBig;
use dashu_int::ops::{BitTest, PowerOfTwo};
use patc_engine::semantics::{Binary, Bits};

pub(super) fn binary(op: Binary, mut a: Term, mut b: Term) -> Term {
    use Binary::*;
    debug_assert_eq!(a.width, b.width);
    match (op, a, b) {
        (And, TRUE, it) | (And, it, TRUE) | (Or, FALSE, it) | (Or, it, FALSE) => return it,
        (And, FALSE, _) | (And, _, FALSE) => return FALSE,
        (Or, TRUE, _) | (Or, _, TRUE) => return TRUE,
        (Equal, ..) if a.width == 1 => return !a.binary(Xor, &b),
        _ => {}
    }
    let (mut left, mut right) = (a.known(), b.known());
    if let (Some(left), Some(right)) = (&left, &right) {
        let width = if matches!(op, Equal | Below | SignedBelow) { 1 } else { a.width };
        return Term::new(Kind::Literal(tape::binary(op, a.width, left, right)), width);
    }
    if matches!(op, Add | Mul | And | Or | Xor | Equal) && (left.is_some() || right.is_none() && a > b) {
        (a, b, left, right) = (b, a, right, left);
    }
    if let Some(simpler) = right.and_then(|value| a.with_constant(op, b, &value)) {
        return simpler;
    }
    match (op, a.kind()) {
        (And | Or, _) if a == b => a,
        (Sub | Xor, _) if a == b => a.like(0),
        (Equal | Below | SignedBelow, _) if a == b => Term::truth(op == Equal),
        (And, _) if b.is_complement_of(a) => a.like(0),
        (Or, _) if b.is_complement_of(a) => a.ones(),
        (Equal, _) if let Some(equal) = a.equals_by_parts(b).or_else(|| b.equals_by_parts(a)) => equal,
        (Mul, Kind::Binary(Shl, factor, amount)) => (factor * b) << amount,
        (Mul, _) if let Kind::Binary(Shl, factor, amount) = b.kind() => (a * factor) << amount,
        (Mul, _) if let Some(factor) = a.negated() => a.like(0) - factor * b,
        (Mul, _) if let Some(factor) = b.negated() => a.like(0) - a * factor,
        (URem, _) if b.exponent().is_some() => a & (b - b.like(1)),
        (UDiv, _) if let Some(exponent) = b.exponent() => b.is(0).choose(&a.ones(), &(a >> exponent)),
        (Sub, _) if let Some(rest) = a.without_addend(b) => rest,
        (Shl | LShr | AShr, _) if left == Some(UBig::ZERO) => a,
        _ => Term::new(Kind::Binary(op, a, b), if matches!(op, Equal | Below | SignedBelow) { 1 } else { a.width }),
    }
}

impl Term {
    /// A sum may share its parts, so only the top of it is taken apart.
    fn addends(self) -> Vec<Term> {
        let parts = |sum: Term| if let Kind::Binary(Binary::Add, a, b) = sum.kind() { vec![a, b] } else { vec![sum] };
        (0..4).fold(vec![self], |addends, _| addends.into_iter().flat_map(parts).collect())
    }

    fn without_addend(self, addend: Term) -> Option<Term> {
        let mut rest = self.addends();
        rest.remove(rest.iter().position(|&it| it == addend)?);
        Some(rest.into_iter().fold(self.like(0), |sum, it| sum + it))
    }

    /// `self == other` without what they have in common, if that is anything.
    fn equals_by_parts(self, other: Term) -> Option<Term> {
        let halves = |low: u32| {
            let [a, b] = [self, other].map(|it| it.extract(low, it.width - low));
            a.equals(&b) & self.extract(0, low).equals(&other.extract(0, low))
        };
        match (self.kind(), other.kind()) {
            (Kind::Concat(_, low), Kind::Concat(_, other)) if low.width == other.width => Some(halves(low.width)),
            (Kind::Extend(low, _), _) if matches!(low.kind(), Kind::Extract(whole, 0) if whole == other) => {
                Some(halves(low.width))
            }
            (Kind::Binary(Binary::Add, ..), Kind::Binary(Binary::Add, ..)) => {
                let common = self.addends().into_iter().find(|it| other.addends().contains(it))?;
                Some(self.without_addend(common)?.equals(&other.without_addend(common)?))
            }
            _ => None,
        }
    }

    /// Of a power of two that has been shifted left: the exponent, unless the bit was shifted out.
    fn exponent(self) -> Option<Term> {
        match self.kind() {
            Kind::Extend(inner, false) => Some(inner.exponent()?.resize(self.width, false)),
            Kind::Binary(Binary::Shl, power, amount) => {
                Some(amount + self.like(power.known().filter(UBig::is_power_of_two)?.bit_len() as u128 - 1))
            }
            _ => None,
        }
    }

    /// What it is the negation of.
    fn negated(self) -> Option<Term> {
        let Kind::Binary(Binary::Sub, zero, inner) = self.kind() else { return None };
        (zero == self.like(0)).then_some(inner)
    }

    fn is_complement_of(self, other: Term) -> bool {
        matches!(self.kind(), Kind::Binary(Binary::Xor, inner, mask) if inner == other && mask == self.ones())
    }

    /// `self op constant`, where that is something simpler.
    fn with_constant(self, op: Binary, constant: Term, value: &UBig) -> Option<Term> {
        use Binary::*;
        let (width, zero) = (self.width, self.like(0));
        let exponent = value.is_power_of_two().then(|| self.like(value.bit_len() as u128 - 1));
        let amount = u32::try_from(value).ok().filter(|&amount| amount < width);
        Some(match (op, self.kind()) {
            (Add | Sub | Or | Xor | Shl | LShr | AShr, _) if value.is_zero() => self,
            (Mul | And, _) if value.is_zero() => zero,
            (Below, _) if value.is_zero() => FALSE,
            (And, _) if constant == self.ones() => self,
            (Or, _) if constant == self.ones() => constant,
            (Add | Xor | And | Or, Kind::Binary(inner, a, b)) if inner == op && b.known().is_some() => {
                a.binary(op, &b.binary(op, &constant))
            }
            (Equal, Kind::Choose(c, a, b)) if a.known().is_some() || b.known().is_some() => {
                c.choose(&a.equals(&constant), &b.equals(&constant))
            }
            (Mul, _) => self.binary(Shl, &exponent?),
            (UDiv, _) => self.binary(LShr, &exponent?),
            (URem, _) => exponent.map(|_| self & (constant - self.like(1)))?,
            (SDiv, _) if !value.bit(width as usize - 1) => {
                let by = exponent?;
                self.is_negative().choose(&(zero - (zero - self).binary(LShr, &by)), &self.binary(LShr, &by))
            }
            (SRem, _) if exponent.is_some() && !value.bit(width as usize - 1) => {
                self - self.binary(SDiv, &constant) * constant
            }
            (Shl, _) => amount.map_or(zero, |by| self.extract(0, width - by).concat(Term::literal(by, 0))),
            (LShr, _) => amount.map_or(zero, |by| self.extract(by, width - by).resize(width, false)),
            (AShr, _) => {
                let by = amount.unwrap_or(width - 1);
                self.extract(by, width - by).resize(width, true)
            }
            _ => return None,
        })
    }
}
