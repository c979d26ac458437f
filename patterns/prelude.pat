// Helpers for rule files. `use std.prelude` brings them in.

/// The bitwise complement.
pattern not(x) = xor(x, -1)
/// The two's-complement negation.
pattern neg(x) = sub(0, x)
/// A test that the sign bit of `x` is set.
pattern sign_bit_set(x) = icmp[slt](x, 0) | icmp[sle](x, -1)
/// A test that the sign bit of `x` is clear.
pattern sign_bit_clear(x) = icmp[sgt](x, -1) | icmp[sge](x, 0)

/// The bitwise complement.
def not(x) = xor(x, -1)
/// The two's-complement negation.
def neg(x) = sub(0, x)

/// The smaller of two numbers.
def min(a, b) = if a < b then a else b
/// The larger of two numbers.
def max(a, b) = if a < b then b else a
/// The least number that the type of `x` holds, read as signed.
def signed_min(x) = -(1 << (width(x) - 1))
/// The greatest number that the type of `x` holds, read as signed.
def signed_max(x) = (1 << (width(x) - 1)) - 1
/// Whether the number `n` fits the type of `x` as signed.
def fits_signed(n, x) = signed_min(x) <= n && n <= signed_max(x)
/// The number with the low `n` bits set.
def low_bits(n) = (1 << n) - 1
/// Whether the constant `c` is some ones, from the lowest bit up: `0b0111`.
def is_low_mask(c) = non_zero(c) && is_power_of_two(unsigned(c) + 1)
/// Whether the constant `c` is one run of ones, anywhere: `0b0110`.
def is_shifted_mask(c) = non_zero(c) && is_low_mask(or(c, sub(c, 1)))
/// Whether the constant `c` has only its sign bit set.
def is_sign_bit(c) = signed(c) == signed_min(c)
/// The zeros below the lowest one of the constant `c`.
def trailing_zeros(c) = unsigned(llvm.cttz(c, false))

/// Whether the condition `c` is known to be true where the root is, as in `known(icmp[ult](x, y))`.
def known(c) = min_unsigned(c) == 1
/// Whether `x` is known to have at most one bit set.
def is_power_of_two_or_zero(x) = max_unsigned(llvm.ctpop(x)) <= 1
/// Whether `x` is known to have its sign bit set.
def negative(x) = max_signed(x) < 0
/// Whether every bit of `mask` is known to be 0 in `x`.
def masked_zero(x, mask) = and(known_zero(x), mask) == mask
/// Whether every bit of `mask` is known to be 1 in `x`.
def masked_one(x, mask) = and(known_one(x), mask) == mask
/// Whether the ranges prove that `a + b` does not wrap as unsigned.
def never_wraps(a, b) = max_unsigned(a) + max_unsigned(b) < 1 << width(a)
/// The same for `a - b`, for which a comparison that dominates the root will do too.
def sub_never_wraps(a, b) = known(icmp[uge](a, b))
/// The same for `a * b`.
def mul_never_wraps(a, b) = max_unsigned(a) * max_unsigned(b) < 1 << width(a)
/// Whether the ranges prove that `a + b` does not overflow as signed.
def add_never_overflows(a, b) =
    fits_signed(min_signed(a) + min_signed(b), a) && fits_signed(max_signed(a) + max_signed(b), a)
/// The same for `a - b`.
def sub_never_overflows(a, b) =
    fits_signed(min_signed(a) - max_signed(b), a) && fits_signed(max_signed(a) - min_signed(b), a)
/// The same for `a * b`.
def mul_never_overflows(a, b) = max(-min_signed(a), max_signed(a)) * max(-min_signed(b), max_signed(b)) <= signed_max(a)

/// Whether the float `x` is proven to be neither a NaN nor an infinity.
def is_finite(x) = never_nan(x) && never_infinite(x)

/// The integer `x`, zero-extended or truncated to the type `T`.
def resize(x, T) = if width(x) < width(T) then zext(x): T else if width(x) > width(T) then trunc(x): T else x
