// Operations that an optimiser makes, and that Vulkan lacks or LLVM's code generator cannot give it.
//
// A `freeze` keeps `std.algebra` from putting an expansion together again. It costs nothing.

use std.prelude

/// The amount of a funnel shift, which counts modulo the width.
def amount(by) = if is_power_of_two(width(by)) then and(by, width(by) - 1) else urem(by, width(by))

/// A funnel shift is two shifts. The second is made in two steps, so that neither is by the whole width.
rule expand_funnel_left for spirv {
    llvm.fshl(high, low, by)
    if width(by) > 1
    => or(freeze(shl(high, amount(by))), lshr(lshr(low, 1), sub(width(by) - 1, amount(by))))
}

/// As `expand_funnel_left`.
rule expand_funnel_right for spirv {
    llvm.fshr(high, low, by)
    if width(by) > 1
    => or(shl(shl(high, 1), sub(width(by) - 1, amount(by))), freeze(lshr(low, amount(by))))
}

/// The low `n` bytes of `x`, each at the other end.
def swapped_bytes(x, n) =
    if n == 1 then shl(x, width(x) - 8)
    else or(swapped_bytes(x, n - 1), shl(and(lshr(x, 8 * (n - 1)), 255), width(x) - 8 * n))

/// A byte swap moves each byte.
rule expand_byte_swap for spirv { llvm.bswap(x) => swapped_bytes(freeze(x), width(x) / 8) }

/// `x`, with each bit copied to the `2 * n - 1` below it.
def smeared(x, n) = if n == 0 then x else smeared(or(x, lshr(x, n)), n / 2)

/// The leading zeros are those left once every bit below the highest one is set.
rule expand_leading_zeros for spirv {
    llvm.ctlz(x, _)
    if width(x) > 1
    => llvm.ctpop(not(smeared(freeze(x), 1 << log2(width(x) - 1))))
}

/// The trailing zeros are the bits that subtracting 1 sets.
rule expand_trailing_zeros for spirv { llvm.cttz(x, _) => llvm.ctpop(and(not(freeze(x)), add(freeze(x), -1))) }

def high_word(x) = trunc(lshr(x, 32)): i32

/// Vulkan counts the bits of only 32-bit integers.
rule count_words for spirv {
    llvm.ctpop(x)
    if width(x) < 32 || width(x) == 64
    => if width(x) < 32 then trunc(llvm.ctpop(zext(x): i32))
        else zext(add(llvm.ctpop(trunc(x): i32), llvm.ctpop(high_word(x))))
}

/// Vulkan reverses the bits of only 32-bit integers.
rule reverse_words for spirv {
    llvm.bitreverse(x): T
    if width(x) < 32 || width(x) == 64
    => if width(x) < 32 then trunc(lshr(llvm.bitreverse(zext(x): i32), 32 - width(x)))
        else or(shl(zext(llvm.bitreverse(trunc(x): i32)): T, 32), zext(llvm.bitreverse(high_word(x))))
}

/// An unsigned sum saturates by adding no more than there is room for.
rule expand_unsigned_saturating_add for spirv { llvm.uadd.sat(a, b) => add(freeze(a), llvm.umin(b, not(freeze(a)))) }

/// An unsigned difference saturates by taking no more than there is.
rule expand_unsigned_saturating_sub for spirv { llvm.usub.sat(a, b) => sub(freeze(a), llvm.umin(b, freeze(a))) }

/// Whether `a + b` or `a - b`, which wraps to `result`, is out of range as signed.
def sum_overflows(a, b, result) = icmp[slt](and(xor(result, a), xor(result, b)), 0)
def difference_overflows(a, b, result) = icmp[slt](and(xor(result, a), xor(a, b)), 0)
/// The signed limit on the side of `a`.
def limit(a) = xor(ashr(a, width(a) - 1), signed_max(a))

/// A signed sum that overflows takes the limit on the side of its operands.
rule expand_signed_saturating_add for spirv {
    llvm.sadd.sat(a, b)
    => select(sum_overflows(a, b, add(a, b)), limit(a), add(a, b))
}

/// A signed difference that overflows takes the limit on the side of its first operand.
rule expand_signed_saturating_sub for spirv {
    llvm.ssub.sat(a, b)
    => select(difference_overflows(a, b, sub(a, b)), limit(a), sub(a, b))
}

/// Signed overflow shows in the signs.
rule expand_signed_add_overflow for spirv {
    extractvalue(llvm.sadd.with.overflow(a, b), 1)
    => sum_overflows(a, b, add(a, b))
}

/// As `expand_signed_add_overflow`.
rule expand_signed_sub_overflow for spirv {
    extractvalue(llvm.ssub.with.overflow(a, b), 1)
    => difference_overflows(a, b, sub(a, b))
}

/// The other member of a checked sum is the plain sum.
rule expand_checked_sum for spirv { extractvalue(llvm.sadd.with.overflow(a, b), 0) => add(a, b) }

/// The other member of a checked difference is the plain difference.
rule expand_checked_difference for spirv { extractvalue(llvm.ssub.with.overflow(a, b), 0) => sub(a, b) }

/// LLVM's code generator checks a signed product as if it were unsigned.
rule expand_signed_mul_overflow for spirv {
    extractvalue(llvm.smul.with.overflow(a, b), 1)
    let W = int(2 * width(a))
    => icmp[ne](mul(sext(a): W, sext(b)), sext(mul(a, b)))
}

/// The other member of a checked product is the plain product.
rule expand_checked_product for spirv { extractvalue(llvm.smul.with.overflow(a, b), 0) => mul(a, b) }

/// Vulkan leaves a remainder undefined if an operand is negative.
rule expand_signed_remainder for spirv {
    srem(a, b)
    if !(non_negative(a) && non_negative(b))
    let rest = urem(llvm.abs(a, false), llvm.abs(b, false))
    => select(icmp[slt](a, 0), neg(rest), rest)
}

/// SPIR-V's booleans have no arithmetic.
rule multiply_booleans for spirv { mul(a: i1, b) => and(a, b) }

/// `OpUnordered` is only for OpenCL. A NaN is the one value that differs from itself.
rule expand_unordered for spirv { fcmp[uno](a, b) => or(freeze(fcmp[une](a, a)), fcmp[une](b, b)) }

/// As `expand_unordered`.
rule expand_ordered for spirv { fcmp[ord](a, b) => and(freeze(fcmp[oeq](a, a)), fcmp[oeq](b, b)) }

/// A sign is copied as a bit.
rule expand_copysign for spirv {
    llvm.copysign(x, sign)
    let I = if lanes(x) == 1 then int(width(x)) else vector(lanes(x), int(width(x)))
    => bitcast(or(and(bitcast(x): I, signed_max(x)), freeze(and(bitcast(sign): I, signed_min(x)))))
}

/// Vulkan's `Round` may take a half either way, and LLVM's takes it away from zero.
rule expand_round for spirv {
    llvm.round(x: half | x: float)
    let whole = llvm.trunc(x)
    => select(fcmp[oge](llvm.fabs(fsub(x, whole)), 0.5), fadd(whole, llvm.copysign(1.0, x)), whole)
}
