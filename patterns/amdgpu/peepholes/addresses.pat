// Brings a global address to the form that an access takes for free: a scalar base and an unsigned 32-bit offset.
// Accesses have that form from generation 9 on. Before it, a narrow offset only costs a move.

use std.amdgpu.registers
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
    if scalar(u) && scalar(p) && !scalar(d)
    => getelementptr[A](getelementptr[B](p, u), d)
}

/// A uniform addend of a 64-bit index becomes a step of its own, on the scalar unit. It saves up to 4. Generation 9 on.
rule step_uniform_addend for amdgpu {
    getelementptr[T](p @ global_pointer(), sum @ (add(d: int(64), u) | or[disjoint](d: int(64), u)))
    if !(u is const _) && one_use(sum) && generation() >= 9
    if scalar(u) && scalar(p) && !scalar(d) && max_unsigned(d) * size_of(T) < 1 << 32
    => getelementptr[T](getelementptr[T](p, u), d)
}

// The bounds of a step's offset, and its low 32 bits. A step reads its index as signed.
def lowest(T, i) = min_signed(i) * size_of(T)
def highest(T, i) = max_signed(i) * size_of(T)
def offset_word(T, i) = if size_of(T) == 1 then resize(i, i32) else mul(resize(i, i32), size_of(T))

/// LLVM makes such an addend the access's immediate offset, but not from under a narrowed sum.
pattern sum(a, b) = add(a, b) | or[disjoint](a, b)
pattern widened_or_scaled(a) = {zext, sext}(a) | {shl, ashr, mul}(a, const _)
def has_constant_addend(i) = has_constant_within(i, 4)
def has_constant_within(i, k) =
    i is sum(_, const _) || k > 0 && i is (widened_or_scaled(a) | sum(a, _)) && has_constant_within(a, k - 1)

/// An offset that is proven to fit 32 bits is computed in 32 bits. It saves 2, and a register. Generation 9 on.
rule narrow_offset for amdgpu {
    whole @ step(T, p @ global_pointer(), i)
    if !(i is const _) && size_of(T) > 1 && generation() >= 9
    // LLVM narrows a word by itself, if the scale is a shift.
    if !(is_power_of_two(size_of(T)) && (width(i) == 32 || i is {zext, sext}(_: int(32) | _: int(16) | _: int(8))))
    if !has_constant_addend(i)
    if lowest(T, i) >= 0 && highest(T, i) < 1 << 32 && scalar(p) && !scalar(i)
    => getelementptr[i8, inbounds from whole](p, zext(offset_word(T, i)): i64)
}

/// The same for an offset in bytes. Its last operation is narrowed too, or LLVM would widen it again. It saves 2.
rule narrow_byte_offset for amdgpu {
    whole @ getelementptr[i8](p @ global_pointer(), offset @ {op: add, mul}(a: int(64), b))
    if one_use(offset) && !has_constant_addend(offset) && generation() >= 9
    if max_unsigned(offset) < 1 << 32 && scalar(p) && !scalar(offset)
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
    if scalar(p) && !scalar(i)
    => access with { at: from_below(p, offset_word(T, i), lowest(T, i)) }
}

/// Two small steps, such as a row and a column of a table, are one offset of 32 bits. It saves 1 to 3. Generation 9 on.
rule merge_small_steps for amdgpu {
    getelementptr[B](inner @ getelementptr[A](p @ global_pointer(), i: int(64)), j: int(64))
    if !(i is const _) && !(j is const _) && one_use(inner) && generation() >= 9
    let least = lowest(A, i) + lowest(B, j)
    // An index that is widened for another use too costs nothing here.
    if one_use(i) || one_use(j)
    if least_immediate <= least && highest(A, i) + highest(B, j) < 1 << 31
    if scalar(p) && !scalar(i) && !scalar(j)
    => from_below(p, add(offset_word(A, i), offset_word(B, j)), least)
}

// The rest needs the promise `buffers-under-4gib`, which docs/amdgpu.md explains.

/// How many steps may lie between a uniform pointer and an access, and how many operations are narrowed in an index.
param steps_to_narrow = 6

