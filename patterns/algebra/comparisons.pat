// Comparisons that are decided, or that can look past the instruction before them.

use std.prelude
use std.algebra.common

/// A comparison of `x` with itself is decided.
rule compare_self { icmp[p](x, x) => truth(is_reflexive(p)) }

/// Nothing is below 0 or above all ones.
rule never_past_unsigned_limit { icmp[ult](_, 0) | icmp[ugt](_, -1) => false }

/// Everything is at least 0 and at most all ones.
rule always_within_unsigned_limit { icmp[uge](_, 0) | icmp[ule](_, -1) => true }

/// A value that was just masked or bounded may be sure to be below a constant. Others are not worth asking.
rule compare_with_upper_bound {
    icmp[p @ (ult | ugt)](x @ {and, llvm.umin}(_, const _), const c)
    if max_unsigned(x) < unsigned(c) || p == ugt && max_unsigned(x) == unsigned(c)
    => truth(p == ult)
}

/// A value never equals a constant that has a bit that was just masked off, or lacks one that was just set.
rule equal_to_impossible_bits {
    equality(p, {op: and, or}(_, const bits), const c)
    if op(c, bits) != c
    => truth(p == ne)
}

/// Masking `x`, shifting it down or taking a minimum with it gives no more than `x`.
rule compare_with_own_part { icmp[p @ (ule | ugt)]({and, lshr, llvm.umin}(x, _), x) => truth(p == ule) }

/// Setting bits in `x`, adding to it without wrapping or taking a maximum with it gives no less than `x`.
rule compare_with_own_growth { icmp[p @ (uge | ult)]({or, llvm.umax}(x, _) | add[nuw](x, _), x) => truth(p == uge) }

/// The complement of a comparison is the opposite comparison.
rule invert_comparison {
    not(test @ icmp[p](x, y))
    if one_use(test)
    => icmp[inverse(p), all from test](x, y)
}

/// Testing a condition for being true gives the condition.
rule test_condition { icmp[ne](c: i1, 0) | icmp[eq](c: i1, true) => c }

/// An extended condition is 0 just when it is false.
rule test_extended_condition { equality(p, {zext, sext}(c: i1), 0) => if p == ne then c else not(c) }

/// A comparison of a choice between constants is a choice between answers.
rule compare_constant_choice {
    icmp[p](select(c, const a, const b), const k)
    => select(c, icmp[p](a, k), icmp[p](b, k))
}

/// `x ± a == b` is `x == b ∓ a`.
rule equal_after_offset {
    equality(p, sum @ {op: add, sub}(x, const a), const b)
    if one_use(sum)
    => icmp[p](x, sub(b, op(0, a)))
}

/// `a - x == b` is `x == a - b`, and `a ^ x == b` is `x == a ^ b`.
rule equal_after_involution {
    equality(p, inner @ {op: sub, xor}(const a, x), const b)
    if one_use(inner)
    => icmp[p](x, op(a, b))
}

/// A difference is 0 just when its sides are equal.
rule equal_by_difference {
    equality(p, difference @ {sub, xor}(x, y), 0)
    if one_use(difference)
    => icmp[p](x, y)
}

/// A step by `y` leaves `x` as it is just when `y` is 0.
rule equal_to_own_operand { equality(p, {add, sub, xor}(x, y), x) => icmp[p](y, 0) }

/// A reversible step that both sides take does not change whether they are equal.
rule equal_after_common_step {
    equality(p, left @ {op: add, sub, xor}(x, z), right @ op(y, z))
    if one_use(left) || one_use(right)
    => icmp[p](x, y)
}

/// Reversing the constant is free, where reversing the value is not.
rule equal_after_reversal {
    equality(p, reversed @ {op: llvm.bswap, llvm.bitreverse}(x), const c)
    if one_use(reversed)
    => icmp[p](x, op(c))
}

/// `x >> n` is 0 just when `x` is below `1 << n`.
rule zero_test_of_high_bits {
    equality(p, high @ lshr(x, const n), 0)
    if one_use(high)
    => if p == eq then icmp[ult](x, shl(1, n)) else icmp[uge](x, shl(1, n))
}

/// A test of the top bit is a test of the sign.
rule zero_test_of_sign_bit {
    equality(p, bit @ and(x, const mask), 0)
    if signed(mask) == signed_min(x) && one_use(bit) && width(x) > 1
    => if p == eq then icmp[sge](x, 0) else icmp[slt](x, 0)
}

/// An arithmetic shift keeps the sign.
rule sign_test_of_ashr {
    icmp[p @ (slt | sge)](down @ ashr(x, _), 0)
    if one_use(down)
    => icmp[p](x, 0)
}

/// A difference that does not wrap has the sign of the comparison of its sides.
rule sign_test_of_difference {
    icmp[p @ (slt | sle | sgt | sge)](difference @ sub[nsw](x, y), 0)
    if one_use(difference)
    => icmp[p](x, y)
}

/// The complement reverses both orders, so complements compare the other way round.
rule compare_complements { icmp[p](not(x), not(y)) => icmp[p](y, x) }

/// A complement moves from the value to the constant, and turns the comparison round.
rule compare_complement_with_constant {
    icmp[p](flipped @ not(x), const c)
    if one_use(flipped)
    => icmp[swapped(p)](x, not(c))
}

/// Values that were extended alike compare as they did before, unless `zext` hid a sign from a signed comparison.
rule compare_extensions {
    icmp[p](left @ {op: zext, sext}(x: T), right @ op(y: T))
    if width(x) > 1 && (one_use(left) || one_use(right)) && (left is sext(_) || !is_signed(p))
    => icmp[p](x, y)
}

/// A word that was extended to two compares as one word, if the constant fits in one too.
rule compare_extended_word {
    icmp[p](wide @ {op: zext, sext}(x: i32): T, const c)
    if wide is sext(_) || !is_signed(p)
    let low = trunc(c): type_of(x)
    if (op(low): T) == c
    => icmp[p](x, low)
}
