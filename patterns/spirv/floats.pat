// Operations on floats that Vulkan lacks, or defines for fewer operands than LLVM does.
//
// Where a rule keeps Vulkan's own operation inside, it marks that `afn`. An operation that has the flag already, as
// all of HLSL's do, stays as it is.

use std.prelude

/// The integer that has the bits of each lane, and the float of the type of `x` that has those of `n`.
def raw(x) = bitcast(x): int(width(x))
def float_like(x, n) = bitcast(n): type_of(x)

def fraction_bits(x) = if width(x) == 16 then 10 else if width(x) == 32 then 23 else 52
def bias(x) = low_bits(width(x) - fraction_bits(x) - 2)
/// The exponent as it is stored, and the fraction.
def exponent_field(x) = lshr(and(raw(x), signed_max(x)), fraction_bits(x))
def fraction_field(x) = and(raw(x), low_bits(fraction_bits(x)))

def is_infinite(x) = fcmp[oeq](llvm.fabs(x), inf)
def not_a_number(x) = float_like(x, or(raw(x), signed_max(x)))

/// `OpUnordered` is only for OpenCL. A NaN is the one value that differs from itself.
rule expand_unordered for spirv { fcmp[uno](a, b) => or(freeze(fcmp[une](a, a)), fcmp[une](b, b)) }

/// As `expand_unordered`.
rule expand_ordered for spirv { fcmp[ord](a, b) => and(freeze(fcmp[oeq](a, a)), fcmp[oeq](b, b)) }

/// A sign is copied as a bit.
rule expand_copysign for spirv {
    llvm.copysign(x, sign)
    => bitcast(or(and(raw(x), signed_max(x)), freeze(and(raw(sign), signed_min(x)))))
}

def rounded(x, whole) = select(fcmp[oge](llvm.fabs(fsub(x, whole)), 0.5), fadd(whole, llvm.copysign(1.0, x)), whole)

/// Vulkan's `Round` may take a half either way, and LLVM's takes it away from zero.
rule expand_round for spirv { llvm.round(x: half | x: float) => rounded(x, llvm.trunc(x)) }

/// As `expand_round`.
rule expand_round_double for spirv
    trusted "the solvers do not finish it; `expand_round` is the same, and is proved; tested by the sweep"
{
    llvm.round(x: double)
    => rounded(x, llvm.trunc(x))
}

/// Rounding to an integer type is rounding, and then a conversion.
rule expand_round_to_integer for spirv trusted "the prover has no meaning for the intrinsic; tested by the sweep" {
    root @ llvm.{lround, llround, lrint, llrint}(x)
    => fptosi(if root is llvm.{lround, llround}(_) then llvm.round(x) else llvm.rint(x))
}

/// A conversion saturates by comparing with the first numbers that do not fit.
rule expand_saturating_conversion for spirv trusted "the prover has no meaning for the intrinsic; tested by the sweep" {
    root @ llvm.{fptoui.sat, fptosi.sat}(x): T
    let top = uitofp(signed_min(root): T): type_of(x)
    => if root is llvm.fptoui.sat(_) then
        select(fcmp[oge](x, fadd(top, top)), -1, select(fcmp[ogt](x, 0.0), fptoui(x), 0))
        else
            select(
                fcmp[olt](llvm.fabs(x), top),
                fptosi(x),
                select(fcmp[ogt](x, 0.0), signed_max(root), select(fcmp[olt](x, 0.0), signed_min(root), 0)),
            )
}

/// `a` if it lies on the side `p` of `b`, else `b`. Of two zeros, the negative one is the lesser.
def bound(p, a, b) =
    select(
        fcmp[oeq](a, b),
        float_like(a, if p == olt then or(raw(a), raw(b)) else and(raw(a), raw(b))),
        select(fcmp[p](a, b), a, b),
    )

/// Vulkan's bounds drop a NaN, and give either zero.
rule expand_bound for spirv {
    root @ llvm.{minimum, maximum}(a, b)
    let side = if root is llvm.minimum(..) then olt else ogt
    => select(fcmp[une](a, a), a, bound(side, a, b))
}

