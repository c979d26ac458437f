// Sums, differences and products.

use std.prelude

/// Adding or subtracting 0 changes nothing.
rule add_or_sub_zero { {add, sub}(x, 0) => x }

/// `x - x` is 0.
rule sub_self { sub(x, x) => 0 }

/// `(x + a) + b` is one addition. It keeps `nsw` only while `a + b` does not wrap.
rule add_constant_twice {
    outer @ add(inner @ add(x, const a), const b)
    => if fits_signed(signed(a) + signed(b), x) then add[all from outer & inner](x, add(a, b))
        else add[nuw from outer & inner](x, add(a, b))
}

/// `(x ± a) ± b` is one addition.
rule offset_twice { {second: add, sub}({first: add, sub}(x, const a), const b) => add(x, second(first(0, a), b)) }

/// `(a - x) ± b` is one subtraction.
rule offset_of_reflection { {op: add, sub}(sub(const a, x), const b) => sub(op(a, b), x) }

/// `a - (x ± b)` is one subtraction.
rule reflection_of_offset { sub(const a, {op: add, sub}(x, const b)) => sub(sub(a, op(0, b)), x) }

/// `a - (b - x)` is one addition, and so `-(-x)` is `x`.
rule reflection_twice { sub(const a, sub(const b, x)) => add(x, sub(a, b)) }

/// Adding `y` and subtracting it, in either order, changes nothing.
rule add_and_sub_cancel { add(sub(x, y), y) | sub(add(x, y), y) => x }

/// `x - (x - y)` is `y`.
rule sub_own_difference { sub(x, sub(x, y)) => y }

/// `x - (x + y)` and `(x - y) - x` are `-y`.
rule sub_leaves_negation { sub(x, add(x, y)) | sub(sub(x, y), x) => neg(y) }

/// A term that both sides of a difference share drops out.
rule sub_common_term { sub(add(x, z), add(y, z)) | sub(sub(x, z), sub(y, z)) | sub(sub(z, y), sub(z, x)) => sub(x, y) }

/// `(x - z) + (z - y)` is `x - y`.
rule add_telescoping_differences { add(sub(x, z), sub(z, y)) => sub(x, y) }

/// `x + -y` is `x - y`.
rule add_negation { sum @ add(x, negated @ neg(y)) => sub[nsw from sum & negated](x, y) }

/// `x - -y` is `x + y`.
rule sub_negation { outer @ sub(x, negated @ neg(y)) => add[nsw from outer & negated](x, y) }

/// `-(x - y)` is `y - x`.
rule negate_difference {
    outer @ neg(inner @ sub(x, y))
    if one_use(inner)
    => sub[nsw from outer & inner](y, x)
}

/// `~x + c` is `(c - 1) - x`, and so `~x + 1` is `-x`.
rule add_to_complement { add(not(x), const c) => sub(add(c, -1), x) }

/// `~x - ~y` is `y - x`.
rule sub_complements { sub(not(x), not(y)) => sub(y, x) }

/// `~(x + c)` is `~c - x`.
rule complement_of_offset {
    not(inner @ add(x, const c))
    if one_use(inner)
    => sub(not(c), x)
}

/// `~(c - x)` is `x + ~c`.
rule complement_of_reflection {
    not(inner @ sub(const c, x))
    if one_use(inner)
    => add(x, not(c))
}

/// `(x & y) + (x | y)` is `x + y`.
rule add_and_to_or { sum @ add(and(x, y), or(x, y)) => add[all from sum](x, y) }

/// Taking the shared bits out of `x | y` leaves the differing ones.
rule union_less_shared_bits { {sub, xor}(or(x, y), and(x, y)) => xor(x, y) }

/// Taking the differing bits out of `x | y` leaves the shared ones.
rule union_less_differing_bits { {sub, xor}(or(x, y), xor(x, y)) => and(x, y) }

/// Taking some of its own bits out of `x` leaves the others: `x - (x & 7)` rounds down with one mask.
rule remove_own_bits { {sub, xor}(x, and(x, const mask)) => and(x, not(mask)) }

/// The negation of a 0 or 1 is a 0 or -1.
rule negate_zext_of_bit {
    neg(wide @ zext(c: i1))
    if one_use(wide)
    => sext(c)
}

/// A product with 0 is 0.
rule mul_zero { mul(_, 0) => 0 }

/// Multiplying by 1 changes nothing.
rule mul_one { mul(x, 1) => x }

/// Multiplying by -1 negates.
rule mul_minus_one { product @ mul(x, -1) => sub[nsw from product](0, x) }

/// Multiplying by a power of two is a shift. The sign bit is a negative factor, so it loses `nsw`.
rule mul_power_of_two {
    product @ mul(x, const c)
    if is_power_of_two(c)
    => if signed(c) > 0 then shl[all from product](x, log2(c)) else shl[nuw from product](x, log2(c))
}

/// `(x * a) * b` is one product, where that loses no flag.
rule mul_constant_twice {
    outer @ mul(inner @ mul(x, const a), const b)
    if one_use(inner) && !(outer is (mul[nuw](_, _) | mul[nsw](_, _)))
    => mul(x, mul(a, b))
}

/// `-x * -y` is `x * y`.
rule mul_negations { mul(neg(x), neg(y)) => mul(x, y) }

/// `x * a ± x * b` is one product.
rule sum_of_multiples {
    {op: add, sub}(left @ mul(x, const a), right @ mul(x, const b))
    if one_use(left) && one_use(right)
    => mul(x, op(a, b))
}

/// Multiplying by a 0 or 1 is a choice, which is cheaper than a product.
rule mul_by_bit { mul(x, zext(c: i1)) => select(c, x, 0) }
