//! The fact of an integer operation's result, from the facts of its operands.

use super::Fact;
use crate::semantics::{mask, sign_extend};
use patc_dsl::modifiers::{Flags, Predicate};
use patc_dsl::ops::Op;

/// Whether [`transfer`] learns anything from the operands of `op`.
pub fn is_modelled(op: Op) -> bool {
    matches!(
        op,
        Op::ADD | Op::SUB | Op::MUL | Op::UDIV | Op::SDIV | Op::UREM | Op::SREM | Op::SHL | Op::LSHR | Op::ASHR
    ) || matches!(op, Op::AND | Op::OR | Op::XOR | Op::ICMP | Op::TRUNC | Op::ZEXT | Op::SEXT)
        || matches!(op, Op::UMIN | Op::UMAX | Op::SMIN | Op::SMAX | Op::ABS | Op::CTPOP | Op::CTLZ | Op::CTTZ)
        || matches!(op, Op::UADD_SAT | Op::USUB_SAT | Op::BITREVERSE | Op::BSWAP)
}

/// The fact of a result of `width` bits, or `None` if the result is always poison.
pub fn transfer(op: Op, flags: Flags, predicate: Option<Predicate>, width: u32, operands: &[Fact]) -> Option<Fact> {
    let any = Fact::unknown(width);
    let fact = match (op, operands) {
        (Op::ADD, [a, b]) => add(a, b, flags),
        (Op::SUB, [a, b]) => subtract(a, b, flags),
        (Op::MUL, [a, b]) => multiply(a, b, flags),
        (Op::SHL | Op::LSHR | Op::ASHR, [a, by]) => {
            let amounts = (by.umin..=by.umax.min((width - 1).into())).filter(|&amount| by.contains(amount));
            amounts.filter_map(|amount| shift(op, a, amount as u32, flags)).reduce(|a, b| a.join(&b))?
        }
        (Op::UDIV, [a, b]) => Fact { umin: a.umin / b.umax.max(1), umax: a.umax / b.umin.max(1), ..any },
        (Op::SDIV, [a, b]) if b.smin > 0 => {
            Fact { smin: (a.smin / b.smin).min(a.smin / b.smax), smax: (a.smax / b.smin).max(a.smax / b.smax), ..any }
        }
        (Op::UREM, [a, b]) if a.umax < b.umin => *a,
        (Op::UREM, [a, b]) => Fact { umax: a.umax.min(b.umax.checked_sub(1)?), ..remainder_bits(a, b) },
        (Op::SREM, [a, b]) => {
            let largest = b.smin.unsigned_abs().max(b.smax.unsigned_abs()).checked_sub(1)? as i128;
            Fact { smin: a.smin.clamp(-largest, 0), smax: a.smax.clamp(0, largest), ..remainder_bits(a, b) }
        }
        (Op::AND, [a, b]) => {
            let (umax, single_bit) = (a.umax.min(b.umax), a.single_bit || b.single_bit);
            Fact { zero: a.zero | b.zero, one: a.one & b.one, umax, single_bit, ..common_sign_bits(a, b) }
        }
        (Op::OR, [a, b]) => {
            let (umin, umax) = (a.umin.max(b.umin), a.umax.saturating_add(b.umax));
            Fact { zero: a.zero & b.zero, one: a.one | b.one, umin, umax, ..common_sign_bits(a, b) }
        }
        (Op::XOR, [a, b]) => Fact {
            zero: a.zero & b.zero | a.one & b.one,
            one: a.zero & b.one | a.one & b.zero,
            ..common_sign_bits(a, b)
        },
        (Op::ICMP, [a, b]) => {
            let [can_hold, can_fail] = [predicate?, predicate?.inverse()].map(|test| a.assuming(test, b).is_some());
            Fact { umin: (!can_fail).into(), umax: can_hold.into(), ..any }
        }
        (Op::TRUNC, [a]) => truncate(a, width, flags),
        (Op::ZEXT, [a]) => {
            let umax = if flags.contains(Flags::NNEG) { a.umax.min(mask(a.width) >> 1) } else { a.umax };
            Fact { width, umax, smin: any.smin, smax: any.smax, ..*a }
        }
        (Op::SEXT, [a]) => {
            let [zero, one] = [a.zero, a.one].map(|bits| sign_extend(bits, a.width) as u128 & any.umax);
            Fact { zero, one, smin: a.smin, smax: a.smax, ..any }
        }
        (Op::UMIN, [a, b]) => Fact { umax: a.umax.min(b.umax), ..a.join(b) },
        (Op::UMAX, [a, b]) => Fact { umin: a.umin.max(b.umin), ..a.join(b) },
        (Op::SMIN, [a, b]) => Fact { smax: a.smax.min(b.smax), ..a.join(b) },
        (Op::SMAX, [a, b]) => Fact { smin: a.smin.max(b.smin), ..a.join(b) },
        (Op::ABS, [a, least_is_poison]) => {
            let umax = a.smin.unsigned_abs().max(a.smax.unsigned_abs()).min((any.umax >> 1) + least_is_poison.zero);
            Fact { zero: mask(a.zero.trailing_ones()), umin: a.umin.min(1), umax, ..any }
        }
        (Op::CTPOP, [a]) => {
            let most = if a.single_bit { 1 } else { width - a.zero.count_ones() };
            Fact { umin: a.umin.min(1).max(a.one.count_ones().into()), umax: most.into(), ..any }
        }
        (Op::CTLZ | Op::CTTZ, [a, zero_is_poison]) => {
            let (fewest, most) = match op {
                Op::CTLZ => (a.umax.leading_zeros() - (128 - width), a.umin.leading_zeros() - (128 - width)),
                _ => (a.zero.trailing_ones(), a.one.trailing_zeros()),
            };
            let cap = width - u32::from(zero_is_poison.one == 1 || a.umin > 0);
            Fact { umin: fewest.into(), umax: most.min(cap).into(), ..any }
        }
        (Op::UADD_SAT, [a, b]) => {
            Fact { umin: a.umin.saturating_add(b.umin).min(any.umax), umax: a.umax.saturating_add(b.umax), ..any }
        }
        (Op::USUB_SAT, [a, b]) => {
            Fact { umin: a.umin.saturating_sub(b.umax), umax: a.umax.saturating_sub(b.umin), ..any }
        }
        (Op::BITREVERSE | Op::BSWAP, [a]) => {
            let mirror =
                |bits: u128| if op == Op::BSWAP { bits.swap_bytes() } else { bits.reverse_bits() } >> (128 - width);
            Fact { zero: mirror(a.zero), one: mirror(a.one), single_bit: a.single_bit, ..any }
        }
        _ => any,
    };
    fact.tighten()
}

