// Moves the uniform addends of a raw buffer access from `voffset` into `soffset`, a scalar register.
//
// There are three readings of the hardware's bounds check, and these rules hold under each:
//   1. only voffset is checked;  2. voffset + soffset is checked, without wrapping;  3. that sum wraps at 32 bits.
// docs/amdgpu.md gives each promise, with a kernel that would break it.

use std.prelude

pattern plain_access(T, rsrc, voffset, soffset, aux) =
    llvm.amdgcn.{raw, raw.ptr}.buffer.load(rsrc, voffset, soffset, aux): T
    | llvm.amdgcn.{raw, raw.ptr}.buffer.store(_: T, rsrc, voffset, soffset, aux)

pattern atomic_access(T, rsrc, voffset, soffset, aux) =
    llvm.amdgcn.{raw, raw.ptr}.atomic.buffer.load(rsrc, voffset, soffset, aux): T
    | llvm.amdgcn.{raw, raw.ptr}.buffer.atomic.{swap, add, sub, smin, umin, smax, umax, and, or, xor, inc, dec, fadd,
        fmin, fmax, cond.sub.u32, sub.clamp.u32}(_: T, rsrc, voffset, soffset, aux)
    | llvm.amdgcn.{raw, raw.ptr}.buffer.atomic.cmpswap(_: T, _, rsrc, voffset, soffset, aux)

pattern format_access(T, rsrc, voffset, soffset, aux) =
    llvm.amdgcn.{raw, raw.ptr}.buffer.load.format(rsrc, voffset, soffset, aux): T
    | llvm.amdgcn.{raw, raw.ptr}.buffer.store.format(_: T, rsrc, voffset, soffset, aux)
    | llvm.amdgcn.{raw, raw.ptr}.tbuffer.load(rsrc, voffset, soffset, _, aux): T
    | llvm.amdgcn.{raw, raw.ptr}.tbuffer.store(_: T, rsrc, voffset, soffset, _, aux)

pattern raw_access(T, rsrc, voffset, soffset, aux) =
    plain_access(T, rsrc, voffset, soffset, aux)
    | atomic_access(T, rsrc, voffset, soffset, aux)
    | format_access(T, rsrc, voffset, soffset, aux)

pattern descriptor(stride, records, flags) = llvm.amdgcn.make.buffer.rsrc(_, stride, records, flags)
pattern sum(a, b) = add(a, b) | or[disjoint](a, b)

/// A format access touches what its format says, whatever its IR type: 16 bytes at most.
def bytes_touched(access, T) = if access is format_access(_, _, _, _, _) then max(16, store_size(T)) else store_size(T)

/// An atomic goes wrong if one of its offsets is unaligned, even where their sum is aligned.
def keeps_alignment(access, T, u) = !(access is atomic_access(_, _, _, _, _)) || multiple_of(u, size_of(T))

/// Stated positively: "not swizzled" would be true of a descriptor that nobody can see.
/// That of gfx1250 has four bits of flags, and a count of more than 45 bits would run into its stride.
def is_linear(rsrc) =
    rsrc is descriptor(0, records, flags)
    && if feature("45-bit-num-records-buffer-resource") then masked_zero(flags, 15) && max_unsigned(records) < 1 << 45
        else masked_zero(flags, 1 << 23) && (generation() < 10 || masked_one(flags, 3 << 28))

def is_checked_whole() = assumed("soffset-is-bounds-checked")

/// Whether an address is the plain sum of the offsets. A promise covers an opaque descriptor, never a swizzled one.
def is_unswizzled(rsrc, aux) =
    generation() >= 9
    && masked_zero(aux, if generation() >= 12 then 64 else 8)
    && (is_linear(rsrc) || (assumed("buffer-in-bounds") || is_checked_whole()) && !(rsrc is descriptor(_, _, _)))

/// Whether the first `end` bytes are in the buffer. Most CPUs keep only 32 bits of the count of records.
def is_in_bounds(rsrc, end) =
    rsrc is descriptor(_, records, _) && end <= min_unsigned(records) && max_unsigned(records) < 1 << 32

/// Whether the bounds check cannot tell `offset` from `soffset`.
def is_checked_alike(access, T, rsrc, offset, soffset) =
    let end = max_unsigned(offset) + max_unsigned(soffset) + bytes_touched(access, T) in
    assumed("buffer-in-bounds") || is_checked_whole() || is_in_bounds(rsrc, end)

def is_exact_sum(x, a, b) = x is (add[nuw](_, _) | or(_, _)) || never_wraps(a, b)
def plus(soffset, u) = if soffset is 0 then u else add[nuw](soffset, u)

/// `voffset = uniform + divergent` becomes `voffset = divergent, soffset += uniform`.
/// It saves a vector instruction, and a register where accesses then share their `voffset`.
rule sink_uniform_addend for amdgpu {
    access @ raw_access(T, rsrc, voffset @ sum(u, d), soffset, const aux)
    // A constant addend is free already: it goes into the instruction's immediate offset.
    if scalar(u) && scalar(soffset) && !scalar(d) && !(u is const _)
    // A sum that has another use is computed in any case.
    if only_addresses(voffset)
    if is_exact_sum(voffset, u, d)
    if never_wraps(soffset, u)
    if is_unswizzled(rsrc, aux)
    if keeps_alignment(access, T, u)
    if is_checked_alike(access, T, rsrc, voffset, soffset)
    => access with { voffset: d, soffset: plus(soffset, u) }
}

// The rest splits an addend out of a deeper expression, one addend at a time.

/// Triton turns a lane off by giving it an offset past the end of the buffer.
pattern masked(offset, idle) = select(_, offset, const idle) | select(_, const idle, offset)

/// How many operations may lie between an offset and the addend.
param reach = 4