/// The low 32 bits of an index, computed in 32 bits.
def low_word(i, k) =
    if width(i) <= 32 then (if width(i) == 32 then i else sext(i): i32)
    else if i is sext(a: int(32)) then a
    else if i is zext(a: int(32)) then a
    else if k == 0 || scalar(i) then trunc(i): i32
    else if i is {op: add, sub, mul, and, or, xor}(a, b) then op(low_word(a, k - 1), low_word(b, k - 1))
    else if i is ashr(shl(a, 32), 32) then low_word(a, k - 1)
    else if i is shl(a, const c) && unsigned(c) < 32 then shl(low_word(a, k - 1), unsigned(c))
    else trunc(i): i32

/// `p`, less the constant steps at its end, and then the bytes of those steps.
def stem(p, k) = if k > 0 && p is step(_, q, const _) then stem(q, k - 1) else p
def tail(p, k) = if k > 0 && p is step(T, q, const c) then tail(q, k - 1) + signed(c) * size_of(T) else 0

/// Whether at most `k` steps lead to `p` from a uniform pointer. None may have a constant that could be an immediate,
/// and no pointer on the way another use, which would keep it in 64 bits.
def is_plain_path(p, k) =
    k > 0
    && p is step(_, q, i)
    && !(i is const _)
    && !has_constant_addend(i)
    && (scalar(q) || one_use(q) && is_plain_path(q, k - 1))

/// About how many vector instructions an index needs only because it has 64 bits, and the same for a whole path.
def wide_cost(i, k) =
    if k == 0 || scalar(i) then 0
    // LLVM reaches this from the address of `near`, in one addition.
    else if i is sext(add(near, u)) && scalar(u) && !one_use(near) then 0
    else if width(i) <= 32 || i is sext(a) && (one_use(i) || one_use(a)) then 1
    else if !one_use(i) then 0
    else if i is mul(a, b) then 3 + wide_cost(a, k - 1) + wide_cost(b, k - 1)
    else if i is {add, sub, shl, ashr}(a, b) then 1 + wide_cost(a, k - 1) + wide_cost(b, k - 1)
    else 0
def wide_cost_of_path(p) =
    if !scalar(p) && p is step(_, q, i) then wide_cost(i, steps_to_narrow) + wide_cost_of_path(q) else 0

/// The low 32 bits of the offset of `p` in its object.
def offset_in_buffer(p) =
    if !scalar(p) && p is step(T, q, i) then add(offset_in_buffer(q), mul(low_word(i, steps_to_narrow), size_of(T)))
    else if p is address(_, offset) then trunc(offset): i32
    else poison

def has_word_offset(p) = p is step(T, q, i) && scalar(q) && lowest(T, i) >= 0 && highest(T, i) < 1 << 32

/// An access through a kernel's argument takes that argument as its scalar base, and all the rest as an offset of
/// 32 bits. It saves 1 to 5. Generation 9 on, but for gfx1250, whose offsets are signed.
rule offset_from_buffer for amdgpu
    trusted "it rests on a promise about a kernel's arguments; tested by `narrow_offsets_reach_the_same_byte`"
{
    access @ access_at(at @ global_pointer())
    if assumed("buffers-under-4gib") && generation() >= 9 && !feature("gfx1250-insts") && !scalar(at)
    let buffer = underlying_object(at)
    if buffer is argument() && in_kernel() && !needs_stack() && has_room_for(8)
    // The last constant steps stay the immediate offset, so the pointer before them must be in the buffer too.
    let p = stem(at, steps_to_narrow)
    if (p == at || stays_inbounds(p)) && only_addresses(at)
    if is_plain_path(p, steps_to_narrow) && !has_word_offset(p)
    // In a loop, LLVM makes an induction variable of each such offset, which costs 2.
    if wide_cost_of_path(p) > (if in_loop() then 2 else 0)
    let start = getelementptr[i8](buffer, zext(offset_in_buffer(p)): i64)
    => access with { at: if p == at then start else getelementptr[i8](start, tail(at, steps_to_narrow): i64) }
}
