// Floating-point operations that LLVM expands further than it needs to.

/// These are no signalling NaN. A minimum of two values that may be needs an instruction to quiet each.
pattern bound() = const _ | {sitofp, uitofp}(_: i32)

/// A comparison with a bound and a select are a minimum or a maximum, if only a conversion to an integer uses them: it
/// gives 0 for either zero and poison for any NaN. It saves 1. Every generation.
rule convert_minimum for amdgpu {
    {convert: fptosi, fptoui}(choice @ select(test @ fcmp[p](a, b), a: float, b)): i32
    if one_use(choice) && one_use(test) && (b is bound() || a is bound())
    let is_less = p == olt || p == ole || p == ult || p == ule
    if is_less || p == ogt || p == oge || p == ugt || p == uge
    => convert(if is_less then llvm.minimumnum(a, b) else llvm.maximumnum(a, b))
}

/// The greatest float below one half, in the type of `x`.
def almost_half(x) = bitcast(sub(bitcast(0.5: type_of(x)): as_integers(x), 1)): type_of(x)
def as_integers(x) = if x is _: vector(N, _) then vector(N, int(width(x))) else int(width(x))

/// Rounding half away from zero is adding the float just below one half, and truncating. It saves 3.
rule round_by_truncation for amdgpu {
    llvm.round(x: (float | double))
    => llvm.trunc(fadd(x, llvm.copysign(almost_half(x), x)))
}

/// Whether `!fpmath` lets a division be as far off as OpenCL does. LLVM then takes 5 to 8 instructions, to multiply by
/// a reciprocal with the exponents set aside. The rules below multiply by it directly.
def may_be_inexact(quotient) = allowed_ulps(quotient) >= 2

/// Whether a `float` and its reciprocal are both normal.
def has_normal_reciprocal(c) = c is const _ && exponent_bits(c) >= 1 && exponent_bits(c) <= 252
def exponent_bits(c) = (unsigned(bitcast(c): as_integers(c)) >> 23) % 256

def all_have_normal_reciprocals(c, count) =
    count == 0
    || count <= 16 && has_normal_reciprocal(extractelement(c, count - 1)) && all_have_normal_reciprocals(c, count - 1)

/// An inexact division by a constant is a multiplication, off by 1.5 units in the last place at most. It saves 4.
rule divide_by_constant for amdgpu
    trusted "the result may differ within the error that `!fpmath` allows; tested by `floats_stay_within_their_error`"
{
    quotient @ fdiv(x: float, c)
    if may_be_inexact(quotient)
    if has_normal_reciprocal(c) || c is _: vector(N, _) && all_have_normal_reciprocals(c, N)
    => fmul[all from quotient](x, fdiv(1.0, c))
}

/// The same for a `float3`, whose fourth lane is poison. It saves 12.
rule divide_three_by_constants for amdgpu
    trusted "the result may differ within the error that `!fpmath` allows; tested by `floats_stay_within_their_error`"
{
    quotient @ fdiv(x: float, [const a, const b, const c, poison])
    if has_normal_reciprocal(a) && has_normal_reciprocal(b) && has_normal_reciprocal(c) && may_be_inexact(quotient)
    => fmul[all from quotient](x, [fdiv(1.0, a), fdiv(1.0, b), fdiv(1.0, c), poison])
}

def reciprocals(y, count) =
    if count == 0 then poison: type_of(y)
    else insertelement(reciprocals(y, count - 1), llvm.amdgcn.rcp(extractelement(y, count - 1)), count - 1)

/// LLVM does well by itself with these flags, and for the reciprocal of a root.
def is_expanded_in_full(quotient) =
    may_be_inexact(quotient)
    && lanes(quotient) <= 16
    && !(quotient is (fdiv[afn](_, _) | fdiv[arcp](_, _) | fdiv(1.0 | -1.0, llvm.sqrt(_))))

def is_constant(x) = (if x is _: vector(_, _) then extractelement(x, 0) else x) is const _

/// Whether the reciprocal of `y` neither overflows nor is subnormal, unless `y` is 0 or infinite. The bounds are 2^-126
/// and 2^126.
def is_moderate(y) =
    y is (llvm.sqrt(_) | {sitofp, uitofp}(_: (i8 | i16 | i32 | i64)))
    || fcmp[oge](min_magnitude(y), 1.1754943508222875e-38) && fcmp[ole](max_magnitude(y), 8.507059173023462e37)

/// An inexact division by a square root, a converted integer or a value of known range need not set the exponents
/// aside. It saves 6.
rule divide_by_moderate for amdgpu
    trusted "the result may differ within the error that `!fpmath` allows; tested by `float_division_is_near`"
{
    quotient @ fdiv(x: float, y)
    if is_expanded_in_full(quotient) && !is_constant(y) && is_moderate(y)
    => fmul(x, if y is _: vector(N, _) then reciprocals(y, N) else llvm.amdgcn.rcp(y))
}

/// `x / y`, with the exponent of `y` taken from both, so that the reciprocal lies between 1 and 2.
def scaled_quotient(x, y) =
    fmul(llvm.ldexp(x, sub(0, llvm.amdgcn.frexp.exp(y): i32)), llvm.amdgcn.rcp(llvm.amdgcn.frexp.mant(y)))

def scaled_quotients(x, y, count) =
    if count == 0 then poison: type_of(y)
    else
        insertelement(
            scaled_quotients(x, y, count - 1),
            scaled_quotient(extractelement(x, count - 1), extractelement(y, count - 1)),
            count - 1,
        )

/// An inexact division need set aside only its divisor's exponent. The bits are those of LLVM's expansion, which sets
/// aside both, unless the quotient is below 2^-125. It saves 2, or 3 with a divisor that is shared. Generation 7 on.
rule divide_by_mantissa for amdgpu
    trusted "the result may differ within the error that `!fpmath` allows; tested by `float_division_is_near`"
{
    quotient @ fdiv(x: float, y)
    if !is_constant(x) && !is_constant(y) && is_expanded_in_full(quotient)
    // The scaled dividend can be subnormal where the quotient is not.
    if keeps_subnormals(x) && generation() >= 7
    => if y is _: vector(N, _) then scaled_quotients(x, y, N) else scaled_quotient(x, y)
}
