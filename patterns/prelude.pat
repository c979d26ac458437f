// Helpers for rule files. `use std.prelude` brings them in.

/// The bitwise complement.
pattern not(x) = xor(x, -1)
/// The two's-complement negation.
pattern neg(x) = sub(0, x)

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

/// Whether every bit of `mask` is known to be 0 in `x`.
def masked_zero(x, mask) = and(known_zero(x), mask) == mask
/// Whether every bit of `mask` is known to be 1 in `x`.
def masked_one(x, mask) = and(known_one(x), mask) == mask
/// Whether the ranges prove that `a + b` does not wrap as unsigned.
def never_wraps(a, b) = max_unsigned(a) + max_unsigned(b) < 1 << width(a)

/// The integer `x`, zero-extended or truncated to the type `T`.
def resize(x, T) = if width(x) < width(T) then zext(x): T else if width(x) > width(T) then trunc(x): T else x
