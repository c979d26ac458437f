// Operations across the lanes of a vector, and those on vectors that Vulkan lacks which LLVM does not take apart.

use std.spirv.common

/// The recursion below takes a call for each lane.
def is_short(x) = lanes(x) <= 128

/// What a reduction makes of two lanes.
def combine(root, a, b) =
    if root is llvm.vector.reduce.add(_) then add(a, b)
    else if root is llvm.vector.reduce.mul(_) then mul(a, b)
    else if root is llvm.vector.reduce.and(_) then and(a, b)
    else if root is llvm.vector.reduce.or(_) then or(a, b)
    else if root is llvm.vector.reduce.xor(_) then xor(a, b)
    else if root is llvm.vector.reduce.umin(_) then llvm.umin(a, b)
    else if root is llvm.vector.reduce.umax(_) then llvm.umax(a, b)
    else if root is llvm.vector.reduce.smin(_) then llvm.smin(a, b)
    else llvm.smax(a, b)
def combine_floats(root, a, b) =
    if root is llvm.vector.reduce.fadd(..) then fadd[all from root](a, b)
    else if root is llvm.vector.reduce.fmul(..) then fmul[all from root](a, b)
    else if root is llvm.vector.reduce.fmin(_) then llvm.minnum[all from root](a, b)
    else if root is llvm.vector.reduce.fmax(_) then llvm.maxnum[all from root](a, b)
    else if root is llvm.vector.reduce.fminimum(_) then llvm.minimum[all from root](a, b)
    else llvm.maximum[all from root](a, b)

/// `first`, combined with each lane of `x` from `k` on.
def reduced(root, first, x, k) =
    if k == lanes(x) then first else reduced(root, combine(root, first, extractelement(x, k)), x, k + 1)
def reduced_floats(root, first, x, k) =
    if k == lanes(x) then first else reduced_floats(root, combine_floats(root, first, extractelement(x, k)), x, k + 1)

/// A reduction takes the lanes in turn.
rule expand_reduction for spirv {
    root @ llvm.vector.reduce.{add, mul, and, or, xor, umin, umax, smin, smax}(x)
    if is_short(x)
    => reduced(root, extractelement(x, 0), x, 1)
}

/// As `expand_reduction`. A sum or a product has a first operand of its own.
rule expand_float_reduction for spirv trusted "the prover has no meaning for the intrinsic; tested by the sweep" {
    root @ (llvm.vector.reduce.{fadd, fmul}(_, x) | llvm.vector.reduce.{fmin, fmax, fminimum, fmaximum}(x))
    if is_short(x)
    => if root is llvm.vector.reduce.{fadd, fmul}(first, _) then reduced_floats(root, first, x, 0)
        else reduced_floats(root, extractelement(x, 0), x, 1)
}

/// Lane `k` of an operation, as a scalar one.
def lane_of(root, k) =
    if root is llvm.vector.reverse(x) then extractelement(x, lanes(x) - 1 - k)
    else if root is llvm.spv.step(a, b) then llvm.spv.step(extractelement(a, k), extractelement(b, k))
    else if root is llvm.spv.{blend: lerp, smoothstep}(a, b, c) then
        blend(extractelement(a, k), extractelement(b, k), extractelement(c, k))
    else if root is llvm.spv.{test: sign, isnan, isinf, firstbitlow, firstbituhigh, firstbitshigh}(x) then
        test(extractelement(x, k))
    else if root is llvm.spv.{map: frac, saturate, rsqrt, degrees, radians}(x) then
        map[all from root](extractelement(x, k))
    else poison

/// The first `count` lanes of an operation.
def by_lanes(root, count) =
    if count == 0 then poison: type_of(root)
    else insertelement(by_lanes(root, count - 1), lane_of(root, count - 1), count - 1)

/// HLSL's functions are applied to each lane of a long vector, or of a matrix.
rule split_lanes for spirv trusted "the prover has no meaning for the intrinsic; tested by the sweep" {
    root @ (llvm.vector.reverse(_)
        | llvm.spv.{sign, isnan, isinf, firstbitlow, firstbituhigh, firstbitshigh}(_)
        | llvm.spv.{frac, saturate, rsqrt, degrees, radians}(_)
        | llvm.spv.step(_, _)
        | llvm.spv.{lerp, smoothstep}(_, _, _))
    if is_short(root) && (is_odd_vector(root) || root is llvm.vector.reverse(_))
    => by_lanes(root, lanes(root))
}
