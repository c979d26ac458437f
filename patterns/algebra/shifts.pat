// Shifts, and the masks around them. Some tidy the lane indices that array promotion makes of offsets.

use std.prelude

/// A shift by 0 changes nothing, and a shift of 0 is 0.
rule shift_identity { {shl, lshr, ashr}(x, 0) | {shl, lshr, ashr}(x @ 0, _) => x }

/// An arithmetic shift fills -1 with more of itself.
rule ashr_all_ones { ashr(-1, _) => -1 }

/// Two shifts of one kind are one, while the total stays in range.
rule shift_twice {
    outer @ {op: shl, lshr, ashr}(inner @ op(x, const a), const b)
    let total = unsigned(a) + unsigned(b)
    if total < width(x)
    => op[all from outer & inner](x, total)
}

/// Two logical shifts that together pass the width leave nothing.
rule shift_everything_out {
    {op: shl, lshr}(op(x, const a), const b)
    if unsigned(a) + unsigned(b) >= width(x)
    => 0
}

/// Two arithmetic shifts that together pass the width leave the sign.
rule ashr_down_to_sign {
    ashr(ashr(x, const a), const b)
    if unsigned(a) + unsigned(b) >= width(x)
    => ashr(x, width(x) - 1)
}

/// A shift that lost no bit is undone by the opposite one.
rule shift_round_trip { lshr(shl[nuw](x, n), n) | ashr(shl[nsw](x, n), n) | shl({lshr, ashr}[exact](x, n), n) => x }

/// A shift up that loses no bit, then a shift down, is one shift by the difference.
rule shift_up_then_down {
    down @ lshr(up @ shl(x, const a), const b)
    if up is shl[nuw](_, _) || max_unsigned(x) <= unsigned(lshr(-1, a))
    => if unsigned(a) >= unsigned(b) then shl[nuw](x, sub(a, b)) else lshr[exact from down](x, sub(b, a))
}

/// Shifting up and back down clears the high bits, as one mask does.
rule clear_high_bits {
    lshr(up @ shl(x, const n), n)
    if one_use(up)
    => and(x, lshr(-1, n))
}

/// Shifting down and back up clears the low bits, as one mask does.
rule clear_low_bits {
    shl(down @ {lshr, ashr}(x, const n), n)
    if one_use(down)
    => and(x, shl(-1, n))
}

/// `(x * 4 + y) / 4` is `x + y / 4` where the sum cannot wrap: a byte offset becomes an index again.
rule unscale_sum {
    lshr(sum @ add(up @ shl(x, const n), y), n)
    if one_use(sum) && (one_use(up) || y is const _)
    if max_unsigned(x) <= unsigned(lshr(not(max_unsigned(y): type_of(y)), n))
    => add[nuw](x, lshr(y, n))
}

/// A constant shifted by a variable and then by a constant takes the constant shift first, at no cost.
rule shift_constant_first {
    {op: shl, lshr, ashr}(inner @ op(const c, n), const by)
    if one_use(inner)
    => op(op(c, by), n)
}

/// An arithmetic shift leaves the sign bit where it is.
rule sign_bit_of_ashr {
    {op: lshr, ashr}(ashr(x, _), const n)
    if unsigned(n) == width(x) - 1
    => op(x, n)
}

/// Negating the sign bit spreads it, as one arithmetic shift does.
rule negate_sign_bit {
    neg(lshr(x, const n))
    if unsigned(n) == width(x) - 1
    => ashr(x, n)
}

/// The lowest bit of a spread sign is the sign bit.
rule low_bit_of_sign {
    and(ashr(x, const n), 1)
    if unsigned(n) == width(x) - 1
    => lshr(x, n)
}

/// A mask that keeps all that a shift can leave, or none of it, is not needed.
rule mask_after_shift {
    and(shifted @ {op: shl, lshr}(_, const n), const mask)
    let live = op(-1, n)
    let kept = and(live, mask)
    if kept == live || kept == 0
    => if kept == 0 then 0 else shifted
}

/// A mask that clears only bits that the shift then drops is not needed.
rule mask_before_shift {
    {op: shl, lshr}(masked @ and(x, const mask), const n)
    if one_use(masked) && op(not(mask), n) == 0
    => op(x, n)
}

/// Bits that are set or flipped, then shifted out, need not be touched.
rule shift_discards_change {
    {op: shl, lshr, ashr}(changed @ {or, xor}(x, const bits), const n)
    if one_use(changed) && op(bits, n) == 0
    => op(x, n)
}

/// A complement passes through an arithmetic shift, so one on each side cancel.
rule complement_around_ashr {
    not(inner @ ashr(not(x), n))
    if one_use(inner)
    => ashr(x, n)
}

/// A funnel shift by 0 is one of its halves.
rule funnel_shift_by_zero { llvm.fshl(x, _, 0) | llvm.fshr(_, x, 0) => x }
