//! The bits that a literal has in one lane of a type, if it fits. `signed` says how the lane is read.

use crate::semantics::float_from_digits;
use patc_dsl::Number;
use patc_dsl::rules::Literal;
use patc_dsl::scalar::{self, Scalar};

pub fn bits_of_number(number: &Number, lane: Scalar, signed: bool) -> Option<u128> {
    match lane {
        Scalar::Int(width) => scalar::fit(number, width, signed),
        Scalar::Float(format) => float_from_digits(format, &number.to_string(), true),
        Scalar::Pointer(_) => None,
    }
}

pub fn bits_of(literal: &Literal, lane: Scalar, signed: bool) -> Option<u128> {
    match (literal, lane) {
        (Literal::Integer(number), _) => bits_of_number(number, lane, signed),
        (Literal::Float(digits), Scalar::Float(format)) => float_from_digits(format, digits, false),
        (Literal::Bool(truth), Scalar::Int(1)) => Some((*truth).into()),
        _ => None,
    }
}
