// Divides integers through a `double` reciprocal, in a third of the instructions of LLVM's expansion.
//
// AMD's ISA manuals give `v_rcp_f64` an error of 2^29 units in the last place, so at most 2^-23 of its result.
// One step of Newton's method squares that, and always errs low. A bias then settles on which side the error lies.

use std.amdgpu.registers
use std.prelude

/// `1 / y`, times `1 + bias - e`, where `e` lies between -2^-51 and 2^-45.
def reciprocal(y, two_and_bias) = refined(y, llvm.amdgcn.rcp(y), two_and_bias)
def refined(y, guess, two_and_bias) = fmul(guess, llvm.fma(fneg(y), guess, two_and_bias))

/// A bias of 2^-40. Times a word, it gives the quotient or less than `1 / (128 * y)` more, which truncates to the same.
def high_reciprocal(y) = reciprocal(y, 2.0000000000009095: double)
/// A bias of -2^-48, which outweighs the rounding of 64 bits to a `double`. No product with it is too great.
def low_reciprocal(y) = reciprocal(y, 1.9999999999999964: double)

def word(x) = resize(x, i32)
def high_word(x) = extractelement(bitcast(x): vector(2, i32), 1)
def pair(low, high) = bitcast(insertelement(insertelement(poison: vector(2, i32), low, 0), high, 1)): i64
def fits_word(x) = max_unsigned(x) < 1 << 32
/// -2^31 is left out where it is wider, since it can be divided by -1 there.
def fits_signed_word(x) = width(x) == 32 || -(1 << 31) < min_signed(x) && max_signed(x) < 1 << 31

def pair_as_double(low, high) = llvm.fma(uitofp(high): double, 4294967296.0, uitofp(low): double)
def as_double(x) = if fits_word(x) then uitofp(word(x)): double else pair_as_double(word(x), high_word(x))
def signed_as_double(x) = if sign_bits(x) > width(x) - 32 then sitofp(word(x)): double else sitofp(x): double

/// LLVM multiplies by a constant divisor's inverse, and leaves a uniform division to the scalar unit.
/// It moves each reciprocal out of loops, into two registers, and few of those survive a call. A function that is no
/// kernel must also save them on its stack.
def is_worth_doubles(whole, y) =
    !(y is const _)
    && feature("full-rate-64-ops")
    && !scalar(whole)
    && !is_power_of_two(y)
    && has_room_for(8)
    && (!needs_stack() || in_kernel() && !in_loop())

/// LLVM 22 divides operands of up to 24 bits as `float`s, and from 23 bits up some of its quotients are one too great.
def is_misdivided(bits, y) = !(y is const _) && (bits == 23 || bits == 24)
def unsigned_bits(x, y) = log2(max(max(max_unsigned(x), max_unsigned(y)), 1)) + 1
def signed_bits(x, y) = width(x) + 1 - min(sign_bits(x), sign_bits(y))

/// What a division or a remainder gives, from its quotient.
def finish(whole, x, y, quotient) = if whole is {udiv, sdiv}(_, _) then quotient else sub(x, mul(quotient, y))

/// An unsigned dividend of 32 bits takes 3 instructions, and its divisor 4. It saves 11 or more.
rule divide_word for amdgpu
    trusted "it rests on the error that AMD gives for `v_rcp_f64`; tested by `integer_division_is_exact`"
{
    whole @ {udiv, urem}(x: (int(32) | int(64)), y)
    if fits_word(x) && (is_misdivided(unsigned_bits(x, y), y) || is_worth_doubles(whole, y))
    let dividend = freeze(word(x))
    let quotient = fptoui(fmul(uitofp(dividend): double, high_reciprocal(as_double(y)))): i32
    => resize(finish(whole, dividend, word(y), quotient), type_of(x))
}

/// The same with signs, which a `double` carries for free. It saves 17 or more.
rule divide_signed_word for amdgpu
    trusted "it rests on the error that AMD gives for `v_rcp_f64`; tested by `integer_division_is_exact`"
{
    whole @ {sdiv, srem}(x: (int(32) | int(64)), y)
    if fits_signed_word(x) && (is_misdivided(signed_bits(x, y), y) || is_worth_doubles(whole, y))
    let dividend = freeze(word(x))
    let quotient = fptosi(fmul(sitofp(dividend): double, high_reciprocal(signed_as_double(y)))): i32
    let result = finish(whole, dividend, word(y), quotient)
    => if width(x) == 32 then result else sext(result): type_of(x)
}

/// Long division in two digits of 32 bits. It saves about 50.
rule divide_two_words for amdgpu
    trusted "it rests on the error that AMD gives for `v_rcp_f64`; tested by `integer_division_is_exact`"
{
    whole @ {udiv, urem}(x: int(64), y)
    if is_worth_doubles(whole, y)
    let dividend = freeze(x)
    let inverse_of_y = low_reciprocal(as_double(y))
    // The half keeps the product clear of whole numbers, so this digit is exact. It is 0 unless `y` fits a word.
    let high = fptoui(fmul(fadd(uitofp(high_word(dividend)): double, 0.5), inverse_of_y)): i32
    let rest = sub(high_word(dividend), mul(high, word(y)))
    // This one is exact, or one short.
    let low = fptoui(fmul(pair_as_double(word(dividend), rest), inverse_of_y)): i32
    let left = sub(pair(word(dividend), rest), mul(zext(low): i64, y))
    let is_short = icmp[uge](left, y)
    => if whole is udiv(_, _) then pair(add(low, zext(is_short): i32), high) else select(is_short, sub(left, y), left)
}

/// A signed division of 64 bits is an unsigned one of the magnitudes, which the rules above then take.
rule divide_magnitudes for amdgpu
    trusted "no solver relates two quotients of 64 bits in time; tested by `integer_division_is_exact`"
{
    whole @ {sdiv, srem}(x: int(64), y)
    if is_worth_doubles(whole, y)
    let dividend = freeze(x)
    let sign = ashr(if whole is sdiv(_, _) then xor(dividend, y) else dividend, 63)
    let a = llvm.abs(dividend, false)
    let b = llvm.abs(y, false)
    => sub(xor(if whole is sdiv(_, _) then udiv(a, b) else urem(a, b), sign), sign)
}
