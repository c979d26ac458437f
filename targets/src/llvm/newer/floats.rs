//! Float literals, which LLVM 23 redesigned. Each is taken to its bits, and spelt again from those.

use super::ask;
use super::tokens::{Kind, Token};

/// The exact decimal of the smallest `fp128` is shorter, and rounding takes quadratic time.
const LONGEST_LITERAL: usize = 20_000;

#[derive(PartialEq, Eq, Hash)]
pub struct Format {
    name: &'static str,
    hex_digits: usize,
    /// The bits of a NaN below its quiet bit.
    payload_bits: u32,
    old_prefix: &'static str,
}

static FORMATS: [Format; 7] = [
    Format { name: "half", hex_digits: 4, payload_bits: 9, old_prefix: "0xH" },
    Format { name: "bfloat", hex_digits: 4, payload_bits: 6, old_prefix: "0xR" },
    Format { name: "float", hex_digits: 8, payload_bits: 22, old_prefix: "0x" },
    Format { name: "double", hex_digits: 16, payload_bits: 51, old_prefix: "0x" },
    Format { name: "x86_fp80", hex_digits: 20, payload_bits: 62, old_prefix: "0xK" },
    Format { name: "fp128", hex_digits: 32, payload_bits: 111, old_prefix: "0xL" },
    Format { name: "ppc_fp128", hex_digits: 32, payload_bits: 104, old_prefix: "0xM" },
];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Float {
    format: &'static Format,
    bits: u128,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Spelling {
    /// A decimal that every version reads alike.
    Common,
    /// `0x3FF0000000000000` or `0xH3C00`, which LLVM means to drop.
    Old,
    /// `f0x3C00`, `-inf`, `+nan(0x1)`, `0x1.8p1`, or a decimal that must be rounded.
    New,
}

fn hex(digits: &str) -> Option<u128> {
    u128::from_str_radix(digits, 16).ok().filter(|_| !digits.starts_with('+'))
}

/// The old spelling of a `float` is that of the same `double`. A cast would quiet a signalling NaN.
fn widen(bits: u32) -> u64 {
    if f32::from_bits(bits).is_nan() {
        u64::from(bits >> 31) << 63 | 0x7FF << 52 | u64::from(bits & 0x7F_FFFF) << 29
    } else {
        f64::from(f32::from_bits(bits)).to_bits()
    }
}

fn narrow(bits: u64) -> Option<u32> {
    let narrowed = if f64::from_bits(bits).is_nan() {
        ((bits >> 63) << 31 | 0xFF << 23 | (bits >> 29) & 0x7F_FFFF) as u32
    } else {
        (f64::from_bits(bits) as f32).to_bits()
    };
    (widen(narrowed) == bits).then_some(narrowed)
}

impl Format {
    fn read(&self, literal: &str) -> Option<(u128, Spelling)> {
        if let Some(digits) = literal.strip_prefix("f0x") {
            return Some((hex(digits).filter(|_| digits.len() == self.hex_digits)?, Spelling::New));
        }
        let unsigned = literal.strip_prefix(['+', '-']).unwrap_or(literal);
        if !unsigned.starts_with(|first: char| first.is_ascii_digit()) {
            return Some((self.read_special(literal)?, Spelling::New));
        }
        if !literal.contains('.') {
            return Some((self.read_old(literal)?, Spelling::Old));
        }
        let (bits, is_exact) = ask::float_bits(self.name, literal)?;
        // LLVM 22 reads a decimal as a `double`, which a narrower type must hold exactly and a wider one cannot take.
        let is_common = !unsigned.starts_with("0x") && (self.name == "double" || self.hex_digits < 16 && is_exact);
        Some((bits, if is_common { Spelling::Common } else { Spelling::New }))
    }

    fn read_special(&self, literal: &str) -> Option<u128> {
        let (sign, unsigned) = (if literal.starts_with('-') { "-" } else { "" }, literal.strip_prefix(['+', '-'])?);
        let number = match unsigned.split_once("(0x") {
            None if unsigned == "inf" => "inf",
            None if unsigned == "qnan" => "nan",
            Some((kind @ ("nan" | "snan"), payload)) => {
                let payload = hex(payload.strip_suffix(')')?)?;
                (payload >> self.payload_bits == 0 && (kind == "nan" || payload != 0)).then_some(unsigned)?
            }
            _ => return None,
        };
        Some(ask::float_bits(self.name, &format!("{sign}{number}"))?.0)
    }

    fn read_old(&self, literal: &str) -> Option<u128> {
        let digits = literal.strip_prefix(self.old_prefix)?;
        let written = hex(digits)?;
        match self.hex_digits {
            8 => narrow(written.try_into().ok()?).map(u128::from),
            count if count != digits.len() => None,
            32 => Some(written.rotate_left(64)),
            _ => Some(written),
        }
    }
}

impl Float {
    pub fn old_spelling(self) -> String {
        let Format { old_prefix, hex_digits, .. } = self.format;
        match hex_digits {
            8 => format!("{old_prefix}{:016X}", widen(self.bits as u32)),
            32 => format!("{old_prefix}{:032X}", self.bits.rotate_left(64)),
            _ => format!("{old_prefix}{:0hex_digits$X}", self.bits),
        }
    }

    pub fn new_spelling(self) -> String {
        format!("f0x{:01$X}", self.bits, self.format.hex_digits)
    }
}

/// Finds the float literals of an item. A literal's type can be far before it, as in `fadd float %x, 0.1`: it is the
/// last float type that no closed bracket encloses.
#[derive(Default)]
pub struct Literals {
    format: Option<&'static Format>,
    outer: Vec<Option<&'static Format>>,
}

impl Literals {
    /// This must see each token, in order.
    pub fn read(&mut self, token: &Token) -> Option<(Float, Spelling)> {
        match (token.kind, token.text.as_bytes()) {
            (Kind::Mark, _) if token.opens() => self.outer.push(self.format),
            (Kind::Mark, _) if token.closes() => self.format = self.outer.pop().flatten(),
            (Kind::Word, [b'0'..=b'9' | b'+' | b'-', ..] | [b'f', b'0', b'x', ..]) => {
                let format = self.format.filter(|_| token.text.len() <= LONGEST_LITERAL)?;
                return format.read(token.text).map(|(bits, spelling)| (Float { format, bits }, spelling));
            }
            (Kind::Word, _) => self.format = FORMATS.iter().find(|format| format.name == token.text).or(self.format),
            _ => {}
        }
        None
    }
}