/// As `expand_bound`, where a number is preferred to a NaN.
rule expand_bound_of_numbers for spirv {
    root @ llvm.{minimumnum, maximumnum}(a, b)
    let side = if root is llvm.minimumnum(..) then olt else ogt
    => select(fcmp[une](b, b), a, bound(side, a, b))
}

/// A product with no flags is one that a driver may not rearrange.
rule expand_fence for spirv trusted "the prover has no meaning for the intrinsic; tested by the sweep" {
    llvm.{canonicalize, arithmetic.fence}(x)
    => fmul(x, 1.0)
}

/// `x` times 2 to the `n`, in `steps` products. The largest step is the last, so that only it can round.
def scaled(x, n, steps) =
    if steps == 0 then x else scaled_by(x, n, llvm.smin(llvm.smax(n, 1 - bias(x)), bias(x)), steps)
def scaled_by(x, n, step, steps) =
    fmul(
        scaled(x, sub(n, step), steps - 1),
        float_like(x, shl(resize(add(step, bias(x)), int(width(x))), fraction_bits(x))),
    )

/// Three normal powers of two reach from the least float to the greatest.
rule expand_ldexp for spirv trusted "the prover has no meaning for the intrinsic; tested by the sweep" {
    llvm.ldexp(x, n)
    => scaled(x, if width(n) < 32 then sext(n): i32 else n, 3)
}

def signed_resize(x, T) = if width(x) < width(T) then sext(x): T else resize(x, T)

/// The exponent of a float is read from its bits, once a subnormal one has been made normal.
rule expand_frexp for spirv trusted "the prover has no meaning for the intrinsic; tested by the sweep" {
    root @ extractvalue(llvm.frexp(x), const member)
    let is_small = icmp[eq](exponent_field(x), 0)
    let normal = select(is_small, llvm.ldexp(x, fraction_bits(x): type_of(raw(x))), x)
    let is_plain = and(fcmp[one](normal, 0.0), fcmp[one](llvm.fabs(x), inf))
    let exponent = sub(exponent_field(normal), select(is_small, bias(x) - 1 + fraction_bits(x), bias(x) - 1))
    let fraction = float_like(x, or(fraction_field(normal), (bias(x) - 1) << fraction_bits(x)))
    => if member == 0 then select(is_plain, llvm.copysign(fraction, x), normal)
        else signed_resize(select(is_plain, exponent, 0), type_of(root))
}

/// What is left of a float without its whole part has its sign. Nothing is left of an infinity.
rule expand_modf for spirv trusted "the prover has no meaning for the intrinsic; tested by the sweep" {
    extractvalue(llvm.modf(x), const member)
    => if member == 0 then llvm.copysign(select(is_infinite(x), 0.0, fsub(x, llvm.trunc(x))), x) else llvm.trunc(x)
}

/// A finite float is its significand, an integer, times 2 to its scale less a constant.
def significand(x) =
    select(icmp[eq](exponent_field(x), 0), fraction_field(x), or(fraction_field(x), 1 << fraction_bits(x)))
def scale(x) = llvm.umax(exponent_field(x), 1)

/// `rest` times 2 to the `n`, modulo `divisor`. Each step shifts by the `spare` bits, until `most` have been taken.
def shifted_remainder(rest, n, divisor, spare, most) =
    if most <= 0 then rest
    else
        shifted_remainder(
            urem(shl(rest, llvm.umin(n, spare)), divisor), sub(n, llvm.umin(n, spare)), divisor, spare, most - spare
        )

/// Vulkan's remainder rests on a rounded quotient. The exact one is a long division of the significands.
rule expand_remainder for spirv trusted "the solvers do not finish remainders of floats; tested by the sweep" {
    root @ frem(x, y)
    if !(root is frem[afn](_, _))
    let divisor = llvm.umax(freeze(significand(y)), 1)
    let spare = width(x) - fraction_bits(x) - 1
    let rest = shifted_remainder(urem(significand(x), divisor), sub(scale(x), scale(y)), divisor, spare, 2 * bias(x))
    let size = llvm.ldexp(uitofp(rest): type_of(x), sub(scale(y), bias(x) + fraction_bits(x)))
    let is_defined = and(fcmp[one](llvm.fabs(x), inf), fcmp[one](y, 0.0))
    => select(is_defined, select(fcmp[olt](llvm.fabs(x), llvm.fabs(y)), x, llvm.copysign(size, x)), not_a_number(x))
}

