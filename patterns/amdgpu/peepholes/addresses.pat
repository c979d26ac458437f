// Brings a global address to the form that an access takes for free: a scalar base and an unsigned 32-bit offset.
// Accesses have that form from generation 9 on. Before it, a narrow offset only costs a move.

use std.prelude

pattern index() = _: int(64) | _: int(32)
pattern global_pointer() = _: ptr(1) | _: ptr(4)
/// One step of `i` elements of type `T`, in either spelling.
pattern step(T, p, i) = getelementptr[T](p, i @ index()) | getelementptr[array(_, T)](p, 0: int(64), i @ index())

/// Of two steps from a uniform pointer the uniform one comes first, on the scalar unit. It saves 1 to 3.
/// The pointer between them may then lie outside the object, so `inbounds` is dropped. Every generation.
rule step_uniform_first for amdgpu {
    step(B, inner @ step(A, p @ (global_pointer() | _: ptr(0)), d), u)
    // A constant step is free already: it goes into the access's immediate offset.
    if !(u is const _) && one_use(inner)
    if uniform(u) && uniform(p) && divergent(d)
    => getelementptr[A](getelementptr[B](p, u), d)
}

/// A uniform addend of a 64-bit index becomes a step of its own, on the scalar unit. It saves up to 4. Generation 9 on.
rule step_uniform_addend for amdgpu {
    getelementptr[T](p @ global_pointer(), sum @ (add(d: int(64), u) | or[disjoint](d: int(64), u)))
    if !(u is const _) && one_use(sum) && generation() >= 9
    if uniform(u) && uniform(p) && divergent(d) && max_unsigned(d) * size_of(T) < 1 << 32
    => getelementptr[T](getelementptr[T](p, u), d)
}

// The bounds of a step's offset, and its low 32 bits. A step reads its index as signed.
def lowest(T, i) = min_signed(i) * size_of(T)
def highest(T, i) = max_signed(i) * size_of(T)
def offset_word(T, i) = if size_of(T) == 1 then resize(i, i32) else mul(resize(i, i32), size_of(T))

/// An offset that is proven to fit 32 bits is computed in 32 bits. It saves 2, and a register. Generation 9 on.
rule narrow_offset for amdgpu {
    whole @ step(T, p @ global_pointer(), i)
    if !(i is const _) && size_of(T) > 1 && generation() >= 9
    // LLVM narrows a word by itself, if the scale is a shift.
    if !(is_power_of_two(size_of(T)) && (width(i) == 32 || i is {zext, sext}(_: int(32) | _: int(16) | _: int(8))))
    if lowest(T, i) >= 0 && highest(T, i) < 1 << 32 && uniform(p) && divergent(i)
    => getelementptr[i8, inbounds from whole](p, zext(offset_word(T, i)): i64)
}

/// The same for an offset in bytes. Its last operation is narrowed too, or LLVM would widen it again. It saves 2.
rule narrow_byte_offset for amdgpu {
    whole @ getelementptr[i8](p @ global_pointer(), offset @ {op: add, mul}(a: int(64), b))
    if one_use(offset) && generation() >= 9
    if max_unsigned(offset) < 1 << 32 && uniform(p) && divergent(offset)
    => whole with { offset: zext(op(trunc(a): i32, trunc(b): i32)): i64 }
}

/// The lowest offset that an access holds as an immediate on each of those generations.
param least_immediate = -2048

/// `p` plus an offset of 32 bits that is at least `least`. The offset is raised to be unsigned, and `p` lowered.
def from_below(p, offset, least) =
    if least >= 0 then getelementptr[i8](p, zext(offset): i64)
    else getelementptr[i8](getelementptr[i8](p, zext(add(offset, -least)): i64), least: i64)

pattern access_at(at) = load(at) | store(_, at)

/// A small index that may be negative is raised to be unsigned, and the access's immediate offset makes up for it.
/// It saves 1 to 3. Generation 9 on, but for gfx1250, whose offsets are signed.
rule narrow_signed_offset for amdgpu {
    access @ access_at(at @ getelementptr[T](p: ptr(1), i: int(64)))
    if !(i is const _) && one_use(at) && generation() >= 9 && !feature("gfx1250-insts")
    if least_immediate <= lowest(T, i) && lowest(T, i) < 0 && highest(T, i) < 1 << 31
    if uniform(p) && divergent(i)
    => access with { at: from_below(p, offset_word(T, i), lowest(T, i)) }
}

/// Two small steps, such as a row and a column of a table, are one offset of 32 bits. It saves 1 to 3. Generation 9 on.
rule merge_small_steps for amdgpu {
    getelementptr[B](inner @ getelementptr[A](p @ global_pointer(), i: int(64)), j: int(64))
    if !(i is const _) && !(j is const _) && one_use(inner) && generation() >= 9
    let least = lowest(A, i) + lowest(B, j)
    if least_immediate <= least && highest(A, i) + highest(B, j) < 1 << 31
    if uniform(p) && divergent(i) && divergent(j)
    => from_below(p, add(offset_word(A, i), offset_word(B, j)), least)
}
