//! Test values: the edges of a type, and the neighbours of values that are already in play.

use crate::evaluate::{Value, convert_float, width_of};
use fastrand::Rng;
use patc_dsl::scalar::{Format, Scalar};
use patc_engine::semantics::{mask, sign_extend};

/// The bits of a value of `scalar`, often related to one or two of the `hints`.
pub fn draw(rng: &mut Rng, scalar: Scalar, hints: &[Value]) -> u128 {
    let width = width_of(scalar);
    let bits = match scalar {
        _ if !hints.is_empty() && rng.u8(..5) < 2 => related(rng, scalar, hints),
        Scalar::Float(format) => float(rng, format),
        _ => integer(rng, width),
    };
    bits & mask(width)
}

fn integer(rng: &mut Rng, width: u32) -> u128 {
    let (bit, any) = (1_u128 << rng.u32(..width), rng.u128(..));
    match rng.u8(..16) {
        0 => 0,
        1 => u128::MAX,
        2 => (1_u128 << (width - 1)).wrapping_sub(rng.u128(..3)).wrapping_add(1),
        3..=5 => rng.u32(..=width).into(),
        6 => u128::from(rng.u32(..=width)).wrapping_neg(),
        7 | 8 => bit,
        9 => bit - 1,
        10 => bit.wrapping_neg(),
        11 => any & (bit - 1),
        12 => any.wrapping_mul(bit),
        _ => any,
    }
}

fn float(rng: &mut Rng, format: Format) -> u128 {
    let (sign, fraction) = (u128::from(rng.bool()) << (format.width() - 1), format.fraction_width());
    let infinity = mask(format.exponent_width()) << fraction;
    let near = |value: f64| convert_float(Format::Double, value.to_bits().into(), format);
    sign | match rng.u8(..16) {
        0 | 1 => 0,
        2 => infinity,
        3 => infinity | 1 << (fraction - 1),
        4 => infinity - 1,
        5 => rng.u128(1..=1 << fraction),
        6 => near(1.0),
        7 | 8 => near(2_f64.powi(rng.i32(-12..12))),
        9..=11 => near(f64::from(rng.u8(..64)) / 4.0),
        12 | 13 => near(rng.f64() * 1000.0),
        _ => rng.u128(..infinity),
    }
}

/// The same number, near enough, in another type.
pub fn carried(value: Value, to: Scalar, signed: bool) -> u128 {
    let number = match (value, to) {
        (Value::Bits(from, bits), _) if from == to => return bits,
        (Value::Bits(Scalar::Float(from), bits), Scalar::Float(to)) => return convert_float(from, bits, to),
        (Value::Bits(Scalar::Float(from), bits), _) => {
            f64::from_bits(convert_float(from, bits, Format::Double) as u64) as i128
        }
        (Value::Bits(from, bits), _) if signed => sign_extend(bits, width_of(from)),
        (Value::Bits(_, bits), _) => bits as i128,
        (Value::Number(number), _) => number,
        _ => 0,
    };
    match to {
        Scalar::Float(to) => convert_float(Format::Double, (number as f64).to_bits().into(), to),
        _ => number as u128 & mask(width_of(to)),
    }
}

fn related(rng: &mut Rng, scalar: Scalar, hints: &[Value]) -> u128 {
    let width = width_of(scalar);
    let [a, b] = [(); 2].map(|()| carried(hints[rng.usize(..hints.len())], scalar, rng.bool()));
    let (amount, any) = ((b % u128::from(width)) as u32, rng.u128(..));
    let base = match (scalar, rng.u8(..24)) {
        (Scalar::Float(_), 0..6) => a ^ 1 << (width - 1),
        (Scalar::Float(_), _) | (_, 0..6) => a,
        (_, 6) => !a,
        (_, 7) => a.wrapping_neg(),
        (_, 8) => a.wrapping_add(b),
        (_, 9 | 10) => a.wrapping_sub(b),
        (_, 11) => a ^ b,
        (_, 12) => a.wrapping_mul(b),
        (_, 13) => a << amount,
        (_, 14) => a >> amount,
        (_, 15) => 1 << amount,
        (_, 16) => u128::MAX << amount,
        (_, 17) => mask(width) >> amount,
        (_, 18) => u128::from(width).wrapping_sub(a),
        (_, 19) => any & a,
        (_, 20) => any & !a,
        (_, 21) => any | a,
        (_, 22) => any.checked_rem(a).unwrap_or(0),
        _ => a ^ 1 << (width - 1),
    };
    base.wrapping_add([0, 0, 0, 0, 1, u128::MAX][rng.usize(..6)])
}

/// What plays the part of `value` at another type: the same number, or the same place in the word.
pub fn rescaled(rng: &mut Rng, value: Value, to: Scalar) -> u128 {
    let (Value::Bits(Scalar::Int(old), bits), Scalar::Int(new)) = (value, to) else { return carried(value, to, true) };
    let scaled = |position: u32| position * new / old;
    let moved = match rng.u8(..4) {
        0 => return carried(value, to, true),
        1 if bits <= old.into() => (bits + u128::from(new)).wrapping_sub(old.into()),
        _ if bits <= old.into() => scaled(bits as u32).into(),
        1 if new < old => bits >> (old - new),
        1 => bits << (new - old),
        _ => (0..new).map(|at| (bits >> (at * old / new) & 1) << at).sum(),
    };
    moved & mask(new)
}
