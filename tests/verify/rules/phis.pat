// Phis, narrowed loads, float classes, and defs with several results.

use std.prelude

rule proved_phi_of_constants {
    {op: add, mul, udiv}(p @ phi(..), const c)
    if all(v in p, v is const _)
    => phi(v in p, op(v, c))
}

// One edge with a constant says nothing of the others.
rule refuted_phi_with_one_zero {
    add(p @ phi(..), x)
    if any(v in p, v is 0)
    => x
}

rule refuted_phi_of_constants_with_a_flag { add(p @ phi(..), x) => phi(v in p, add[nuw](v, x)) }

def is_widened(v, k) = v is zext(k) || v is const c && min_unsigned(k) == unsigned(c) && max_unsigned(k) == unsigned(c)

rule proved_phi_of_key {
    p @ phi(..)
    let k = branch_key(p)
    if all(v in p, is_widened(v, k))
    => zext(k)
}

rule refuted_phi_of_key_with_no_upper_bound {
    p @ phi(..)
    let k = branch_key(p)
    if all(v in p, v is const c && min_unsigned(k) == unsigned(c))
    => zext(k)
}

def narrowed(v) = if v is add(from, const step) then add(trunc(from): i32, trunc(step)) else trunc(v): i32

rule proved_narrow_counter {
    p @ phi(..): i64
    if max_unsigned(p) < 1 << 32
    => zext(phi(v in p, narrowed(v)))
}

rule refuted_narrow_counter_of_any_size { p @ phi(..): i64 => zext(phi(v in p, narrowed(v))) }

// On its edge a phi is the value of the round before, so this does not say that the step is 0.
rule refuted_phi_is_not_its_own_input {
    add(p @ phi(..), x)
    if all(v in p, v is add(p, x))
    => p
}

// An edge can know more than the root does, so these guards can both hold.
rule refuted_edge_knows_more {
    add(p @ phi(..), x)
    if lanes(x) == 1 && max_unsigned(x) > 0 && all(_ in p, max_unsigned(x) == 0)
    => 0
}

rule proved_narrow_load {
    trunc(lshr(l @ load(_): int(_), const by)): T
    if little_endian() && multiple_of(unsigned(by), 8)
    => load_part(l, unsigned(by) / 8, T)
}

rule refuted_narrow_load_in_any_byte_order { trunc(l @ load(_): int(_)): T => load_part(l, 0, T) }

rule refuted_narrow_load_from_any_bit {
    trunc(lshr(l @ load(_): int(_), const by)): T
    if little_endian()
    => load_part(l, unsigned(by) / 8, T)
}

rule proved_ordered {
    fcmp[ord](x, 0.0)
    if never_nan(x)
    => true
}
rule proved_finite_difference {
    fsub(x: half, x)
    if is_finite(x)
    => 0.0
}
rule refuted_difference_of_infinities {
    fsub(x: half, x)
    if never_nan(x)
    => 0.0
}
rule proved_no_sign {
    llvm.fabs(x)
    if never_negative(x) && never_nan(x)
    => x
}
rule refuted_sign_of_a_nan {
    llvm.fabs(x)
    if never_negative(x)
    => x
}
rule proved_zero_is_positive {
    fcmp[oeq](x, 0.0)
    if never_negative_zero(x) && keeps_subnormals(x)
    => icmp[eq](bitcast(x), 0)
}
rule proved_below_bound {
    fcmp[olt](x, const c)
    if never_nan(x) && fcmp[olt](max_magnitude(x), c)
    => true
}
rule refuted_at_bound {
    fcmp[olt](x, const c)
    if never_nan(x) && fcmp[ole](max_magnitude(x), c)
    => true
}
rule proved_away_from_zero {
    fcmp[oeq](x, 0.0)
    if fcmp[ogt](min_magnitude(x), 0.5)
    => false
}
rule proved_needless_freeze {
    freeze(x)
    if not_poison(x)
    => x
}

def halves(x) = if x is add(a, const c) then (a, c) else fail

rule proved_several_results {
    sub(x, y)
    let (a, c) = halves(x)
    if a == y
    => c
}
rule refuted_failure_says_nothing {
    sub(x, _)
    if !(halves(x) is _)
    => x
}
rule proved_fold { mul(x, 3) => fold(_ in 1..3, sum = x, add(sum, x)) }
rule refuted_fold_once_too_often { mul(x, 3) => fold(_ in 0..3, sum = x, add(sum, x)) }
rule proved_any {
    and(x, const c)
    if width(x) < 4 && !any(i in 0..3, (unsigned(c) >> i) % 2 == 1)
    => 0
}

// The prelude's tests.
rule proved_sign_bit_set {
    sign_bit_set(x)
    if negative(x)
    => true
}
rule proved_sign_bit_clear {
    sign_bit_clear(x)
    if non_negative(x)
    => true
}
rule proved_sign_bit {
    add(x, const c)
    if is_sign_bit(c)
    => xor(x, c)
}
rule proved_low_mask {
    and(x, const c)
    if is_low_mask(c) && max_unsigned(x) <= unsigned(c)
    => x
}
rule proved_shifted_mask {
    lshr(const c, const by)
    if is_shifted_mask(c) && unsigned(by) == trailing_zeros(c)
    => low_bits(unsigned(llvm.ctpop(c)))
}
rule proved_one_bit_at_most {
    and(x, add(x, -1))
    if is_power_of_two_or_zero(x)
    => 0
}
rule proved_sub_never_wraps {
    sub(a, b)
    if sub_never_wraps(a, b)
    => sub[nuw](a, b)
}
rule proved_add_never_overflows {
    add(a, b)
    if add_never_overflows(a, b)
    => add[nsw](a, b)
}
rule proved_sub_never_overflows {
    sub(a, b)
    if sub_never_overflows(a, b)
    => sub[nsw](a, b)
}
rule proved_mul_never_wraps {
    mul(a, b)
    if width(a) <= 6 && mul_never_wraps(a, b)
    => mul[nuw](a, b)
}
rule proved_mul_never_overflows {
    mul(a, b)
    if width(a) <= 6 && mul_never_overflows(a, b)
    => mul[nsw](a, b)
}
