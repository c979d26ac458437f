// Brings a global address to the form that an access takes for free: a scalar base and an unsigned 32-bit offset.
// Accesses have that form from generation 9 on. Before it, a narrow offset only costs a move.

use std.prelude

/// One step of `i` elements of type `T`, in either spelling.
pattern step(T, p, i) = getelementptr[T](p, i) | getelementptr[array(_, T)](p, 0, i)
pattern global_pointer() = _: ptr(1) | _: ptr(4)

/// Of two steps from a uniform pointer the uniform one comes first, on the scalar unit. It saves 1 to 3.
/// The pointer between them may then lie outside the object, so `inbounds` is dropped. Every generation.
rule step_uniform_first for amdgpu {
    outer @ step(B, inner @ step(A, p @ (global_pointer() | _: ptr(0)), d: int(_)), u: int(_))
    // A constant step is free already: it goes into the access's immediate offset.
    if !(u is const _) && one_use(inner)
    if uniform(u) && uniform(p) && divergent(d)
    => getelementptr[A, nuw from outer & inner](getelementptr[B, nuw from outer & inner](p, u), d)
}

/// A uniform addend of a 64-bit index becomes a step of its own, on the scalar unit. It saves 1 to 3. Generation 9 on.
rule step_uniform_addend for amdgpu {
    step(T, p @ global_pointer(), sum @ (add(d: int(64), u) | or[disjoint](d: int(64), u)))
    if !(u is const _) && one_use(sum) && generation() >= 9
    if uniform(u) && uniform(p) && divergent(d) && max_unsigned(d) * size_of(T) < 1 << 32
    => getelementptr[T](getelementptr[T](p, u), d)
}

def lowest(T, i) = min_signed(i) * size_of(T)
def highest(T, i) = max_signed(i) * size_of(T)

/// The low 32 bits of an index, which a step reads as signed.
def low_word(i) =
    if i is {zext, sext}(word: int(32)) then word else if width(i) < 32 then sext(i): i32 else resize(i, i32)

/// The low 32 bits of the offset of a step. A scale that is written out is narrowed too, or LLVM would widen it again.
def offset_word(T, i) =
    if size_of(T) > 1 then mul(low_word(i), size_of(T))
    else if i is {op: add, mul}(a: i64, b) then op(low_word(a), low_word(b))
    else low_word(i)

/// Whether LLVM would not narrow it by itself, as it does an extended word whose scale is a shift.
def needs_narrowing(T, i) =
    if size_of(T) == 1 then i is {add, mul}(_: i64, _) && one_use(i)
    else size_of(T) > 1 && !(is_power_of_two(size_of(T)) && (width(i) <= 32 || i is {zext, sext}(_)))

/// An offset that is proven to fit 32 bits is computed in 32 bits. It saves 1 or 2, and a register. Generation 9 on.
rule narrow_offset for amdgpu {
    whole @ step(T, p @ global_pointer(), i: int(_))
    if !(i is const _) && needs_narrowing(T, i) && generation() >= 9
    if lowest(T, i) >= 0 && highest(T, i) < 1 << 32
    if uniform(p) && divergent(i)
    => getelementptr[i8, all from whole](p, zext(offset_word(T, i)): i64)
}

/// `p` plus an offset of 32 bits that is at least `least`. The offset is raised to be unsigned, and `p` lowered.
def from_below(p, offset, least) =
    if least >= 0 then getelementptr[i8](p, zext(offset): i64)
    else getelementptr[i8](getelementptr[i8](p, zext(add(offset, -least)): i64), least: i64)

/// The lowest offset that each of those generations holds as an immediate.
def least_immediate() = -2048

/// A small index that may be negative is raised to be unsigned, and the access's immediate offset makes up for it.
/// It saves 1 to 3. Generation 9 on, but for gfx1250, whose offsets are signed.
rule narrow_signed_offset for amdgpu {
    access @ (load(at @ step(T, p @ global_pointer(), i: int(_)))
        | store(_, at @ step(T, p @ global_pointer(), i: int(_))))
    if !(i is const _) && one_use(at) && generation() >= 9 && !feature("gfx1250-insts")
    if least_immediate() <= lowest(T, i) && lowest(T, i) < 0 && highest(T, i) < 1 << 31
    if uniform(p) && divergent(i)
    => access with { at: from_below(p, offset_word(T, i), lowest(T, i)) }
}

/// Two small steps, such as a row and a column of a table, are one offset of 32 bits. It saves 1 to 3. Generation 9 on.
rule merge_small_steps for amdgpu {
    step(B, inner @ step(A, p @ global_pointer(), i: int(_)), j: int(_))
    if !(i is const _) && !(j is const _) && one_use(inner) && generation() >= 9
    let least = lowest(A, i) + lowest(B, j)
    if least_immediate() <= least && highest(A, i) + highest(B, j) < 1 << 31
    if uniform(p) && divergent(i) && divergent(j)
    => from_below(p, add(offset_word(A, i), offset_word(B, j)), least)
}