/// Bitwise operations keep the sign bits that both operands have.
fn common_sign_bits(a: &Fact, b: &Fact) -> Fact {
    let smax = mask(a.width - a.sign_bits().min(b.sign_bits())) as i128;
    Fact { smin: -smax - 1, smax, ..Fact::unknown(a.width) }
}

/// A remainder keeps the dividend's bits below the divisor's trailing zeros.
fn remainder_bits(a: &Fact, b: &Fact) -> Fact {
    let low = mask(b.zero.trailing_ones());
    Fact { zero: a.zero & low, one: a.one & low, ..Fact::unknown(a.width) }
}

/// Bounds `fact` by the exact results at the corners of the operands' ranges; `None` is one past 128 bits.
///
/// They hold if none wraps, or if a flag makes those that wrap poison.
fn bounded(mut fact: Fact, flags: Flags, unsigned: [Option<u128>; 2], signed: &[Option<i128>]) -> Fact {
    let any = Fact::unknown(fact.width);
    let [low, high] = unsigned.map(|corner| corner.filter(|&exact| exact <= any.umax));
    if flags.contains(Flags::NUW) || low.is_some() && high.is_some() {
        (fact.umin, fact.umax) = (low.unwrap_or(0), high.unwrap_or(any.umax));
    }
    let hull = signed
        .iter()
        .try_fold((i128::MAX, i128::MIN), |(low, high), &corner| Some((low.min(corner?), high.max(corner?))));
    if let Some((low, high)) = hull
        && (flags.contains(Flags::NSW) || any.smin <= low && high <= any.smax)
    {
        (fact.smin, fact.smax) = (low.max(any.smin), high.min(any.smax));
    }
    fact
}

