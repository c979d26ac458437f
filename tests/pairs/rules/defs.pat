use std.prelude

/// A sum, as what it adds to and the constants that it adds; it fails on anything else.
def terms(x) =
    if x is add(a, const c) then (if terms(a) is (base, more) then (base, add(more, c)) else (a, c)) else fail

rule several_results {
    sub(x, y)
    let (base, total) = terms(x)
    if base == y
    => total
}

rule failure_is_false {
    or(x, 1)
    if !(terms(x) is _) && !(let (_, total) = terms(x) in total == 0)
    => xor(x, 7)
}

rule unrolled {
    mul(x, const c)
    if unsigned(c) < 16 && any(i in 0..4, unsigned(c) == (1 << i) + 1) && all(_ in 5..0, false)
    => fold(_ in 1..unsigned(c), sum = x, add(sum, x))
}

// The new words are still names.
def all(fail) = fail
rule same_shape { icmp[slt](x, 0) => trunc(lshr(all(x), width(x) - 1)): with_lane(x, i1) }
rule not_a_number { fadd(_, nan) => nan }
