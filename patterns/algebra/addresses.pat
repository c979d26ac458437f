// Address arithmetic. These rules are for AMDGPU alone: SPIR-V needs each GEP to spell a whole path, zeros included.

use std.prelude
use std.algebra.common

/// A pointer that is all offset: flat, global, LDS, constant or private. A buffer pointer also holds a descriptor.
pattern plain() = _: ptr(0) | _: ptr(1) | _: ptr(3) | _: ptr(4) | _: ptr(5)

/// A step of no elements stays where it is. One into LDS is kept: it is what marks a loop for unrolling.
rule step_by_zero for amdgpu {
    getelementptr(p, 0)
    if !(p is _: ptr(3))
    => p
}

/// A step forward and the same step back return to the start.
rule step_and_back for amdgpu {
    getelementptr[T](getelementptr[T](p, i), neg(i))
    if width(i) == width(p)
    => p
}

/// The distance from a pointer to a byte offset from it is the offset.
rule distance_to_offset for amdgpu {
    sub(ptrtoint(getelementptr[i8](p, i: T)), ptrtoint(p)): T
    if p is plain() && width(i) == width(p)
    => i
}

/// Two byte offsets from one pointer meet just when the offsets are equal.
rule equal_offsets for amdgpu {
    equality(test, getelementptr[i8](p, i: T), getelementptr[i8](p, j: T))
    if p is plain() && width(i) <= width(p)
    => icmp[test](i, j)
}
