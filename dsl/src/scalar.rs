//! The types of one lane.

use crate::limits;
use serde::{Deserialize, Serialize};
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Format {
    Half,
    BFloat,
    Float,
    Double,
}

impl Format {
    pub const ALL: [Format; 4] = [Format::Half, Format::BFloat, Format::Float, Format::Double];

    /// LLVM's name, the bits in all, and the bits of exponent.
    fn row(self) -> (&'static str, u32, u32) {
        match self {
            Format::Half => ("half", 16, 5),
            Format::BFloat => ("bfloat", 16, 8),
            Format::Float => ("float", 32, 8),
            Format::Double => ("double", 64, 11),
        }
    }

    pub fn width(self) -> u32 {
        self.row().1
    }

    pub fn exponent_width(self) -> u32 {
        self.row().2
    }

    pub fn fraction_width(self) -> u32 {
        self.width() - 1 - self.exponent_width()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Scalar {
    Int(u32),
    Float(Format),
    /// A pointer into this address space.
    Pointer(u32),
}

impl Scalar {
    /// The type that a word such as `i32`, `float` or `ptr` names. An integer may be too wide to use.
    pub fn from_name(name: &str) -> Option<Scalar> {
        if let Some(digits) = name.strip_prefix('i') {
            return digits.parse().ok().filter(|_| !digits.starts_with('0')).map(Scalar::Int);
        }
        let format = Format::ALL.into_iter().find(|format| format.row().0 == name);
        format.map(Scalar::Float).or((name == "ptr").then_some(Scalar::Pointer(0)))
    }

    /// The bits of a number. A pointer's depend on the data layout.
    pub fn width(self) -> Option<u32> {
        match self {
            Scalar::Int(width) => Some(width),
            Scalar::Float(format) => Some(format.width()),
            Scalar::Pointer(_) => None,
        }
    }

    pub fn is_supported(self) -> bool {
        self.width().is_none_or(|width| width <= limits::INT_BITS)
    }
}

impl fmt::Display for Scalar {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Scalar::Int(width) => write!(f, "i{width}"),
            Scalar::Float(format) => f.write_str(format.row().0),
            Scalar::Pointer(space) => write!(f, "ptr({space})"),
        }
    }
}

/// The bits of `number` as an integer of `width` bits, if it fits as signed, or, unless `signed`, as unsigned.
pub fn fit(number: &crate::Number, width: u32, signed: bool) -> Option<u128> {
    let unused = 128_u32.checked_sub(width).filter(|_| width > 0)?;
    if let Ok(value) = i128::try_from(number)
        && (value << unused) >> unused == value
    {
        return Some(((value as u128) << unused) >> unused);
    }
    u128::try_from(number).ok().filter(|value| !signed && value.leading_zeros() >= unused)
}
