//! What is known of an integer: some bits, and its bounds read both ways.
//!
//! A fact holds of every lane that is not poison. A function that gives `None` found that no such lane can exist.

use crate::semantics::{mask, sign_extend};
use patc_dsl::modifiers::Predicate;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fact {
    pub width: u32,
    pub zero: u128,
    pub one: u128,
    pub umin: u128,
    pub umax: u128,
    pub smin: i128,
    pub smax: i128,
    /// At most one bit is set.
    pub single_bit: bool,
}

impl Fact {
    pub fn unknown(width: u32) -> Fact {
        let smax = (mask(width) >> 1) as i128;
        Fact { width, zero: 0, one: 0, umin: 0, umax: mask(width), smin: -smax - 1, smax, single_bit: false }
    }

    pub fn constant(width: u32, bits: u128) -> Fact {
        let (signed, zero, single_bit) = (sign_extend(bits, width), !bits & mask(width), bits.count_ones() <= 1);
        Fact { width, zero, one: bits, umin: bits, umax: bits, smin: signed, smax: signed, single_bit }
    }

    /// The values from `first` up to `last`, which may wrap round.
    pub fn range(width: u32, first: u128, last: u128) -> Fact {
        let (mut fact, low, high) = (Fact::unknown(width), sign_extend(first, width), sign_extend(last, width));
        if first <= last {
            (fact.umin, fact.umax) = (first, last);
        }
        if low <= high {
            (fact.smin, fact.smax) = (low, high);
        }
        fact
    }

    pub fn contains(&self, bits: u128) -> bool {
        Fact::constant(self.width, bits).implies(self)
    }

    /// Whether this says all that `other` says.
    pub fn implies(&self, other: &Fact) -> bool {
        self.join(other) == *other
    }

    pub fn exact(&self) -> Option<u128> {
        (self.umin == self.umax).then_some(self.umin)
    }

    /// How many low bits are known.
    pub fn known_low_bits(&self) -> u32 {
        (self.zero | self.one).trailing_ones()
    }

    pub fn sign_bits(&self) -> u32 {
        let leading = |bound: i128| (bound ^ (bound >> 127)).leading_zeros();
        leading(self.smin).min(leading(self.smax)) - (128 - self.width)
    }

    /// What holds of a value of which one fact or the other holds.
    pub fn join(&self, other: &Fact) -> Fact {
        Fact {
            width: self.width,
            zero: self.zero & other.zero,
            one: self.one & other.one,
            umin: self.umin.min(other.umin),
            umax: self.umax.max(other.umax),
            smin: self.smin.min(other.smin),
            smax: self.smax.max(other.smax),
            single_bit: self.single_bit && other.single_bit,
        }
    }

    /// What holds of a value of which both hold.
    pub fn meet(&self, other: &Fact) -> Option<Fact> {
        let both = Fact {
            width: self.width,
            zero: self.zero | other.zero,
            one: self.one | other.one,
            umin: self.umin.max(other.umin),
            umax: self.umax.min(other.umax),
            smin: self.smin.max(other.smin),
            smax: self.smax.min(other.smax),
            single_bit: self.single_bit || other.single_bit,
        };
        both.tighten()
    }

    /// Lets the bits and the two ranges improve each other.
    pub fn tighten(mut self) -> Option<Fact> {
        let (width, all) = (self.width, mask(self.width));
        let (sign, possible) = (1 << (width - 1), !self.zero & all);
        self.smin = self.smin.max(sign_extend(self.one | possible & sign, width));
        self.smax = self.smax.min(sign_extend(possible & (!sign | self.one), width));
        if (self.smin < 0) == (self.smax < 0) {
            self.umin = self.umin.max(self.smin as u128 & all);
            self.umax = self.umax.min(self.smax as u128 & all);
        }
        // Round the bounds inward to values that end in the known low bits.
        let low = mask(self.known_low_bits());
        self.umin = self.umin.checked_add(self.one.wrapping_sub(self.umin) & low)?.max(self.one);
        self.umax = self.umax.checked_sub(self.umax.wrapping_sub(self.one) & low)?.min(possible);
        if self.umin > self.umax {
            return None;
        }
        let shared = all & !mask(128 - (self.umin ^ self.umax).leading_zeros());
        self.zero |= shared & !self.umin;
        self.one |= shared & self.umin;
        if shared & sign != 0 {
            self.smin = self.smin.max(sign_extend(self.umin, width));
            self.smax = self.smax.min(sign_extend(self.umax, width));
        }
        self.single_bit |= (!self.zero & all).count_ones() <= 1;
        (self.zero & self.one == 0 && self.smin <= self.smax).then_some(self)
    }

    /// What holds of this value where `value PREDICATE bound` is true.
    pub fn assuming(&self, predicate: Predicate, bound: &Fact) -> Option<Fact> {
        let mut limit = Fact::unknown(self.width);
        match predicate {
            Predicate::EQ => limit = *bound,
            Predicate::NE if bound.exact().is_some() => {
                limit.umin = self.umin.checked_add((self.umin == bound.umin).into())?;
                limit.umax = self.umax.checked_sub((self.umax == bound.umin).into())?;
                limit.smin = self.smin.checked_add((self.smin == bound.smin).into())?;
                limit.smax = self.smax.checked_sub((self.smax == bound.smin).into())?;
            }
            Predicate::ULT | Predicate::ULE => {
                limit.umax = bound.umax.checked_sub((predicate == Predicate::ULT).into())?
            }
            Predicate::UGT | Predicate::UGE => {
                limit.umin = bound.umin.checked_add((predicate == Predicate::UGT).into())?
            }
            Predicate::SLT | Predicate::SLE => {
                limit.smax = bound.smax.checked_sub((predicate == Predicate::SLT).into())?
            }
            Predicate::SGT | Predicate::SGE => {
                limit.smin = bound.smin.checked_add((predicate == Predicate::SGT).into())?
            }
            _ => {}
        }
        self.meet(&limit)
    }
}