/// Whether a term, times `scale`, may be what `buffer-offsets-non-negative` promises. A negative constant is not.
def may_be_small(x, scale) =
    min_unsigned(x) * scale < 1 << 31 && !(x is add(_, const c) && unsigned(c) * scale >= 1 << 31)

/// Triton makes a work-item's number from its wave's first, in one instruction that a mask needs anyway.
pattern wave_start() = and(llvm.amdgcn.readfirstlane(llvm.amdgcn.workitem.id.x()), const _)
def moves(x) = scalar(x) && !(x is (const _ | wave_start()))

/// Whether an operand on the way to the addend goes, so that what is built again only takes its place.
def is_saved(x) = moves(x) || one_use(x) || x is sum(a, _) && scalar(a)

/// `x` as an addend that moves, from at most `k` sums and scalings down, and the rest. Then whether no operation on
/// the way wraps, and whether each term on the way may be small once `scale` multiplies it.
def split(x, k, scale) =
    if moves(x) then (x, 0, true, may_be_small(x, scale))
    else if k > 0 && x is {op: shl, mul}(a, const c) && is_saved(a) then
        let factor = if x is shl(_, _) then 1 << min(unsigned(c), 32) else unsigned(c) in
        let (u, rest, is_exact, is_small) = split(a, k - 1, scale * factor) in
        (op(u, c), op(rest, c), is_exact && (x is op[nuw](_, _) || max_unsigned(a) * factor < 1 << 32), is_small)
    else if k > 0 && x is sum(a, b) && is_saved(a) && split(a, k - 1, scale) is (u, rest, is_exact, is_small) then
        (
            u,
            if moves(a) then b else add(rest, b),
            is_exact && is_exact_sum(x, a, b),
            is_small && may_be_small(b, scale)
        )
    else fail

def is_promised_small(soffset) = assumed("buffer-offsets-non-negative") && may_be_small(soffset, 1)

/// As `sink_uniform_addend`, for an addend under sums, shifts and constant factors, or one that only a promise bounds.
rule sink_nested_addend for amdgpu
    trusted "its defs look deeper into an offset than the prover follows; tested by `every_lane_reaches_the_same_bytes`"
{
    access @ raw_access(T, rsrc, voffset, soffset, const aux)
    if !scalar(voffset) && scalar(soffset) && only_addresses(voffset) && is_unswizzled(rsrc, aux)
    let (u, rest, is_exact, is_small) = split(voffset, reach, 1)
    if keeps_alignment(access, T, u)
    if is_exact && never_wraps(soffset, u) || is_small && is_promised_small(soffset)
    if is_checked_alike(access, T, rsrc, voffset, soffset)
    => access with { voffset: rest, soffset: plus(soffset, u) }
}

/// As `sink_nested_addend`, under a mask. The idle lanes keep their offset, and must stay out of bounds once
/// `soffset` is added to it: so it is past the buffer's end, and leaves room below 2^32 for the promised 2^31.
rule sink_masked_addend for amdgpu
    trusted "its defs look deeper into an offset than the prover follows; tested by `every_lane_reaches_the_same_bytes`"
{
    access @ raw_access(T, rsrc, voffset @ masked(offset, idle), soffset, const aux)
    if !scalar(offset) && scalar(soffset) && only_addresses(voffset)
    if is_promised_small(soffset) && is_unswizzled(rsrc, aux)
    let (u, rest, _, is_small) = split(offset, reach, 1)
    if is_small && keeps_alignment(access, T, u)
    if rsrc is descriptor(_, records, _) && max_unsigned(records) <= unsigned(idle) && unsigned(idle) <= 1 << 31
    if is_checked_alike(access, T, rsrc, offset, soffset)
    if voffset is select(mask, first, _)
    => access with {
        voffset: if first == offset then select(mask, rest, idle) else select(mask, idle, rest),
        soffset: plus(soffset, u),
    }
}

// A constant addend is free as the access's immediate offset, but LLVM cannot take it from under a mask.

/// Every generation from 9 on holds an immediate offset below this.
param immediates = 4096

/// `x` as a rest and a constant addend from at most `k` sums and shifts down, which is shifted as `x` shifts it.
def split_constant(x, k) =
    if x is sum(a, const c) then (a, unsigned(c))
    else if k > 0 && x is shl(a, const c) && split_constant(a, k - 1) is (rest, n) then
        (shl(rest, c), n << min(unsigned(c), 32))
    else if k > 0 && x is sum(a, b) && split_constant(a, k - 1) is (rest, n) then (add(rest, b), n)
    else fail

def has_negative_constant(x) = split_constant(x, reach) is (_, n) && n >= 1 << 31

/// Adds a small constant after the mask, so that the accesses of a tile share what is under it. It saves 1 or 2 for each.
/// The rest must not be negative, since a machine may check it before it adds the immediate offset.
rule unmask_constant_addend for amdgpu
    trusted "its defs look deeper into an offset than the prover follows; tested by `every_lane_reaches_the_same_bytes`"
{
    access @ plain_access(T, rsrc, voffset @ select(mask, offset, const idle), soffset, const aux)
    if !scalar(offset) && is_unswizzled(rsrc, aux)
    if rsrc is descriptor(_, records, _) && max_unsigned(records) <= unsigned(idle) && unsigned(idle) <= 1 << 31
    let (rest, bytes) = split_constant(offset, reach)
    if 0 < bytes && bytes < immediates
    if max_unsigned(rest) + bytes < 1 << 32 && max_unsigned(soffset) + bytes + store_size(T) <= 1 << 31
        || is_promised_small(soffset) && may_be_small(rest, 1) && !has_negative_constant(rest)
    => access with { voffset: add[nuw](select(mask, rest, idle), bytes) }
}