/// A bit of `a + b + carry` is known where both operands' bits and the carry into it are.
fn sum_bits(a: &Fact, [b_zero, b_one]: [u128; 2], carry: u128) -> Fact {
    let largest = (!a.zero).wrapping_add(!b_zero).wrapping_add(carry);
    let smallest = a.one.wrapping_add(b_one).wrapping_add(carry);
    let carry_known = !(largest ^ a.zero ^ b_zero) | (smallest ^ a.one ^ b_one);
    let known = (a.zero | a.one) & (b_zero | b_one) & carry_known;
    Fact { zero: !smallest & known, one: smallest & known, ..Fact::unknown(a.width) }
}

fn add(a: &Fact, b: &Fact, flags: Flags) -> Fact {
    let unsigned = [a.umin.checked_add(b.umin), a.umax.checked_add(b.umax)];
    bounded(sum_bits(a, [b.zero, b.one], 0), flags, unsigned, &[a.smin.checked_add(b.smin), a.smax.checked_add(b.smax)])
}

fn subtract(a: &Fact, b: &Fact, flags: Flags) -> Fact {
    let unsigned = [a.umin.checked_sub(b.umax), a.umax.checked_sub(b.umin)];
    bounded(sum_bits(a, [b.one, b.zero], 1), flags, unsigned, &[a.smin.checked_sub(b.smax), a.smax.checked_sub(b.smin)])
}

fn multiply(a: &Fact, b: &Fact, flags: Flags) -> Fact {
    // Past its trailing zeros, the product is known as far as both factors are known past theirs.
    let [a_zeros, b_zeros] = [a, b].map(|factor| factor.zero.trailing_ones());
    let known = a_zeros + b_zeros + (a.known_low_bits() - a_zeros).min(b.known_low_bits() - b_zeros);
    let product = (a.one & mask(a.known_low_bits())).wrapping_mul(b.one & mask(b.known_low_bits()));
    let (low, single_bit) = (mask(known.min(a.width)), a.single_bit && b.single_bit);
    let bits = Fact { zero: !product & low, one: product & low, single_bit, ..Fact::unknown(a.width) };
    let corners =
        [(a.smin, b.smin), (a.smin, b.smax), (a.smax, b.smin), (a.smax, b.smax)].map(|(x, y)| x.checked_mul(y));
    bounded(bits, flags, [a.umin.checked_mul(b.umin), a.umax.checked_mul(b.umax)], &corners)
}

fn shift(op: Op, a: &Fact, amount: u32, flags: Flags) -> Option<Fact> {
    let any = Fact::unknown(a.width);
    let fact = match op {
        Op::SHL => {
            let (zero, one) = ((a.zero << amount | mask(amount)) & any.umax, a.one << amount & any.umax);
            let unsigned = [a.umin, a.umax].map(|bound| bound.checked_mul(1 << amount));
            let signed =
                [a.smin, a.smax].map(|bound| Some(bound << amount).filter(|shifted| shifted >> amount == bound));
            bounded(Fact { zero, one, single_bit: a.single_bit, ..any }, flags, unsigned, &signed)
        }
        Op::LSHR => {
            let [zero, one, umin, umax] = [a.zero, a.one, a.umin, a.umax].map(|bits| bits >> amount);
            Fact { zero, one, umin, umax, single_bit: a.single_bit, ..any }
        }
        _ => {
            let [zero, one] = [a.zero, a.one].map(|bits| (sign_extend(bits, a.width) >> amount) as u128 & any.umax);
            Fact { zero, one, smin: a.smin >> amount, smax: a.smax >> amount, ..any }
        }
    };
    fact.tighten()
}

fn truncate(a: &Fact, width: u32, flags: Flags) -> Fact {
    let any = Fact::unknown(width);
    let bits = Fact { zero: a.zero & any.umax, one: a.one & any.umax, single_bit: a.single_bit, ..any };
    bounded(bits, flags, [Some(a.umin), Some(a.umax)], &[Some(a.smin), Some(a.smax)])
}
