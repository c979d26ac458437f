// `and`, `or` and `xor`. These rules serve conditions too, which are `i1`.

use std.prelude
use std.algebra.common

/// Setting or flipping no bit, or keeping every bit, changes nothing.
rule bitwise_identity { {or, xor}(x, 0) | and(x, -1) => x }

/// Keeping no bit, or setting every bit, gives the constant.
rule bitwise_absorbing { and(_, c @ 0) | or(_, c @ -1) => c }

/// `x & x` and `x | x` are `x`.
rule bitwise_self { {and, or}(x, x) => x }

/// `x ^ x` is 0.
rule xor_self { xor(x, x) => 0 }

/// `x` and `~x` share no bit.
rule and_complement { and(x, not(x)) => 0 }

/// `x` and `~x` have every bit between them.
rule join_complement { {or, xor, add}(x, not(x)) => -1 }

/// Two steps of one kind with constants are one, and so `~~x` is `x`.
rule bitwise_constant_twice {
    outer @ {op: and, or, xor}(inner @ op(x, const a), const b)
    => op[all from outer & inner](x, op(a, b))
}

/// Applying `x` a second time changes nothing.
rule bitwise_repeated { {op: and, or}(inner @ op(x, _), x) => inner }

/// Flipping by `y` twice changes nothing.
rule xor_cancels { xor(xor(x, y), y) => x }

/// `(x ^ z) ^ (y ^ z)` is `x ^ y`.
rule xor_common_term { xor(xor(x, z), xor(y, z)) => xor(x, y) }

/// `x & (x | y)` and `x | (x & y)` are `x`.
rule bitwise_absorption { and(x, or(x, _)) | or(x, and(x, _)) => x }

/// Where `x` is set, `~x | y` is `y`.
rule and_drops_complement { and(x, or(not(x), y)) => and(x, y) }

/// Where `x` is clear, `~x & y` and `x ^ y` are `y`.
rule or_drops_own_term { or(x, and(not(x), y) | xor(x, y)) => or(x, y) }

/// The bits of `x` under a mask and those under its complement make up `x`.
rule join_complementary_parts { {or, xor, add}(and(x, mask), and(x, not(mask))) => x }

/// The shared bits and the differing bits make up `x | y`.
rule join_shared_and_differing { {or, xor, add}(and(x, y), xor(x, y)) => or(x, y) }

/// No bit is both shared and differing.
rule shared_and_differing { and(and(x, y), xor(x, y)) => 0 }

/// `(x & ~y) | (~x & y)` spells out `x ^ y`.
rule xor_from_halves { {or, xor, add}(and(x, not(y)), and(not(x), y)) => xor(x, y) }

/// `(x | y) & ~(x & y)` spells out `x ^ y`.
rule xor_from_union { and(or(x, y), not(and(x, y))) => xor(x, y) }

/// `~x ^ ~y` is `x ^ y`, and `~(~x ^ y)` is too.
rule xor_of_two_complements { xor(not(x), not(y)) | not(xor(not(x), y)) => xor(x, y) }

/// De Morgan: `~x & ~y` is `~(x | y)`, with one complement fewer.
rule and_of_complements {
    and(left @ not(x), right @ not(y))
    if one_use(left) && one_use(right)
    => not(or(x, y))
}

/// De Morgan: `~x | ~y` is `~(x & y)`, with one complement fewer.
rule or_of_complements {
    or(left @ not(x), right @ not(y))
    if one_use(left) && one_use(right)
    => not(and(x, y))
}

/// Two masks of one value, joined, are one mask.
rule merge_masks { {op: or, xor}(and(x, const a), and(x, const b)) => and(x, op(a, b)) }

/// `(x & y) | (x & z)` is `x & (y | z)`, and likewise with `^`.
rule factor_and {
    {op: or, xor}(left @ and(x, y), right @ and(x, z))
    if one_use(left) && one_use(right)
    => and(x, op(y, z))
}

/// `(x | y) & (x | z)` is `x | (y & z)`.
rule factor_or {
    and(left @ or(x, y), right @ or(x, z))
    if one_use(left) && one_use(right)
    => or(x, and(y, z))
}

/// Bits that are set or flipped, then masked off, need not be touched.
rule mask_discards_change {
    and({or, xor}(x, const bits), const mask)
    if and(bits, mask) == 0
    => and(x, mask)
}

/// A mask that keeps only bits just set gives the mask.
rule mask_of_set_bits {
    and(or(_, const bits), const mask)
    if is_within(mask, bits)
    => mask
}

/// Bits that are masked off, then set, need not be masked.
rule set_overwrites_mask {
    or(and(x, const mask), const bits)
    if or(mask, bits) == -1
    => or(x, bits)
}

/// A constant added above the top of a mask cannot reach it: carries only move up.
rule mask_discards_addend {
    and(add(x, const c), const mask)
    let lowest_bit = and(c, neg(c))
    if icmp[ult](mask, lowest_bit)
    => and(x, mask)
}

/// The lowest bit of `-x` is that of `x`.
rule parity_of_negation { and(neg(x), 1) => and(x, 1) }

/// Reversing the bytes or the bits twice changes nothing.
rule reverse_twice { {op: llvm.bswap, llvm.bitreverse}(op(x)) => x }

/// Freezing twice is freezing once.
rule freeze_twice { freeze(frozen @ freeze(_)) => frozen }