pattern loose_fma() = llvm.fma[afn](..) | llvm.fma[reassoc](..)

/// Vulkan's `Fma` may round twice. In a wider type the product is exact, and so is the error of the sum. An inexact
/// sum is made odd, so that narrowing it rounds as the exact one would.
rule expand_fused_multiply_add for spirv trusted "the solvers do not finish products of floats; tested by the sweep" {
    root @ llvm.fma(a: half | a: float, b, c)
    if !(root is loose_fma())
    let W = if width(a) == 16 then float else double
    let product = fmul(fpext(a): W, fpext(b))
    let addend = fpext(c): W
    let sum = fadd(product, addend)
    let taken = fsub(sum, product)
    let lost = fadd(fsub(product, fsub(sum, taken)), fsub(addend, taken))
    let towards_zero = add(raw(sum), ashr(xor(raw(sum), raw(lost)), width(sum) - 1))
    => fptrunc(select(fcmp[one](lost, 0.0), float_like(sum, or(towards_zero, 1)), sum))
}

/// No type is wide enough to do the same for doubles.
rule refuse_fused_doubles for spirv {
    root @ llvm.fma(_: double, _, _)
    if !(root is loose_fma())
    => error("Vulkan may round the product of a fused multiply-add; allow that with `afn`, or call `llvm.fmuladd`")
}

/// `x` to the `n`, which is below 2 to the `digits`, by squaring.
def power(root, x, n, digits) =
    if digits == 1 || n is 1 then select(trunc(n): i1, x, 1.0)
    else times_if(root, n, x, power(root, fmul[all from root](x, x), lshr(n, 1), digits - 1))
def times_if(root, n, x, rest) = select(trunc(n): i1, fmul[all from root](rest, x), rest)

/// A whole power is a product of squares. Vulkan's `Pow` would not take a negative base.
rule expand_whole_power for spirv trusted "the prover has no meaning for the intrinsic; tested by the sweep" {
    root @ llvm.powi(x, n)
    let most = max(1, max(max_signed(n), -min_signed(n)))
    let size = power(root, x, llvm.abs(n, false), log2(most) + 1)
    => select(icmp[slt](n, 0), fdiv[all from root](1.0, size), size)
}

def is_whole(x) = fcmp[oeq](llvm.trunc(x), x)

/// An optimiser would have made a whole power of this, which takes a negative base.
rule expand_constant_power for spirv trusted "the prover has no meaning for the intrinsic; tested by the sweep" {
    root @ llvm.pow[afn](x, const y)
    if fcmp[ole](llvm.fabs(y), 32.0) && fcmp[oeq](sitofp(fptosi(y): i32), y)
    => llvm.powi[all from root](x, signed(fptosi(y): i32): i32)
}

/// Vulkan's `Pow` is undefined unless the base is positive, and may be computed from a logarithm.
rule expand_power for spirv trusted "the prover has no meaning for the intrinsic; tested by the sweep" {
    root @ llvm.pow(x: half | x: float, y)
    if !(root is llvm.pow[afn](..))
    let base = llvm.fabs(x)
    let is_limit = or(or(fcmp[oeq](x, 0.0), is_infinite(x)), is_infinite(y))
    let limit = select(xor(fcmp[ogt](base, 1.0), fcmp[ogt](y, 0.0)), 0.0, inf): type_of(x)
    let size =
        select(or(fcmp[oeq](base, 1.0), fcmp[oeq](y, 1.0)), base, select(is_limit, limit, llvm.pow[afn](base, y)))
    let is_odd = and(is_whole(y), not(is_whole(fmul(y, 0.5))))
    let is_complex = and(and(fcmp[olt](x, 0.0), fcmp[one](base, inf)), not(is_whole(y)))
    let real = select(or(is_complex, fcmp[uno](x, y)), not_a_number(x), select(is_odd, llvm.copysign(size, x), size))
    => select(or(fcmp[oeq](y, 0.0), fcmp[oeq](x, 1.0)), 1.0, real)
}

