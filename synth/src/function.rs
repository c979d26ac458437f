//! The guards, operators and prelude defs that a search can use, and what each gives on a test value.
//!
//! A guard that asks an analysis is taken to know the value exactly. That is the most that it can ever know, so a
//! condition that only gains from knowledge holds of every value for which the engine finds it true.

use crate::evaluate::Value;
use patc_dsl::scalar::Scalar;
use patc_dsl::syntax::Operator;
use patc_engine::semantics::{Bits, Concrete, as_double, mask, sign_extend};
use serde::{Deserialize, Serialize};

macro_rules! functions {
    ($($variant:ident $name:literal)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
        pub enum Function { And, Or, Not, If, Operator(Operator), $($variant),* }

        impl Function {
            /// The builtin or the def of `std.prelude` with this name.
            pub fn named(name: &str) -> Option<Function> {
                match name {
                    $($name => Some(Function::$variant),)*
                    _ => None,
                }
            }

            /// Empty for a form that is not written as a call.
            pub fn name(self) -> &'static str {
                match self {
                    $(Function::$variant => $name,)*
                    _ => "",
                }
            }
        }
    };
}

functions! {
    Unsigned "unsigned" Signed "signed" Log2 "log2" Width "width"
    KnownZero "known_zero" KnownOne "known_one" SignBits "sign_bits"
    MaxUnsigned "max_unsigned" MinUnsigned "min_unsigned" MaxSigned "max_signed" MinSigned "min_signed"
    MultipleOf "multiple_of" NonNegative "non_negative" NonZero "non_zero" IsPowerOfTwo "is_power_of_two"
    NeverNan "never_nan" NeverInfinite "never_infinite"
    OneUse "one_use" Uniform "uniform" Divergent "divergent" KeepsSubnormals "keeps_subnormals" NotPoison "not_poison" Scalar "scalar"
    Min "min" Max "max" LowBits "low_bits" SignedMin "signed_min" SignedMax "signed_max" FitsSigned "fits_signed"
    MaskedZero "masked_zero" MaskedOne "masked_one" NeverWraps "never_wraps"
}

fn power_of_two(exponent: i128) -> Option<i128> {
    (0..127).contains(&exponent).then(|| 1 << exponent)
}

fn calculate(operator: Operator, a: i128, b: i128) -> Option<Value> {
    let number = match operator {
        Operator::Equal => return Some(Value::Truth(a == b)),
        Operator::NotEqual => return Some(Value::Truth(a != b)),
        Operator::Less => return Some(Value::Truth(a < b)),
        Operator::AtMost => return Some(Value::Truth(a <= b)),
        Operator::Greater => return Some(Value::Truth(a > b)),
        Operator::AtLeast => return Some(Value::Truth(a >= b)),
        Operator::ShiftLeft => a.checked_mul(power_of_two(b)?),
        Operator::ShiftRight => (b >= 0).then(|| a >> b.min(127)),
        Operator::Add => a.checked_add(b),
        Operator::Subtract => a.checked_sub(b),
        Operator::Multiply => a.checked_mul(b),
        Operator::Divide => a.checked_div(b),
        Operator::Remainder => a.checked_rem(b),
    };
    number.map(Value::Number)
}

impl Function {
    /// Whether a rule asks it so as to pay, and not so as to be right.
    pub fn is_about_cost(self) -> bool {
        matches!(self, Function::OneUse | Function::Uniform | Function::Divergent | Function::Scalar)
    }

    /// Whether it is about the code around a value, which no test value shows. A test takes it to hold.
    pub fn is_about_code(self) -> bool {
        self.is_about_cost() || matches!(self, Function::KeepsSubnormals | Function::NotPoison)
    }

    /// `None` if the attempt would be abandoned, or a number would pass 128 bits.
    pub fn apply(self, arguments: &[Value]) -> Option<Value> {
        use Value::{Number, Truth};
        Some(match (self, arguments) {
            (Function::Operator(operator), &[Number(a), Number(b)]) => calculate(operator, a, b)?,
            (Function::Operator(Operator::Equal), [a, b]) => Truth(a == b),
            (Function::Operator(Operator::NotEqual), [a, b]) => Truth(a != b),
            (Function::And, [a, b]) => Truth(a.truth()? && b.truth()?),
            (Function::Or, [a, b]) => Truth(a.truth()? || b.truth()?),
            (Function::Not, [a]) => Truth(!a.truth()?),
            (Function::Min, &[Number(a), Number(b)]) => Number(a.min(b)),
            (Function::Max, &[Number(a), Number(b)]) => Number(a.max(b)),
            (Function::LowBits, &[Number(count)]) => Number(power_of_two(count)? - 1),
            (Function::Log2, [a]) => Number(a.unsigned()?.checked_ilog2()?.into()),
            (Function::IsPowerOfTwo, [a]) => Truth(a.unsigned().is_some_and(u128::is_power_of_two)),
            (Function::MultipleOf, [a, b]) => Truth(a.unsigned()?.checked_rem(b.unsigned()?)? == 0),
            (Function::Width, [a]) => Number(a.width()?.into()),
            (Function::SignedMin, [a]) => Number(i128::MIN >> (128 - a.width()?)),
            (Function::SignedMax, [a]) => Number(!(i128::MIN >> (128 - a.width()?))),
            (Function::FitsSigned, &[Number(number), a]) => Truth(sign_extend(number as u128, a.width()?) == number),
            (_, &[Value::Bits(Scalar::Int(width), bits), ..]) => self.of_integer(width, bits, arguments.get(1))?,
            (_, &[Value::Bits(Scalar::Float(format), bits)]) => {
                self.of_float(as_double(format, Concrete::literal(format.width(), bits)))?
            }
            _ => return None,
        })
    }

    fn of_integer(self, width: u32, bits: u128, second: Option<&Value>) -> Option<Value> {
        use Value::{Number, Truth};
        let signed = sign_extend(bits, width);
        Some(match self {
            Function::Unsigned | Function::MaxUnsigned | Function::MinUnsigned => Number(bits.try_into().ok()?),
            Function::Signed | Function::MaxSigned | Function::MinSigned => Number(signed),
            Function::KnownZero => Value::Bits(Scalar::Int(width), !bits & mask(width)),
            Function::KnownOne => Value::Bits(Scalar::Int(width), bits),
            Function::SignBits => Number(((signed ^ (signed >> 127)).leading_zeros() - (128 - width)).into()),
            Function::NonNegative => Truth(signed >= 0),
            Function::NonZero => Truth(bits != 0),
            Function::MaskedZero => Truth(bits & second?.unsigned()? == 0),
            Function::MaskedOne => Truth(!bits & second?.unsigned()? == 0),
            Function::NeverWraps => Truth(second?.unsigned()? <= mask(width) - bits),
            _ => return None,
        })
    }

    fn of_float(self, float: f64) -> Option<Value> {
        match self {
            Function::NeverNan => Some(Value::Truth(!float.is_nan())),
            Function::NeverInfinite => Some(Value::Truth(!float.is_infinite())),
            _ => None,
        }
    }
}
