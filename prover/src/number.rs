//! Plain numbers. Each has bounds, and just the bits that those need, so its arithmetic is exact.

use super::term::{FALSE, TRUE, Term};
use dashu_int::ops::{BitTest, UnsignedAbs};
use patc_dsl::{Number, limits};
use patc_engine::evaluate::Exact;
use patc_engine::semantics::{Binary, Bits};

#[derive(Clone)]
pub struct Bounded {
    /// Signed if `low` is negative.
    bits: Term,
    pub low: Number,
    pub high: Number,
}

fn width_of(low: &Number, high: &Number) -> u32 {
    let bits = |end: &Number| if *end < Number::ZERO { !end } else { end.clone() }.unsigned_abs().bit_len() as u32;
    (bits(low).max(bits(high)) + u32::from(*low < Number::ZERO)).max(1)
}

impl Bounded {
    pub fn exactly(number: impl Into<Number>) -> Bounded {
        let number = number.into();
        Bounded { bits: Term::number(width_of(&number, &number), &number), low: number.clone(), high: number }
    }

    pub fn of(bits: Term, signed: bool) -> Bounded {
        let low = -(Number::from(signed) << (bits.width() as usize - 1));
        let high = &low + (Number::ONE << bits.width() as usize) - Number::ONE;
        bits.read(signed).map_or(Bounded { bits, low, high }, Bounded::exactly)
    }

    /// A number that lies among `ends`, given its low bits at any width.
    fn among(ends: &[Number], bits: impl FnOnce(u32) -> Term) -> Bounded {
        let [low, high] = [ends.iter().min(), ends.iter().max()].map(|end| end.cloned().unwrap_or_default());
        let bits = bits(width_of(&low, &high));
        let known = if low == high { Some(low.clone()) } else { bits.read(low < Number::ZERO) };
        known.map_or(Bounded { bits, low, high }, Bounded::exactly)
    }

    /// The same number, where it is known to lie in this range.
    pub fn within(&self, low: impl Into<Number>, high: impl Into<Number>) -> Bounded {
        let (low, high) = (low.into(), high.into());
        let ends = [&self.low, &self.high].map(|end| end.clamp(&low, &high).clone());
        Bounded::among(&ends, |width| self.at(width))
    }

    pub fn is_signed(&self) -> bool {
        self.low < Number::ZERO
    }

    pub fn bits(&self) -> Term {
        self.bits
    }

    /// Its low bits.
    pub fn at(&self, width: u32) -> Term {
        self.bits.resize(width, self.is_signed())
    }

    /// Both at one width, and whether that is signed.
    fn beside(&self, other: &Bounded) -> (Term, Term, bool) {
        let low = (&self.low).min(&other.low);
        let width = width_of(low, (&self.high).max(&other.high));
        (self.at(width), other.at(width), *low < Number::ZERO)
    }

    /// Whether it fits `width` bits as signed, or, unless `signed`, as unsigned.
    pub fn fits(&self, width: u32, signed: Term) -> Term {
        let half = Number::ONE << (width as usize - 1);
        let below = |end: Number| self.less(&Bounded::exactly(end));
        let under_top = if signed == TRUE { FALSE } else { !signed & below(&half << 1) };
        !below(-&half) & if under_top == TRUE || signed == FALSE { under_top } else { below(half) | under_top }
    }

    /// `op` is `Add`, `Sub` or `Mul`.
    fn arithmetic(&self, op: Binary, other: &Bounded) -> Bounded {
        let ends = [&self.low, &self.high].map(|a| {
            [&other.low, &other.high].map(|b| match op {
                Binary::Add => a + b,
                Binary::Sub => a - b,
                _ => a * b,
            })
        });
        Bounded::among(ends.as_flattened(), |width| self.at(width).binary(op, &other.at(width)))
    }

    /// `amount` is from 0 to `most`.
    pub fn shift_left(&self, amount: &Bounded, most: usize) -> Bounded {
        let least = usize::try_from(&amount.low).unwrap_or(0).min(most);
        let ends = [&self.low << least, &self.low << most, &self.high << least, &self.high << most];
        Bounded::among(&ends, |width| {
            let wide = width.max(amount.bits.width());
            (self.at(wide) << amount.at(wide)).resize(width, false)
        })
    }
}

impl From<Number> for Bounded {
    fn from(number: Number) -> Bounded {
        Bounded::exactly(number)
    }
}

impl Exact for Bounded {
    type Truth = Term;

    fn known(&self) -> Option<&Number> {
        (self.low == self.high).then_some(&self.low)
    }

    fn less(&self, other: &Bounded) -> Term {
        if self.high < other.low || self.low >= other.high {
            return Term::truth(self.high < other.low);
        }
        let (a, b, signed) = self.beside(other);
        a.binary(if signed { Binary::SignedBelow } else { Binary::Below }, &b)
    }

    fn equals(&self, other: &Bounded) -> Term {
        if self.high < other.low || self.low > other.high {
            return FALSE;
        }
        let (a, b, _) = self.beside(other);
        a.equals(&b)
    }

    fn is_zero(&self) -> Term {
        self.bits.is(0)
    }

    fn is_negative(&self) -> Term {
        if self.is_signed() { self.bits.is_negative() } else { FALSE }
    }

    fn divide(&self, other: &Bounded) -> [Bounded; 2] {
        if let (Some(a), Some(b)) = (self.known(), other.known().filter(|b| !b.is_zero())) {
            return [a / b, a % b].map(Bounded::exactly);
        }
        let (a, b, signed) = self.beside(other);
        let [a, b] = [a, b].map(|bits| bits.resize(bits.width() + u32::from(signed), true));
        let ops = if signed { [Binary::SDiv, Binary::SRem] } else { [Binary::UDiv, Binary::URem] };
        let [quotient, remainder] = ops.map(|op| Bounded::of(a.binary(op, &b), signed));
        if signed {
            return [quotient, remainder];
        }
        let most = &self.high / (&other.low).max(&Number::ONE);
        [quotient.within(0, most), remainder.within(0, (&self.high).min(&other.high).clone())]
    }

    fn shift_right(&self, amount: &Bounded) -> Bounded {
        let amount = amount.within(0, amount.high.clone().max(Number::ZERO));
        let wide = self.bits.width().max(amount.bits.width());
        let op = if self.is_signed() { Binary::AShr } else { Binary::LShr };
        let shifted = Bounded::of(self.at(wide).binary(op, &amount.at(wide)), self.is_signed());
        shifted.within(self.low.clone().min(Number::ZERO), self.high.clone().max(Number::ZERO))
    }

    fn log2(&self) -> Bounded {
        let top = self.bits.width() - 1;
        Bounded::among(&[Number::ZERO, top.into()], |width| {
            let highest = |lower: Term, bit: u32| self.bits.bit(bit).choose(&Term::literal(width, bit.into()), &lower);
            (1..=top).fold(Term::literal(width, 0), highest)
        })
    }

    /// Its bounds are loose, so it gets twice the room.
    fn is_too_large(&self) -> bool {
        self.bits.width() as usize > 2 * limits::NUMBER_BITS
    }

    fn plus(&self, other: &Bounded) -> Bounded {
        self.arithmetic(Binary::Add, other)
    }

    fn minus(&self, other: &Bounded) -> Bounded {
        self.arithmetic(Binary::Sub, other)
    }

    fn times(&self, other: &Bounded) -> Bounded {
        self.arithmetic(Binary::Mul, other)
    }

    fn is_power_of_two(&self) -> Term {
        !self.is_negative() & self.bits.has_one_bit()
    }
}
