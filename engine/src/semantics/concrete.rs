//! Bit-vectors with known values.

use super::{Binary, Bits, Float, float};

/// The low `width` bits.
pub fn mask(width: u32) -> u128 {
    u128::MAX.checked_shr(128_u32.saturating_sub(width)).unwrap_or(0)
}

/// The low `width` bits of `bits`, read as signed.
pub fn sign_extend(bits: u128, width: u32) -> i128 {
    ((bits << (128 - width)) as i128) >> (128 - width)
}

/// From 1 to 128 bits. The bits of `value` above `width` are zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Concrete {
    pub width: u32,
    pub value: u128,
}

impl Concrete {
    pub fn signed(self) -> i128 {
        sign_extend(self.value, self.width)
    }

    pub fn holds(self) -> bool {
        self.value != 0
    }
}

impl Bits for Concrete {
    fn literal(width: u32, value: u128) -> Self {
        Concrete { width, value: value & mask(width) }
    }

    fn width(&self) -> u32 {
        self.width
    }

    fn binary(&self, op: Binary, other: &Self) -> Self {
        let (a, b, x, y) = (self.value, other.value, self.signed(), other.signed());
        let amount = u32::try_from(b).unwrap_or(u32::MAX);
        self.like(match op {
            Binary::Add => a.wrapping_add(b),
            Binary::Sub => a.wrapping_sub(b),
            Binary::Mul => a.wrapping_mul(b),
            Binary::UDiv => a.checked_div(b).unwrap_or(u128::MAX),
            Binary::URem => a.checked_rem(b).unwrap_or(a),
            Binary::SDiv if y == 0 => (if x < 0 { 1 } else { -1_i128 }) as u128,
            Binary::SDiv => x.wrapping_div(y) as u128,
            Binary::SRem if y == 0 => a,
            Binary::SRem => x.wrapping_rem(y) as u128,
            Binary::And => a & b,
            Binary::Or => a | b,
            Binary::Xor => a ^ b,
            Binary::Shl => a.unbounded_shl(amount),
            Binary::LShr => a.unbounded_shr(amount),
            Binary::AShr => x.unbounded_shr(amount) as u128,
            Binary::Equal => return Self::truth(a == b),
            Binary::Below => return Self::truth(a < b),
            Binary::SignedBelow => return Self::truth(x < y),
        })
    }

    fn resize(&self, width: u32, signed: bool) -> Self {
        Self::literal(width, if signed { self.signed() as u128 } else { self.value })
    }

    fn choose(&self, then: &Self, otherwise: &Self) -> Self {
        if self.holds() { *then } else { *otherwise }
    }

    fn overflows(&self, op: Binary, signed: bool, other: &Self) -> Self {
        let (a, b, x, y) = (self.value, other.value, self.signed(), other.signed());
        let exact = match op {
            Binary::Add => (a.checked_add(b), x.checked_add(y)),
            Binary::Sub => (a.checked_sub(b), x.checked_sub(y)),
            _ => (a.checked_mul(b), x.checked_mul(y)),
        };
        let wrapped = self.binary(op, other);
        Self::truth(if signed { exact.1 != Some(wrapped.signed()) } else { exact.0 != Some(wrapped.value) })
    }

    fn float(op: Float, operands: &[&Self]) -> Self {
        float::evaluate(op, operands)
    }
}
