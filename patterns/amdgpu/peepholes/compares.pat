// Comparisons that need fewer, or narrower, vector instructions. They hold on every generation.

use std.prelude

/// A shift and a truncation would do, but the code generator folds those back into the comparison.
def half_of(x, which) = extractelement(bitcast(x): vector(2, i32), which)
def least_low(x) = unsigned(known_one(x)) % (1 << 32)
def greatest_low(x) = unsigned(not(known_zero(x))) % (1 << 32)
def is_always_no_lower(x, y) = least_low(x) >= greatest_low(y)

/// A test of the sign needs only the high half already.
def is_sign_test(x, y) = x is (0 | -1) || y is (0 | -1)

/// The high halves decide a 64-bit comparison that the low halves cannot tip, as with a bound whose low half is 0.
/// It saves the 1 or 2 moves of a 64-bit constant; 3 if it is uniform, as the scalar unit can then do it.
rule compare_high_halves for amdgpu {
    icmp[p](x: int(64), y)
    if p == ult || p == uge || p == slt || p == sge || p == eq || p == ne
    if !is_sign_test(x, y) && is_always_no_lower(x, y)
    if p != eq && p != ne || is_always_no_lower(y, x)
    => icmp[p](half_of(x, 1), half_of(y, 1))
}

/// The same where the low halves always tip it, so that a tie of the high halves counts as less. It saves as much.
rule compare_high_halves_with_tie for amdgpu {
    icmp[p](x: int(64), y)
    if p == ult || p == uge || p == slt || p == sge
    if !is_sign_test(x, y) && greatest_low(x) < least_low(y)
    => icmp[inverse(p)](half_of(y, 1), half_of(x, 1))
}

pattern both(a, b) = and(a, b) | select(a, b, false) | select(b, a, false)
pattern either(a, b) = or(a, b) | select(a, true, b) | select(b, true, a)
pattern is_not_negative(x) = icmp[sgt](x, -1) | icmp[sge](x, 0)
pattern is_negative(x) = icmp[slt](x, 0) | icmp[sle](x, -1)

/// How many numbers from 0 up pass the test `icmp[p](_, n)`, which is `slt` or `sle`.
/// A `select` hides a poison bound from a negative number, hence the freeze.
def count_passing(p, n) = if p == slt then llvm.smax(freeze(n), 0) else add(llvm.smax(freeze(n), -1), 1)

def is_worth_merging(lower, upper, x, n) = one_use(lower) && one_use(upper) && scalar(n) && !scalar(x)

/// `0 <= x && x < n` is one unsigned comparison, once the scalar unit has raised a uniform `n` to 0. It saves 1.
rule compare_in_range for amdgpu {
    both(lower @ is_not_negative(x: int(32)), upper @ icmp[p](x, n))
    if (p == slt || p == sle) && is_worth_merging(lower, upper, x, n)
    => icmp[ult](x, count_passing(p, n))
}

/// The same with another condition among them. It saves 1.
rule compare_in_range_among_others for amdgpu {
    both(first @ both(other, lower @ is_not_negative(x: int(32))), upper @ icmp[p](x, n))
    | both(first @ both(other, upper @ icmp[p](x: int(32), n)), lower @ is_not_negative(x))
    if (p == slt || p == sle) && one_use(first) && is_worth_merging(lower, upper, x, n)
    => select(freeze(other), icmp[ult](x, count_passing(p, n)), false)
}

/// The same for `x < 0 || n <= x`. It saves 1.
rule compare_out_of_range for amdgpu {
    either(lower @ is_negative(x: int(32)), upper @ icmp[p](x, n))
    if (p == sge || p == sgt) && is_worth_merging(lower, upper, x, n)
    => icmp[uge](x, count_passing(inverse(p), n))
}

/// `d + u < n` is `d < n - u`, which the scalar unit computes, if `d` is not negative. It saves the addition.
rule compare_without_uniform_addend for amdgpu {
    icmp[p](sum @ (add[nsw](d: int(32), u) | or[disjoint](d: int(32), u)), n)
    if (p == slt || p == sge) && one_use(sum) && !(n is const _)
    if scalar(n) && scalar(u) && !scalar(d) && non_negative(d)
    let addend = freeze(u)
    let room = sub(llvm.smax(n, addend), addend)
    => if p == slt then icmp[ult](d, room) else icmp[uge](d, room)
}

def any_lane(mask, count) =
    if count == 1 then extractelement(mask, 0) else or(any_lane(mask, count - 1), extractelement(mask, count - 1))
def every_lane(mask, count) =
    if count == 1 then extractelement(mask, 0) else and(every_lane(mask, count - 1), extractelement(mask, count - 1))

/// OpenCL's `any` and `all` combine conditions on the scalar unit, and do not first pack them into the bits of a
/// vector register. It saves about 3 for each condition.
rule compare_packed_conditions for amdgpu {
    icmp[p](packed @ bitcast(mask: vector(N, i1)), c @ (0 | -1))
    if (p == eq || p == ne) && packed is _: int(_) && N <= 16 && one_use(packed)
    let found = if c is 0 then any_lane(mask, N) else every_lane(mask, N)
    => if p == eq && c is -1 || p == ne && c is 0 then found else not(found)
}
