// Regroups arithmetic so that the scalar unit does the uniform part. The rules hold on every generation.

use std.prelude

/// `(d * a) * b` is `d * (a * b)` for uniform `a` and `b`, and so for `&` and `^`. It saves 1.
rule group_uniform_operands for amdgpu {
    {op: mul, and, xor}(inner @ op(d, a), b)
    if width(d) > 1 && one_use(inner) && !(a is const _ && b is const _)
    if scalar(a) && scalar(b) && !scalar(d)
    => op(d, op(a, b))
}

/// The same for a sum. Constants stay outside, where an access can take them as its immediate offset.
rule group_uniform_addends for amdgpu {
    outer @ add(inner @ add(d: int(_), a), b)
    if one_use(inner) && !(a is const _) && !(b is const _)
    if scalar(a) && scalar(b) && !scalar(d)
    => add[nuw from outer & inner](d, add[nuw from outer & inner](a, b))
}

/// The same for a union of bits.
rule group_uniform_bits for amdgpu {
    outer @ or(inner @ or(d: int(_), a), b)
    if width(d) > 1 && one_use(inner) && !(a is const _) && !(b is const _)
    if scalar(a) && scalar(b) && !scalar(d)
    => or[disjoint from outer & inner](d, or[disjoint from outer & inner](a, b))
}

/// A shift by a variable scales the uniform factor, and not the product. It saves 1. LLVM undoes this for a constant.
rule shift_uniform_factor for amdgpu {
    shl(inner @ mul(d: int(_), a), by) | mul(inner @ shl(d: int(_), by), a)
    if one_use(inner) && !(by is const _)
    if scalar(a) && scalar(by) && !scalar(d)
    => mul(d, shl(a, by))
}

/// `x - d * u` is `x + d * -u`, one multiply-add, as at the end of a remainder. It saves 1. Generation 9 on.
rule subtract_uniform_product for amdgpu {
    sub(x: int(32), product @ mul(d, u))
    if one_use(product) && !(x is 0) && !(u is const _) && generation() >= 9
    // The new addend is negative, which would break that promise behind the user's back.
    if !assumed("buffer-offsets-non-negative")
    // A product of 24-bit factors is faster as it is.
    if scalar(u) && !scalar(d) && min(sign_bits(d), sign_bits(u)) < 8
    => add(x, mul(d, neg(u)))
}
