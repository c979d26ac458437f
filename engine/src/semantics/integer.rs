//! Integer operations, as LLVM's language reference defines them.

use super::{Binary, Bits, Lane, Meaning, Operation};
use patc_dsl::modifiers::{Flags, Predicate};
use patc_dsl::ops::Op;

pub(super) fn apply<B: Bits>(operation: Operation, operands: &[Lane<B>], meaning: &mut Meaning<B>) -> Option<B> {
    let to = operation.to.width()?;
    Some(match (operation.op, operands) {
        (Op::ADD, [a, b]) => wrapping(Binary::Add, &a.bits, &b.bits, meaning),
        (Op::SUB, [a, b]) => wrapping(Binary::Sub, &a.bits, &b.bits, meaning),
        (Op::MUL, [a, b]) => wrapping(Binary::Mul, &a.bits, &b.bits, meaning),
        (Op::UDIV, [a, b]) => divide(false, a, b, meaning).0,
        (Op::SDIV, [a, b]) => divide(true, a, b, meaning).0,
        (Op::UREM, [a, b]) => divide(false, a, b, meaning).1,
        (Op::SREM, [a, b]) => divide(true, a, b, meaning).1,
        (Op::SHL, [a, b]) => shift(Binary::Shl, &a.bits, &b.bits, meaning),
        (Op::LSHR, [a, b]) => shift(Binary::LShr, &a.bits, &b.bits, meaning),
        (Op::ASHR, [a, b]) => shift(Binary::AShr, &a.bits, &b.bits, meaning),
        (Op::AND, [a, b]) => a.bits.and(&b.bits),
        (Op::XOR, [a, b]) => a.bits.binary(Binary::Xor, &b.bits),
        (Op::OR, [a, b]) => {
            meaning.promise(Flags::DISJOINT, || a.bits.and(&b.bits).is(0).not());
            a.bits.or(&b.bits)
        }
        (Op::ICMP, [a, b]) => {
            meaning.promise(Flags::SAMESIGN, || a.bits.binary(Binary::Xor, &b.bits).is_negative());
            compare(operation.predicate?, &a.bits, &b.bits)?
        }
        (Op::TRUNC, [a]) => {
            let low = a.bits.resize(to, false);
            meaning.promise(Flags::NUW, || low.resize(a.bits.width(), false).equals(&a.bits).not());
            meaning.promise(Flags::NSW, || low.resize(a.bits.width(), true).equals(&a.bits).not());
            low
        }
        (Op::ZEXT | Op::SEXT, [a]) => {
            meaning.promise(Flags::NNEG, || a.bits.is_negative());
            a.bits.resize(to, operation.op == Op::SEXT)
        }
        (op, _) => intrinsic(op, to, &operands.iter().map(|operand| &operand.bits).collect::<Vec<&B>>(), meaning)?,
    })
}

fn compare<B: Bits>(predicate: Predicate, a: &B, b: &B) -> Option<B> {
    Some(match predicate {
        Predicate::EQ => a.equals(b),
        Predicate::ULT => a.binary(Binary::Below, b),
        Predicate::SLT => a.binary(Binary::SignedBelow, b),
        Predicate::UGT | Predicate::SGT => compare(predicate.swapped(), b, a)?,
        Predicate::NE | Predicate::UGE | Predicate::ULE | Predicate::SGE | Predicate::SLE => {
            compare(predicate.inverse(), a, b)?.not()
        }
        _ => return None,
    })
}

fn wrapping<B: Bits>(op: Binary, a: &B, b: &B, meaning: &mut Meaning<B>) -> B {
    meaning.promise(Flags::NUW, || a.overflows(op, false, b));
    meaning.promise(Flags::NSW, || a.overflows(op, true, b));
    a.binary(op, b)
}

/// The quotient and the remainder. A poison operand could be the one that traps.
fn divide<B: Bits>(signed: bool, a: &Lane<B>, b: &Lane<B>, meaning: &mut Meaning<B>) -> (B, B) {
    meaning.undefined = b.poison.or(&b.bits.is(0));
    if signed {
        let least = a.poison.or(&a.bits.equals(&a.bits.sign_bit()));
        meaning.undefined = meaning.undefined.or(&least.and(&b.bits.is(u128::MAX)));
    }
    let ops = if signed { [Binary::SDiv, Binary::SRem] } else { [Binary::UDiv, Binary::URem] };
    let [quotient, remainder] = ops.map(|op| a.bits.binary(op, &b.bits));
    meaning.promise(Flags::EXACT, || remainder.is(0).not());
    (quotient, remainder)
}