/// Vulkan's `Atan2` is undefined for two zeros, and may divide two infinities. Only their signs matter.
rule expand_angle for spirv trusted "the prover has no meaning for the intrinsic; tested by the sweep" {
    root @ llvm.atan2(y: half | y: float, x)
    if !(root is llvm.atan2[afn](..))
    let are_infinite = and(is_infinite(x), is_infinite(y))
    let up = select(are_infinite, 1.0, llvm.fabs(y))
    let across = select(or(are_infinite, fcmp[oeq](y, 0.0)), llvm.copysign(1.0, x), x)
    => select(fcmp[uno](x, y), not_a_number(x), llvm.copysign(llvm.atan2[afn](up, across), y))
}

/// Vulkan leaves a function undefined outside its domain, where LLVM gives a NaN.
rule guard_domain for spirv trusted "the prover has no meaning for the intrinsic; tested by the sweep" {
    root @ llvm.{op: sqrt, log, log2, log10, asin, acos, atan, tanh}(x)
    if !(root is llvm.{sqrt, log, log2, log10, asin, acos, atan, tanh}[afn](_))
    if width(x) < 64 || root is llvm.sqrt(_)
    let plain = op[afn](x)
    let inside =
        if root is llvm.{log, log2, log10}(_) then select(fcmp[oeq](x, 0.0), -inf, plain)
        else if root is llvm.tanh(_) then select(fcmp[ogt](llvm.fabs(x), 10.0), llvm.copysign(1.0, x), plain)
        else plain
    let is_inside =
        if root is llvm.{asin, acos}(_) then fcmp[ole](llvm.fabs(x), 1.0)
        else if root is llvm.{atan, tanh}(_) then fcmp[oeq](x, x)
        else fcmp[oge](x, 0.0)
    => select(is_inside, inside, not_a_number(x))
}

/// Vulkan's hyperbolic functions may overflow in `Exp` before they halve it.
rule expand_hyperbolic for spirv trusted "the prover has no meaning for the intrinsic; tested by the sweep" {
    root @ llvm.{op: sinh, cosh}(x: half | x: float)
    if !(root is llvm.{sinh, cosh}[afn](_))
    let factor = llvm.exp(fmul(llvm.fabs(x), 0.5))
    let size = fmul(fmul(factor, 0.5), factor)
    let large = if root is llvm.sinh(_) then llvm.copysign(size, x) else size
    => if width(x) == 16 then fptrunc(op[afn](fpext(x): float))
        else select(fcmp[ogt](llvm.fabs(x), 9.0), large, op[afn](x))
}

/// Vulkan has logarithms of base 2. That of a `half` is scaled as a `float`, so that it is rounded only once.
rule expand_decimal_logarithm for spirv trusted "the prover has no meaning for the intrinsic; tested by the sweep" {
    root @ llvm.log10[afn](x: half | x: float)
    => if width(x) == 16 then fptrunc(llvm.log10[all from root](fpext(x): float))
        else fmul[all from root](llvm.log2[all from root](x), 0.30102999566398120)
}

/// Vulkan has powers of 2.
rule expand_decimal_power for spirv trusted "the prover has no meaning for the intrinsic; tested by the sweep" {
    root @ llvm.exp10(x: half | x: float)
    => llvm.exp2[all from root](fmul[all from root](x, 3.3219280948873623))
}

/// Vulkan has the sine and the cosine apart.
rule expand_sine_and_cosine for spirv trusted "the prover has no meaning for the intrinsic; tested by the sweep" {
    extractvalue(llvm.sincos(x), const member)
    => if member == 0 then llvm.sin(x) else llvm.cos(x)
}
