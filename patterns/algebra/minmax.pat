// Minimum, maximum, absolute value and saturation.

use std.prelude
use std.algebra.common

/// The lesser or greater of a value and itself is that value.
rule min_max_self { llvm.{umin, umax, smin, smax}(x, x) => x }

/// A bound that the unsigned range is wholly on one side of decides the choice.
rule min_max_unsigned_range {
    whole @ llvm.{umin, umax}(x, const c)
    let is_below = max_unsigned(x) <= unsigned(c)
    if is_below || min_unsigned(x) >= unsigned(c)
    => if whole is llvm.umin(_, _) then (if is_below then x else c) else if is_below then c else x
}

/// A bound that the signed range is wholly on one side of decides the choice.
rule min_max_signed_range {
    whole @ llvm.{smin, smax}(x, const c)
    let is_below = max_signed(x) <= signed(c)
    if is_below || min_signed(x) >= signed(c)
    => if whole is llvm.smin(_, _) then (if is_below then x else c) else if is_below then c else x
}

/// Two constant bounds on one side are one.
rule min_max_constant_twice {
    {op: llvm.umin, llvm.umax, llvm.smin, llvm.smax}(op(x, const a), const b)
    => op(x, op(a, b))
}

/// Bounding by `x` a second time changes nothing.
rule min_max_repeated { {op: llvm.umin, llvm.umax, llvm.smin, llvm.smax}(inner @ op(x, _), x) => inner }

/// `min(x, max(x, y))` and `max(x, min(x, y))` are `x`.
rule min_max_absorption {
    llvm.umin(x, llvm.umax(x, _))
    | llvm.umax(x, llvm.umin(x, _))
    | llvm.smin(x, llvm.smax(x, _))
    | llvm.smax(x, llvm.smin(x, _))
    => x
}

/// The lesser and the greater of two values are the two values, in some order.
rule combine_min_and_max {
    whole @ {op: add, and, or, xor}(llvm.umin(x, y), llvm.umax(x, y))
    | whole @ {op: add, and, or, xor}(llvm.smin(x, y), llvm.smax(x, y))
    => op[all from whole](x, y)
}

/// Choosing one of the two values just compared is a minimum or a maximum.
rule min_max_from_select {
    select(test @ icmp[p](x, y), x, y)
    if one_use(test) && !(p is (eq | ne)) && width(x) > 1
    => if p is (ult | ule) then llvm.umin(x, y)
        else if p is (ugt | uge) then llvm.umax(x, y)
        else if p is (slt | sle) then llvm.smin(x, y)
        else llvm.smax(x, y)
}

/// A signed minimum is never above its operand, nor a maximum below.
rule compare_with_own_bound {
    icmp[p @ (sle | sgt)](llvm.smin(x, _), x) | icmp[p @ (sge | slt)](llvm.smax(x, _), x)
    => truth(is_reflexive(p))
}

/// The lesser or greater of two words extended to two needs one word.
rule narrow_min_max {
    {op: llvm.umin, llvm.umax}(left @ {extend: zext, sext}(x: i32), right @ extend(y: i32))
    | {op: llvm.smin, llvm.smax}(left @ {extend: sext}(x: i32), right @ extend(y: i32))
    if one_use(left) || one_use(right)
    => extend(op(x, y))
}

/// `x < 0 ? -x : x` is the absolute value.
rule abs_from_select {
    select(icmp[slt](x, 0), negated @ neg(x), x) | select(icmp[sgt](x, 0 | -1), x, negated @ neg(x))
    if one_use(negated) && width(x) > 1
    => if negated is sub[nsw](_, _) then llvm.abs(x, true) else llvm.abs(x, false)
}

/// An absolute value is its own absolute value.
rule abs_twice { llvm.abs(inner @ llvm.abs(_, _), _) => inner }

/// `x` and `-x` have one absolute value.
rule abs_of_negation { whole @ llvm.abs(negated @ neg(x), _) => whole with { negated: x } }

/// A value that is not negative is its own absolute value.
rule abs_non_negative {
    llvm.abs(x, _)
    if non_negative(x)
    => x
}

/// A saturating step by 0 changes nothing.
rule saturate_zero { llvm.{uadd, sadd, usub, ssub}.sat(x, 0) => x }

/// A saturating sum that cannot wrap is a plain sum.
rule saturation_unreached {
    llvm.uadd.sat(x, y)
    if never_wraps(x, y)
    => add[nuw](x, y)
}
