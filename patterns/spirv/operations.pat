// Operations on integers that an optimiser makes, and that Vulkan lacks or LLVM's code generator cannot give it.
//
// A `freeze` keeps `std.algebra` from putting an expansion together again. It costs nothing.

use std.prelude
use std.spirv.common

/// Whether it is of up to 64 bits, and no type of SPIR-V's arithmetic; and the type that it is then widened to.
def is_odd_integer(x) = width(x) < 64 && width(x) != 8 && width(x) != 16 && width(x) != 32
def wider(x) = if width(x) < 32 then i32 else i64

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

/// Vulkan counts the bits of only 32-bit integers.
rule count_words for spirv {
    llvm.ctpop(x)
    if width(x) != 32 && width(x) <= 64
    => if width(x) < 32 then trunc(llvm.ctpop(zext(x): i32))
        else zext(add(llvm.ctpop(trunc(x): i32), llvm.ctpop(high_word(x))))
}

/// Vulkan reverses the bits of only 32-bit integers.
rule reverse_words for spirv {
    llvm.bitreverse(x): T
    if width(x) != 32 && width(x) <= 64
    => if width(x) < 32 then trunc(lshr(llvm.bitreverse(zext(x): i32), 32 - width(x)))
        else
            or(
                shl(zext(llvm.bitreverse(trunc(x): i32)): T, width(x) - 32),
                zext(lshr(llvm.bitreverse(high_word(x)), 64 - width(x))),
            )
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

/// An unsigned sum overflows if there is no room for it.
rule expand_unsigned_add_overflow for spirv { extractvalue(llvm.uadd.with.overflow(a, b), 1) => icmp[ugt](b, not(a)) }

/// An unsigned difference overflows if more is taken than there is.
rule expand_unsigned_sub_overflow for spirv { extractvalue(llvm.usub.with.overflow(a, b), 1) => icmp[ult](a, b) }

/// The other member of a checked sum is the plain sum.
rule expand_checked_sum for spirv { extractvalue(llvm.{sadd.with.overflow, uadd.with.overflow}(a, b), 0) => add(a, b) }

/// The other member of a checked difference is the plain difference.
rule expand_checked_difference for spirv {
    extractvalue(llvm.{ssub.with.overflow, usub.with.overflow}(a, b), 0)
    => sub(a, b)
}

/// LLVM's code generator checks a signed product as if it were unsigned.
rule expand_signed_mul_overflow for spirv {
    extractvalue(llvm.smul.with.overflow(a, b), 1)
    if width(a) <= 32
    let W = int(2 * width(a))
    => icmp[ne](mul(sext(a): W, sext(b)), sext(mul(a, b)))
}

/// Where no type is twice as wide, the product of the magnitudes must fit. A negative product may be one larger.
rule expand_wide_signed_mul_overflow for spirv
    trusted "the solvers do not finish products of 64 bits; tested by the sweep"
{
    extractvalue(llvm.smul.with.overflow(a, b), 1)
    if width(a) > 32
    let size = llvm.umul.with.overflow(llvm.abs(a, false), llvm.abs(b, false))
    let most = add(lshr(xor(a, b), width(a) - 1), signed_max(a))
    => or(extractvalue(size, 1), icmp[ugt](extractvalue(size, 0), most))
}

/// SPIR-V checks unsigned products of its own types. Any other is checked in the next wider one.
rule widen_unsigned_mul_overflow for spirv {
    extractvalue(llvm.umul.with.overflow(a, b), 1)
    if is_odd_integer(a)
    let product = llvm.umul.with.overflow(zext(a): wider(a), zext(b))
    => or(extractvalue(product, 1), icmp[ugt](extractvalue(product, 0), low_bits(width(a))))
}

/// The other member of a checked product is the plain product.
rule expand_checked_product for spirv {
    extractvalue(llvm.{smul.with.overflow, umul.with.overflow}(a, b), 0)
    => mul(a, b)
}

/// A shift saturates if shifting back does not give the same number.
rule expand_unsigned_saturating_shift for spirv {
    llvm.ushl.sat(x, by)
    => select(icmp[eq](lshr(shl(x, by), by), x), shl(x, by), -1)
}

/// As `expand_unsigned_saturating_shift`.
rule expand_signed_saturating_shift for spirv {
    llvm.sshl.sat(x, by)
    => select(icmp[eq](ashr(shl(x, by), by), x), shl(x, by), limit(x))
}

/// A three-way comparison is two comparisons.
rule expand_three_way for spirv {
    root @ llvm.{ucmp, scmp}(a, b)
    let less = if root is llvm.ucmp(..) then ult else slt
    => select(icmp[less](a, b), -1, zext(icmp[ne](a, b)))
}

/// The magnitude of an integer that SPIR-V lacks is taken in a wider one.
rule widen_magnitude for spirv {
    llvm.abs(x, _)
    if is_odd_integer(x)
    => trunc(llvm.abs(freeze(sext(x): wider(x)), false))
}

/// Vulkan leaves a remainder undefined if an operand is negative.
rule expand_signed_remainder for spirv {
    srem(a, b)
    if !(non_negative(a) && non_negative(b))
    let rest = urem(llvm.abs(a, false), llvm.abs(b, false))
    => select(icmp[slt](a, 0), neg(rest), rest)
}
