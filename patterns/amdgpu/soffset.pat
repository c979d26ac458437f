// Moves the uniform addends of a raw buffer access from `voffset` into `soffset`, a scalar register.
//
// There are three readings of the hardware's bounds check, and these rules hold under each:
//   1. only voffset is checked;  2. voffset + soffset is checked, without wrapping;  3. that sum wraps at 32 bits.
// docs/amdgpu.md gives each promise, with a kernel that would break it.

use std.prelude

pattern plain_access(T, rsrc, voffset, soffset, aux) =
    llvm.amdgcn.{raw, raw.ptr}.{buffer.load, atomic.buffer.load}(rsrc, voffset, soffset, aux): T
    | llvm.amdgcn.{raw, raw.ptr}.buffer.store(_: T, rsrc, voffset, soffset, aux)
    | llvm.amdgcn.{raw, raw.ptr}.buffer.atomic.{swap, add, sub, smin, umin, smax, umax, and, or, xor, inc, dec,
        fadd, fmin, fmax, cond.sub.u32, sub.clamp.u32}(_: T, rsrc, voffset, soffset, aux)
    | llvm.amdgcn.{raw, raw.ptr}.buffer.atomic.cmpswap(_: T, _, rsrc, voffset, soffset, aux)

pattern format_access(T, rsrc, voffset, soffset, aux) =
    llvm.amdgcn.{raw, raw.ptr}.buffer.load.format(rsrc, voffset, soffset, aux): T
    | llvm.amdgcn.{raw, raw.ptr}.buffer.store.format(_: T, rsrc, voffset, soffset, aux)
    | llvm.amdgcn.{raw, raw.ptr}.tbuffer.load(rsrc, voffset, soffset, _, aux): T
    | llvm.amdgcn.{raw, raw.ptr}.tbuffer.store(_: T, rsrc, voffset, soffset, _, aux)

pattern raw_access(T, rsrc, voffset, soffset, aux) =
    plain_access(T, rsrc, voffset, soffset, aux) | format_access(T, rsrc, voffset, soffset, aux)

pattern descriptor(stride, records, flags) = llvm.amdgcn.make.buffer.rsrc(_, stride, records, flags)
pattern sum(a, b) = add(a, b) | or[disjoint](a, b)

/// A format access touches what its format says, whatever its IR type: 16 bytes at most.
def bytes_touched(access, T) = if access is format_access(_, _, _, _, _) then max(16, store_size(T)) else store_size(T)

/// Stated positively: "not swizzled" would be true of a descriptor that nobody can see.
def is_linear(rsrc) =
    rsrc is descriptor(0, _, flags) && masked_zero(flags, 1 << 23) && (generation() < 10 || masked_one(flags, 3 << 28))

def is_checked_whole() = assumed("soffset-is-bounds-checked")

/// Whether an address is the plain sum of the offsets. A promise covers an opaque descriptor, never a swizzled one.
def is_unswizzled(rsrc, aux) =
    generation() >= 9
    && masked_zero(aux, if generation() >= 12 then 64 else 8)
    && (is_linear(rsrc) || (assumed("buffer-in-bounds") || is_checked_whole()) && !(rsrc is descriptor(_, _, _)))

/// Whether the first `end` bytes are in the buffer. Most CPUs keep only 32 bits of the count of records.
def is_in_bounds(rsrc, end) =
    rsrc is descriptor(_, records, _) && end <= min_unsigned(records) && max_unsigned(records) < 1 << 32

def plus(soffset, u) = if soffset is 0 then u else add[nuw](soffset, u)

/// `voffset = uniform + divergent` becomes `voffset = divergent, soffset += uniform`.
/// It saves a vector instruction, and a register where accesses then share their `voffset`.
rule sink_uniform_addend for amdgpu {
    access @ raw_access(T, rsrc, voffset @ sum(u, d), soffset, const aux)
    // A constant addend is free already: it goes into the instruction's immediate offset.
    if uniform(u) && uniform(soffset) && divergent(d) && !(u is const _)
    if voffset is (add[nuw](_, _) | or(_, _)) || never_wraps(u, d)
    if never_wraps(soffset, u)
    if is_unswizzled(rsrc, aux)
    let end = max_unsigned(voffset) + max_unsigned(soffset) + bytes_touched(access, T)
    if assumed("buffer-in-bounds") || is_checked_whole() || is_in_bounds(rsrc, end)
    => access with { voffset: d, soffset: plus(soffset, u) }
}
