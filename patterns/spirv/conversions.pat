// An access must have the type of the member that it reaches. These rules take the accesses that `chains` left,
// and convert the value: one that fits in a scalar is cut out of it, and a wider one is split until its pieces fit.

use std.prelude
use std.spirv.common

/// An access that is not legal yet, and whose first byte lies in one certain member or in none.
def is_misfit(p, base, offset, T) = members(T) == 0 && !is_access_chain(p, T) && members_at(base, offset) <= 1

/// Whether the bytes of a `T` at `offset` lie in one scalar.
def fits(base, offset, T) =
    members_at(base, offset) == 1
    && max_unsigned(offset_in_scalar(base, offset)) + store_size(T) <= store_size(scalar_at(base, offset))

/// The pointer to the scalar that holds the byte at `offset`, and the bits below that byte in it.
def scalar_chain(base, offset) = access_chain(base, scalar_path(base, offset))
def bits_below(base, offset) = resize(shl(offset_in_scalar(base, offset), 3), bits(scalar_at(base, offset)))

/// A scalar or a vector as the integer that is stored for it, and back. An `i1` is stored as a byte.
def stored(x) = resize(bitcast(x): int(width(x) * lanes(x)), bits(x))
def loaded(x, T) = bitcast(resize(x, int(width(T) * lanes(T)))): T

/// An access that begins outside its variable is undefined, so it is in code that never runs.
rule access_outside for spirv
    trusted "the access is undefined; its cases are too many to prove in time; tested by `no-bytes.ll`"
{
    root @ (load(p @ address(base, offset)): T | store(_: T, p @ address(base, offset)))
    if members(T) == 0 && members_at(base, offset) == 0
    => if root is load(_) then loaded(0: bits(T), T) else erase
}

/// A load from within one scalar loads the scalar, and shifts the rest away.
rule load_from_scalar for spirv
    trusted "the same bytes are read; its cases are too many to prove in time; tested by `narrow-access.ll`"
{
    load(p @ address(base, offset)): T
    if is_misfit(p, base, offset, T) && fits(base, offset, T)
    let S = scalar_at(base, offset)
    let whole = load[align(size_of(S))](scalar_chain(base, offset)): S
    => if is_solid(S) && is_solid(T) && store_size(S) == store_size(T) then bitcast(whole)
        else loaded(lshr(stored(freeze(whole)), bits_below(base, offset)), T)
}

/// A store to the whole of a scalar of another type converts the value.
rule store_to_scalar for spirv
    trusted "the same bytes are written; its cases are too many to prove in time; tested by `buffer-layouts.ll`"
{
    store(x: T, p @ address(base, offset))
    if is_misfit(p, base, offset, T) && fits(base, offset, T)
    let S = scalar_at(base, offset)
    if store_size(S) == store_size(T)
    let value = if is_solid(S) && is_solid(T) then bitcast(x): S else loaded(stored(x), S)
    => store[align(size_of(S))](value, scalar_chain(base, offset))
}

/// A store to part of a scalar reads the rest of it and writes that back, which only a private variable allows.
rule store_into_scalar for spirv trusted "no other invocation sees the variable; tested by `narrow-access.ll`" {
    store(x: T, p @ address(base, offset))
    if is_private(base) && is_misfit(p, base, offset, T) && fits(base, offset, T)
    let S = scalar_at(base, offset)
    let chain = scalar_chain(base, offset)
    let by = bits_below(base, offset)
    let kept = and(stored(freeze(load[align(size_of(S))](chain): S)), not(shl(low_bits(8 * store_size(T)), by)))
    => store[align(size_of(S))](loaded(or(kept, shl(zext(stored(freeze(x))), by)), S), chain)
}

/// The bytes in the narrowest scalar of a type, or of its members `first` up to `end`.
def narrowest(T) =
    if T is array(_, E) then narrowest(E)
    else if members(T) > 0 then narrowest_of(T, 0, members(T))
    else size_of(element_type(T))
def narrowest_of(T, first, end) =
    if end - first == 1 then narrowest(member_type(T, first))
    else min(narrowest_of(T, first, (first + end) / 2), narrowest_of(T, (first + end) / 2, end))

/// In shared memory the back end declares the scalar in pieces. It makes none narrower than a word unless the
/// variable has such scalars already, since they need a device feature.
rule refuse_racy_store for spirv {
    store(_: T, p @ address(base, offset))
    if !is_private(base) && is_misfit(p, base, offset, T) && fits(base, offset, T)
    if store_size(T) < min(4, narrowest(declared_type(base)))
    => error("this may store to part of a scalar in shared memory, which would race with stores to the rest of it")
}

/// The vector of the scalar at `offset` that has as many bytes as `T`.
def regrouped(base, offset, T) = vector(store_size(T) / size_of(scalar_at(base, offset)), scalar_at(base, offset))
def can_regroup(base, offset, T) =
    members_at(base, offset) == 1
    && offset_in_scalar(base, offset) is 0
    && is_solid(T)
    && is_solid(scalar_at(base, offset))
    && store_size(T) % size_of(scalar_at(base, offset)) == 0
    && lanes(T) > 1
    && width(T) <= width(scalar_at(base, offset))
    && !(element_type(T) == scalar_at(base, offset))

def read_lanes(T, p, a, k) =
    if k == 0 then poison: T
    else insertelement(read_lanes(T, p, a, k - 1), read(element_type(T), p, a, (k - 1) * width(T) / 8), k - 1)
def write_lanes(x, p, a, k) =
    if k == 1 then write(extractelement(x, 0), p, a, 0)
    else (write_lanes(x, p, a, k - 1); write(extractelement(x, k - 1), p, a, (k - 1) * width(x) / 8))

/// The bytes in the first of two pieces: a power of two.
def first_piece(T) = 1 << log2(store_size(T) - 1)

/// A load across scalars is split: a vector into lanes as wide as the scalars, and anything else in two.
rule split_load for spirv
    trusted "the same bytes are read; its cases are too many to prove in time; tested by `odd-widths.ll`"
{
    root @ load(p @ address(base, offset)): T
    if is_misfit(p, base, offset, T) && !fits(base, offset, T) && !(T is ptr(_))
    let a = alignment(root)
    => if can_regroup(base, offset, T) then bitcast(read(regrouped(base, offset, T), p, a, 0))
        else if T is vector(N, E) && is_solid(E) then read_lanes(T, p, a, N)
        else read_halves(T, p, a, first_piece(T))
}

def read_halves(T, p, a, k) =
    loaded(
        or(zext(read(int(8 * k), p, a, 0)): bits(T), shl(zext(read(int(8 * (store_size(T) - k)), p, a, k)), 8 * k)), T
    )

/// A store across scalars is split as a load is.
rule split_store for spirv
    trusted "the same bytes are written; its cases are too many to prove in time; tested by `odd-widths.ll`"
{
    root @ store(x: T, p @ address(base, offset))
    if is_misfit(p, base, offset, T) && !fits(base, offset, T) && !(T is ptr(_))
    let a = alignment(root)
    => if can_regroup(base, offset, T) then write(bitcast(x): regrouped(base, offset, T), p, a, 0)
        else if T is vector(N, E) && is_solid(E) then write_lanes(x, p, a, N)
        else write_halves(stored(x), p, a, first_piece(T))
}

def write_halves(x, p, a, k) =
    (write(resize(x, int(8 * k)), p, a, 0); write(resize(lshr(x, 8 * k), int(width(x) - 8 * k)), p, a, k))