fn shift<B: Bits>(op: Binary, a: &B, amount: &B, meaning: &mut Meaning<B>) -> B {
    meaning.poison_if(&amount.like((a.width() - 1).into()).binary(Binary::Below, amount));
    let shifted = a.binary(op, amount);
    for (flag, back) in [(Flags::NUW, Binary::LShr), (Flags::NSW, Binary::AShr), (Flags::EXACT, Binary::Shl)] {
        meaning.promise(flag, || shifted.binary(back, amount).equals(a).not());
    }
    shifted
}

/// The end of the signed range on the side of `a`.
fn signed_limit<B: Bits>(a: &B) -> B {
    a.is_negative().choose(&a.sign_bit(), &a.sign_bit().not())
}

/// `a` with each group of `size` bits moved to the mirrored position.
fn reverse<B: Bits>(a: &B, size: u32) -> B {
    (0..a.width() / size).fold(a.like(0), |result, group| {
        let taken = a.binary(Binary::LShr, &a.like((group * size).into())).and(&a.like((1 << size) - 1));
        result.or(&taken.binary(Binary::Shl, &a.like((a.width() - size - group * size).into())))
    })
}

fn intrinsic<B: Bits>(op: Op, to: u32, operands: &[&B], meaning: &mut Meaning<B>) -> Option<B> {
    let width = operands.first()?.width();
    Some(match (op, operands) {
        (Op::UMIN, [a, b]) => compare(Predicate::ULT, *a, b)?.choose(a, b),
        (Op::UMAX, [a, b]) => compare(Predicate::UGT, *a, b)?.choose(a, b),
        (Op::SMIN, [a, b]) => compare(Predicate::SLT, *a, b)?.choose(a, b),
        (Op::SMAX, [a, b]) => compare(Predicate::SGT, *a, b)?.choose(a, b),
        (Op::UCMP | Op::SCMP, [a, b]) => {
            let below = if op == Op::UCMP { Binary::Below } else { Binary::SignedBelow };
            a.binary(below, b).resize(to, true).or(&b.binary(below, a).resize(to, false))
        }
        (Op::ABS, [a, least_is_poison]) => {
            meaning.poison_if(&least_is_poison.and(&a.equals(&a.sign_bit())));
            a.is_negative().choose(&a.like(0).binary(Binary::Sub, a), a)
        }
        (Op::CTPOP, [a]) => {
            let narrow = width.ilog2() + 1;
            let add = |sum: B, at: u32| sum.binary(Binary::Add, &a.bit(at).resize(narrow, false));
            (0..width).fold(B::literal(narrow, 0), add).resize(width, false)
        }
        (Op::CTLZ | Op::CTTZ, [a, zero_is_poison]) => {
            meaning.poison_if(&zero_is_poison.and(&a.is(0)));
            let position = |count: u32| if op == Op::CTTZ { count } else { width - 1 - count };
            let first = |further: B, count: u32| a.bit(position(count)).choose(&a.like(count.into()), &further);
            (0..width).rev().fold(a.like(width.into()), first)
        }
        (Op::BSWAP, [a]) => reverse(*a, 8),
        (Op::BITREVERSE, [a]) => reverse(*a, 1),
        (Op::FSHL | Op::FSHR, [high, low, amount]) => {
            let whole = amount.like(width.into());
            let amount = amount.binary(Binary::URem, &whole);
            let rest = whole.binary(Binary::Sub, &amount);
            let (up, down) = if op == Op::FSHL { (&amount, &rest) } else { (&rest, &amount) };
            high.binary(Binary::Shl, up).or(&low.binary(Binary::LShr, down))
        }
        (Op::UADD_SAT, [a, b]) => {
            a.overflows(Binary::Add, false, b).choose(&a.like(u128::MAX), &a.binary(Binary::Add, b))
        }
        (Op::USUB_SAT, [a, b]) => a.overflows(Binary::Sub, false, b).choose(&a.like(0), &a.binary(Binary::Sub, b)),
        (Op::SADD_SAT | Op::SSUB_SAT, [a, b]) => {
            let op = if op == Op::SADD_SAT { Binary::Add } else { Binary::Sub };
            a.overflows(op, true, b).choose(&signed_limit(*a), &a.binary(op, b))
        }
        (Op::USHL_SAT | Op::SSHL_SAT, [a, amount]) => {
            let shifted = shift(Binary::Shl, *a, amount, meaning);
            let (back, limit) =
                if op == Op::USHL_SAT { (Binary::LShr, a.like(u128::MAX)) } else { (Binary::AShr, signed_limit(*a)) };
            shifted.binary(back, amount).equals(a).choose(&shifted, &limit)
        }
        _ => return None,
    })
}
