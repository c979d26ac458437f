// HLSL's functions, at the types and on the operands for which LLVM's code generator gets them wrong.

use std.prelude
use std.spirv.common

/// The bit that is found first in the words `first` and `second`, which begin at the bits `start` and `32 - start`.
/// Finding none gives -1, which an `or` leaves as it is.
def either_bit(first, second, start) = select(icmp[eq](first, -1), or(second, 32 - start), or(first, start))

/// Vulkan finds bits in only 32-bit integers.
rule find_low_bit for spirv trusted "the prover has no meaning for the intrinsic; tested by the sweep" {
    llvm.spv.firstbitlow(x)
    if width(x) != 32 && width(x) <= 64
    => if width(x) < 32 then llvm.spv.firstbitlow(zext(x): i32)
        else either_bit(llvm.spv.firstbitlow(trunc(x): i32), llvm.spv.firstbitlow(high_word(x)), 0)
}

/// As `find_low_bit`. The highest bit of a negative number is its highest zero.
rule find_high_bit for spirv trusted "the prover has no meaning for the intrinsic; tested by the sweep" {
    root @ llvm.spv.{firstbituhigh, firstbitshigh}(given)
    if width(given) != 32 && width(given) <= 64
    let x = if root is llvm.spv.firstbitshigh(_) then xor(given, ashr(given, width(given) - 1)) else given
    => if width(x) < 32 then llvm.spv.firstbituhigh(zext(x): i32)
        else either_bit(llvm.spv.firstbituhigh(high_word(x)), llvm.spv.firstbituhigh(trunc(x): i32), 32)
}

/// Vulkan's clamps are undefined if the bounds cross, and its `FClamp` for a NaN.
rule expand_clamp for spirv trusted "the prover has no meaning for the intrinsic; tested by the sweep" {
    root @ llvm.spv.{uclamp, sclamp, nclamp}(x, low, high)
    => if root is llvm.spv.uclamp(..) then llvm.umin(llvm.umax(x, low), high)
        else if root is llvm.spv.sclamp(..) then llvm.smin(llvm.smax(x, low), high)
        else llvm.minnum[all from root](llvm.maxnum[all from root](x, low), high)
}

/// A NaN saturates to zero.
rule expand_saturate for spirv trusted "the prover has no meaning for the intrinsic; tested by the sweep" {
    root @ llvm.spv.saturate(x)
    if !(root is llvm.spv.saturate[nnan](_))
    => llvm.minnum(llvm.maxnum(x, 0.0), 1.0)
}

/// Vulkan converts no angles that are doubles.
rule convert_double_angle for spirv trusted "the prover has no meaning for the intrinsic; tested by the sweep" {
    root @ llvm.spv.{degrees, radians}(x: double)
    => fmul[all from root](x, if root is llvm.spv.degrees(_) then 57.295779513082321 else 0.017453292519943296)
}

/// `all` and `any` are reductions of the lanes that are not zero. LLVM's code generator would count a NaN as zero.
rule expand_all_or_any for spirv trusted "the prover has no meaning for the intrinsic; tested by the sweep" {
    root @ llvm.spv.{all, any}(x)
    let is_float = x is (_: half | _: float | _: double)
    if is_float || is_odd_vector(x)
    let truth = if is_float then fcmp[une](x, 0.0) else icmp[ne](x, 0)
    => if !(type_of(x) is vector(_, _)) then truth
        else if root is llvm.spv.all(_) then llvm.vector.reduce.and(truth)
        else llvm.vector.reduce.or(truth)
}

/// The sum of the lanes' products.
def dot(root, a, b) = llvm.vector.reduce.fadd[all from root](-0.0, fmul[all from root](a, b))
def length(root, x) = llvm.sqrt[all from root](dot(root, x, x))
/// `x` in each lane of a `T`.
def spread(x, T) = shufflevector(insertelement(poison: T, x, 0), poison, 0: vector(lanes(T), i32))

/// The geometry of a vector that Vulkan lacks is worked out from its lanes.
rule expand_long_geometry for spirv trusted "the prover has no meaning for the intrinsic; tested by the sweep" {
    root @ (llvm.spv.{fdot, sdot, udot, distance}(a, _) | llvm.spv.{length, normalize}(a))
    if is_odd_vector(a)
    => if root is llvm.spv.fdot(_, b) then dot(root, a, b)
        else if root is llvm.spv.{sdot, udot}(_, b) then llvm.vector.reduce.add(mul(a, b))
        else if root is llvm.spv.distance(_, b) then length(root, fsub[all from root](a, b))
        else if root is llvm.spv.length(_) then length(root, a)
        else fdiv[all from root](a, spread(length(root, a), type_of(a)))
}

/// Vulkan's coordinates have 32 bits, and LLVM's code generator reads their dimension as a constant.
rule read_coordinate for spirv trusted "the prover has no meaning for the intrinsic; tested by `coordinates.ll`" {
    llvm.spv.{read: thread.id, thread.id.in.group, group.id, num.workgroups}(dimension): T
    if width(T) != 32 || !(dimension is const _)
    let later = select(icmp[eq](dimension, 1), read(1): i32, read(2): i32)
    => resize(if dimension is const _ then read(dimension): i32 else select(icmp[eq](dimension, 0), read(0), later), T)
}
