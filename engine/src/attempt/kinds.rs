//! On the arena every truth value, number and flag is known.

use super::EveryUse;
use crate::analysis::Loop;
use crate::evaluate::{Exact, FlagSet, Handle};
use crate::ir::Value;
use dashu_int::ops::{BitTest, PowerOfTwo, UnsignedAbs};
use patc_dsl::modifiers::Flags;
use patc_dsl::{Number, limits};

impl Handle for Value {
    type Truth = bool;
    type Number = Number;
    type Flags = Flags;
    type Loop = Loop;
    type Uses<'r> = Box<EveryUse<'r>>;
}

/// Any shift by more than this has the same outcome: too large a number, 0 or -1.
pub(super) fn shift_amount(amount: &Number) -> usize {
    usize::try_from(amount).unwrap_or(usize::MAX).min(limits::NUMBER_BITS + 1)
}

impl Exact for Number {
    type Truth = bool;

    fn known(&self) -> Option<&Number> {
        Some(self)
    }

    fn is_too_large(&self) -> bool {
        self.bit_len() > limits::NUMBER_BITS
    }

    fn less(&self, other: &Number) -> bool {
        self < other
    }

    fn equals(&self, other: &Number) -> bool {
        self == other
    }

    fn plus(&self, other: &Number) -> Number {
        self + other
    }

    fn minus(&self, other: &Number) -> Number {
        self - other
    }

    fn times(&self, other: &Number) -> Number {
        self * other
    }

    fn divide(&self, divisor: &Number) -> [Number; 2] {
        if divisor.is_zero() { Default::default() } else { [self / divisor, self % divisor] }
    }

    fn shift_right(&self, amount: &Number) -> Number {
        self >> shift_amount(amount)
    }

    fn log2(&self) -> Number {
        self.bit_len().saturating_sub(1).into()
    }

    fn is_power_of_two(&self) -> bool {
        *self > Number::ZERO && self.unsigned_abs().is_power_of_two()
    }
}

impl FlagSet for Flags {
    type Truth = bool;

    fn has(&self, flags: Flags) -> bool {
        self.contains(flags)
    }

    fn only_if(self, condition: bool) -> Flags {
        if condition { self } else { Flags::empty() }
    }
}
