// Quotients and remainders. A GPU has no integer divider, so each one removed saves dozens of instructions.

/// Dividing by 1 changes nothing.
rule divide_by_one { {udiv, sdiv}(x, 1) => x }

/// Dividing by 1 or by the number itself leaves no remainder.
rule no_remainder { {urem, srem}(x, 1 | x) => 0 }

/// 0 divided by anything is 0, with no remainder.
rule divide_zero { {udiv, sdiv, urem, srem}(0, _) => 0 }

/// `x / x` is 1, since `x` cannot be 0.
rule divide_self { {udiv, sdiv}(x, x) => 1 }

/// Dividing by -1 negates.
rule sdiv_minus_one { sdiv(x, -1) => sub[nsw](0, x) }

/// An unsigned division by a power of two is a shift.
rule udiv_power_of_two {
    quotient @ udiv(x, const c)
    if is_power_of_two(c)
    => lshr[exact from quotient](x, log2(c))
}

/// An unsigned remainder by a power of two is a mask.
rule urem_power_of_two {
    urem(x, const c)
    if is_power_of_two(c)
    => and(x, add(c, -1))
}

/// An unsigned division by `1 << n` is a shift.
rule udiv_shifted_one { quotient @ udiv(x, shl(1, n)) => lshr[exact from quotient](x, n) }

/// Numbers that are not negative divide as unsigned, with no signs to mend.
rule sdiv_non_negative {
    quotient @ sdiv(x, y)
    if non_negative(y) && non_negative(x)
    => udiv[exact from quotient](x, y)
}

/// Numbers that are not negative have an unsigned remainder, with no signs to mend.
rule srem_non_negative {
    srem(x, y)
    if non_negative(y) && non_negative(x)
    => urem(x, y)
}

/// A number below its divisor is all remainder.
rule divide_smaller {
    division @ {udiv, urem}(x, y)
    if max_unsigned(x) < min_unsigned(y)
    => if division is urem(_, _) then x else 0
}

/// A product that did not wrap, divided by one factor, is the other.
rule divide_product { udiv(mul[nuw](x, y), y) => x }

/// A remainder is already below its divisor.
rule remainder_twice { urem(rest @ urem(_, y), y) => rest }
