// Valid operations for which the lavapipe of Mesa 22.3 gives wrong values.

/// It takes a product with zero to be zero, whatever the shader has declared.
rule multiply_by_zero for spirv {
    root @ fmul(x, 0.0)
    if !(root is fmul[nnan, nsz](_, _))
    => fneg(fmul(x, -0.0))
}

/// Likewise a quotient of zero.
rule divide_float_zero for spirv {
    root @ fdiv(0.0, x)
    if !(root is fdiv[nnan, nsz](_, _))
    => fneg(fdiv(-0.0, x))
}

/// It takes a sum with zero to be the other operand, even a negative zero.
rule add_zero for spirv {
    root @ (fadd(x, 0.0) | fsub(x, -0.0) | fsub(0.0, x))
    if !(root is {fadd, fsub}[nsz](_, _))
    => select(fcmp[oeq](x, 0.0), 0.0, if root is fsub(0.0, _) then fneg(x) else x)
}

/// It takes any double above 2²⁴ to be whole, and loses the sign of a zero. From 2⁵² on a double has no fraction, so a
/// sum with that rounds.
rule round_double_by_sum for spirv trusted "the solvers do not finish sums of doubles; tested by the sweep" {
    root @ llvm.{floor, ceil, trunc, roundeven, rint, nearbyint}(x: double)
    let size = llvm.fabs(x)
    let nearest = fsub(fadd(size, 4503599627370496.0), 4503599627370496.0)
    let below = select(fcmp[ogt](nearest, size), fsub(nearest, 1.0), nearest)
    let above = select(fcmp[olt](nearest, size), fadd(nearest, 1.0), nearest)
    let if_positive = if root is llvm.{floor, trunc}(_) then below else if root is llvm.ceil(_) then above else nearest
    let if_negative = if root is llvm.{ceil, trunc}(_) then below else if root is llvm.floor(_) then above else nearest
    let whole = select(fcmp[olt](x, 0.0), fneg(if_negative), if_positive)
    => select(and(fcmp[one](x, 0.0), fcmp[olt](size, 4503599627370496.0)), whole, x)
}

/// It goes from a double to a half by way of a float, and so rounds twice. A float that is cut short, and made odd if
/// that lost anything, rounds as the double does.
rule narrow_double_to_half for spirv {
    root @ fptrunc(x: double): half
    let near = fptrunc(x): float
    let back = fpext(near): double
    let towards_zero = sub(bitcast(near): i32, zext(fcmp[ogt](llvm.fabs(back), llvm.fabs(x))))
    if !(root is fptrunc[afn](_))
    => fptrunc(select(fcmp[one](back, x), bitcast(or(towards_zero, 1)), near))
}
