// Two comparisons joined by `and` or `or`.

/// `x >= 0`, in either spelling.
pattern not_negative(x) = icmp[sge](x, 0) | icmp[sgt](x, -1)

/// A comparison and its opposite are never both true, and never both false.
rule join_opposite_tests {
    {op: and, or, xor}(icmp[p](x, y), icmp[q](x, y))
    if q == inverse(p)
    => op(true, false)
}

/// Of two bounds on one side, `and` needs only the tighter and `or` only the looser.
rule join_like_bounds {
    whole @ {and, or}(tight @ icmp[p](x, const a), loose @ icmp[p](x, const b))
    if p != ne && icmp[p](a, b)
    => if whole is and(_, _) then tight else loose
}

/// Where `x` equals a constant, any other test of `x` against a constant is decided.
rule and_with_known_value {
    and(known @ icmp[eq](x, const a), icmp[p](x, const b))
    => if icmp[p](a, b) then known else false
}

/// `x < y || x == y` is `x <= y`.
rule less_or_equal {
    or(less @ icmp[p @ (ult | slt)](x, y), icmp[eq](x, y))
    if one_use(less)
    => icmp[inverse(swapped(p))](x, y)
}

/// `x <= y && x != y` is `x < y`.
rule at_most_and_unequal {
    and(at_most @ icmp[p @ (ule | sle)](x, y), icmp[ne](x, y))
    if one_use(at_most)
    => icmp[inverse(swapped(p))](x, y)
}

/// `0 <= x && x < n` is one unsigned comparison, where `n` is not negative.
rule bounds_check {
    and(lower @ not_negative(x), upper @ icmp[slt](x, n))
    if (one_use(lower) || one_use(upper)) && non_negative(n)
    => icmp[ult](x, n)
}

/// `x < 0 || x >= n` is one unsigned comparison, where `n` is not negative.
rule out_of_bounds_check {
    or(lower @ icmp[slt](x, 0), upper @ icmp[sge](x, n))
    if (one_use(lower) || one_use(upper)) && non_negative(n)
    => icmp[uge](x, n)
}

/// Two tests for clear bits of one value are one test, and so are two for any set bit.
rule join_bit_tests {
    and(left @ icmp[p @ eq](and(x, const a), 0), right @ icmp[eq](and(x, const b), 0))
    | or(left @ icmp[p @ ne](and(x, const a), 0), right @ icmp[ne](and(x, const b), 0))
    if one_use(left) && one_use(right)
    => icmp[p](and(x, or(a, b)), 0)
}
