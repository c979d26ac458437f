//! Floating-point operations, on the bits of their operands.

use super::{Binary, Bits, Concrete, Lane, Meaning, Operation, mask};
use patc_dsl::modifiers::Flags;
use patc_dsl::ops::Op;
use patc_dsl::scalar::{Format, Scalar};
use rustc_apfloat::ieee::{BFloat, Double, Half, Quad, Single};
use rustc_apfloat::{Float as Ieee, FloatConvert, Round, Status};

/// An IEEE 754 operation that rounds to nearest, ties to even. The bits of a NaN result are unspecified.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Float {
    /// `FADD`, `FSUB`, `FMUL`, `FDIV`, `FREM` (as C's `fmod`) or `FMA`.
    Arithmetic(Op, Format),
    /// Rounds to a whole number, in the way given.
    Whole(Rounding, Format),
    /// The square root.
    Root(Format),
    Convert {
        from: Format,
        to: Format,
    },
    FromInt {
        signed: bool,
        to: Format,
    },
    /// Rounds toward zero; unspecified if that does not fit.
    ToInt {
        from: Format,
        signed: bool,
        width: u32,
    },
    /// One bit: whether `ToInt` fits.
    FitsInt {
        from: Format,
        signed: bool,
        width: u32,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rounding {
    Down,
    Up,
    TowardZero,
    TiesAway,
    TiesToEven,
}

fn magnitude<B: Bits>(bits: &B) -> B {
    bits.and(&bits.sign_bit().not())
}

pub fn infinity<B: Bits>(format: Format) -> B {
    B::literal(format.width(), mask(format.exponent_width()) << format.fraction_width())
}

/// The quiet NaN with no sign and no payload.
pub fn quiet_nan<B: Bits>(format: Format) -> B {
    infinity::<B>(format).or(&B::literal(format.width(), 1 << (format.fraction_width() - 1)))
}

pub fn is_nan<B: Bits>(format: Format, bits: &B) -> B {
    infinity::<B>(format).binary(Binary::Below, &magnitude(bits))
}

pub fn is_subnormal<B: Bits>(format: Format, bits: &B) -> B {
    bits.and(&infinity(format)).is(0).and(&magnitude(bits).is(0).not())
}

/// Whether a float is of one of the classes that `llvm.is.fpclass` names by the bits of `classes`.
pub fn is_of_class<B: Bits>(format: Format, bits: &B, classes: &B) -> B {
    let (size, index) = (magnitude(bits), |at: u128| B::literal(classes.width(), at));
    // From zero outward, a negative class has a lower bit and a positive one a higher.
    let normal = size.equals(&infinity(format)).choose(&index(3), &index(2));
    let outward = size.is(0).choose(&index(0), &is_subnormal(format, bits).choose(&index(1), &normal));
    let number =
        bits.is_negative().choose(&index(5).binary(Binary::Sub, &outward), &index(6).binary(Binary::Add, &outward));
    let nan = bits.bit(format.fraction_width() - 1).resize(classes.width(), false);
    classes.binary(Binary::LShr, &is_nan(format, bits).choose(&nan, &number)).bit(0)
}

/// Whether the function's denormal mode applies to an operation's float operands and result.
pub fn may_flush(op: Op) -> bool {
    match op {
        Op::FADD | Op::FSUB | Op::FMUL | Op::FDIV | Op::FREM | Op::FCMP | Op::FPEXT | Op::FPTRUNC => true,
        Op::FABS | Op::COPYSIGN => false,
        _ => op.is_intrinsic() && op.effects().is_empty() && op.name() != "llvm.is.fpclass",
    }
}

/// Whether an operation on constants is not to be folded. The machine chooses a NaN's bits, and may flush subnormals.
pub fn is_left_to_the_machine<B: Bits>(operation: Operation, operands: &[Lane<B>], result: &B) -> B {
    let mut is_left = B::truth(false);
    if matches!(operation.op, Op::SELECT | Op::FNEG | Op::FABS | Op::COPYSIGN | Op::BITCAST) {
        return is_left;
    }
    if let Scalar::Float(format) = operation.to {
        is_left = is_nan(format, result).or(&is_subnormal(format, result));
    }
    if let Scalar::Float(format) = operation.from {
        is_left = operands.iter().fold(is_left, |is_left, operand| is_left.or(&is_subnormal(format, &operand.bits)));
    }
    is_left
}

/// Makes the result poison where `nnan` or `ninf` is untrue of `bits`.
pub(super) fn keep_promises<B: Bits>(format: Format, bits: &B, meaning: &mut Meaning<B>) {
    meaning.promise(Flags::NNAN, || is_nan(format, bits));
    meaning.promise(Flags::NINF, || magnitude(bits).equals(&infinity(format)));
}

/// `outcomes` has a bit for each of unordered, less, greater and equal, from high to low.
fn compare<B: Bits>(outcomes: u8, format: Format, a: &B, b: &B) -> B {
    let rank = |x: &B| x.is_negative().choose(&x.like(0).binary(Binary::Sub, &magnitude(x)), x);
    let (left, right) = (rank(a), rank(b));
    let [equal, greater, less, unordered] = [1, 2, 4, 8].map(|outcome| B::truth(outcomes & outcome != 0));
    let ordered = left.equals(&right).choose(&equal, &left.binary(Binary::SignedBelow, &right).choose(&less, &greater));
    is_nan(format, a).or(&is_nan(format, b)).choose(&unordered, &ordered)
}

pub(super) fn apply<B: Bits>(operation: Operation, operands: &[Lane<B>], meaning: &mut Meaning<B>) -> Option<B> {
    let bits: Vec<&B> = operands.iter().map(|operand| &operand.bits).collect();
    let (op, signed) = (operation.op, matches!(operation.op, Op::SITOFP | Op::FPTOSI));
    if let Scalar::Float(format) = operation.from {
        bits.iter().for_each(|operand| keep_promises(format, *operand, meaning));
    }
    Some(match (op, operation.from, operation.to, bits.as_slice()) {
        (Op::FNEG, _, _, [a]) => a.binary(Binary::Xor, &a.sign_bit()),
        (Op::FABS, _, _, [a]) => magnitude(*a),
        (Op::COPYSIGN, _, _, [a, b]) => magnitude(*a).or(&b.and(&b.sign_bit())),
        (Op::FCMP, Scalar::Float(format), _, [a, b]) => compare(operation.predicate?.0, format, *a, b),
        (Op::FADD | Op::FSUB | Op::FMUL | Op::FDIV | Op::FREM | Op::FMA, Scalar::Float(format), ..) => {
            B::float(Float::Arithmetic(op, format), &bits)
        }
        (Op::FPEXT | Op::FPTRUNC, Scalar::Float(from), Scalar::Float(to), _) => {
            B::float(Float::Convert { from, to }, &bits)
        }
        (Op::UITOFP | Op::SITOFP, _, Scalar::Float(to), [a]) => {
            meaning.promise(Flags::NNEG, || a.is_negative());
            B::float(Float::FromInt { signed, to }, &bits)
        }
        (Op::FPTOUI | Op::FPTOSI, Scalar::Float(from), Scalar::Int(width), _) => {
            meaning.poison_if(&B::float(Float::FitsInt { from, signed, width }, &bits).not());
            B::float(Float::ToInt { from, signed, width }, &bits)
        }
        (_, Scalar::Float(format), _, [_]) if op.name() == "llvm.sqrt" => B::float(Float::Root(format), &bits),
        (_, Scalar::Float(format), _, [_]) => {
            let rounding = match op.name() {
                "llvm.floor" => Rounding::Down,
                "llvm.ceil" => Rounding::Up,
                "llvm.trunc" => Rounding::TowardZero,
                "llvm.round" => Rounding::TiesAway,
                "llvm.roundeven" | "llvm.rint" | "llvm.nearbyint" => Rounding::TiesToEven,
                _ => return None,
            };
            B::float(Float::Whole(rounding, format), &bits)
        }
        _ => return None,
    })
}

/// Calls a function that is generic over the IEEE type, at the type of a format.
macro_rules! at_format {
    ($format:expr, $function:ident($($argument:expr),*)) => {
        match $format {
            Format::Half => $function::<Half>($($argument),*),
            Format::BFloat => $function::<BFloat>($($argument),*),
            Format::Float => $function::<Single>($($argument),*),
            Format::Double => $function::<Double>($($argument),*),
        }
    };
}

fn arithmetic<F: Ieee>(op: Op, operands: &[&Concrete]) -> u128 {
    let [a, b, c] = [0, 1, 2].map(|index| F::from_bits(operands.get(index).map_or(0, |operand| operand.value)));
    let result = match op {
        Op::FADD => a + b,
        Op::FSUB => a - b,
        Op::FMUL => a * b,
        Op::FDIV => a / b,
        Op::FREM => a.c_fmod(b),
        _ => a.mul_add(b, c),
    };
    result.value.to_bits()
}

fn whole<F: Ieee>(rounding: Rounding, bits: u128) -> u128 {
    let round = match rounding {
        Rounding::Down => Round::TowardNegative,
        Rounding::Up => Round::TowardPositive,
        Rounding::TowardZero => Round::TowardZero,
        Rounding::TiesAway => Round::NearestTiesToAway,
        Rounding::TiesToEven => Round::NearestTiesToEven,
    };
    F::from_bits(bits).round_to_integral(round).value.to_bits()
}

/// Exact, since quadruple precision holds every value of the other formats.
fn widen<F: FloatConvert<Quad>>(bits: u128) -> Quad {
    F::from_bits(bits).convert(&mut false).value
}

fn narrow<F: Ieee>(wide: Quad) -> u128
where
    Quad: FloatConvert<F>,
{
    wide.convert(&mut false).value.to_bits()
}

fn from_int<F: Ieee>(signed: bool, a: Concrete) -> u128 {
    if signed { F::from_i128(a.signed()) } else { F::from_u128(a.value) }.value.to_bits()
}

fn to_int(wide: Quad, signed: bool, width: u32) -> Option<u128> {
    let whole = wide.round_to_integral(Round::TowardZero).value;
    let magnitude = whole.abs().to_u128(128);
    let limit = match (signed, whole.is_negative()) {
        (false, false) => mask(width),
        (false, true) => 0,
        (true, negative) => (mask(width) >> 1) + u128::from(negative),
    };
    let fits = !magnitude.status.contains(Status::INVALID_OP) && magnitude.value <= limit;
    fits.then_some(if whole.is_negative() { magnitude.value.wrapping_neg() } else { magnitude.value })
}

pub(super) fn evaluate(op: Float, operands: &[&Concrete]) -> Concrete {
    let a = *operands[0];
    let as_int = |from: Format, signed: bool, width: u32| to_int(at_format!(from, widen(a.value)), signed, width);
    match op {
        Float::Arithmetic(op, format) => a.like(at_format!(format, arithmetic(op, operands))),
        Float::Whole(rounding, format) => a.like(at_format!(format, whole(rounding, a.value))),
        // A double has more than twice the digits of each other format, so rounding twice does no harm.
        Float::Root(format) => {
            let root = Concrete::literal(64, as_double(format, a).sqrt().to_bits().into());
            evaluate(Float::Convert { from: Format::Double, to: format }, &[&root])
        }
        Float::Convert { from, to } => {
            Concrete::literal(to.width(), at_format!(to, narrow(at_format!(from, widen(a.value)))))
        }
        Float::FromInt { signed, to } => Concrete::literal(to.width(), at_format!(to, from_int(signed, a))),
        Float::ToInt { from, signed, width } => Concrete::literal(width, as_int(from, signed, width).unwrap_or(0)),
        Float::FitsInt { from, signed, width } => Concrete::truth(as_int(from, signed, width).is_some()),
    }
}

fn parse<F: Ieee>(digits: &str, exactly: bool) -> Option<u128> {
    let parsed = F::from_str_r(digits, Round::NearestTiesToEven).ok()?;
    let is_out_of_range = !parsed.value.is_finite() || parsed.value.is_zero();
    (parsed.status == Status::OK || !exactly && !is_out_of_range).then(|| parsed.value.to_bits())
}

/// Exact, but for a NaN's payload.
pub fn as_double(format: Format, bits: Concrete) -> f64 {
    f64::from_bits(Concrete::float(Float::Convert { from: format, to: Format::Double }, &[&bits]).value as u64)
}

/// The bits of the float nearest to a decimal number or `inf`, unless it is out of range or, with `exactly`, rounded.
pub fn float_from_digits(format: Format, digits: &str, exactly: bool) -> Option<u128> {
    at_format!(format, parse(digits, exactly))
}
