// Logical SPIR-V cannot copy bytes, and LLVM's code generator cannot load or store a struct or an array.
// These rules take such accesses apart. The back end has already made a loop of each long or variable copy.

use std.prelude
use std.spirv.common

/// The alignment of member `k` of a `T` at `p`, whose own is `a`, and the pointer to it.
def member_alignment(T, p, a, k) =
    if getelementptr[T](null: type_of(p), 0, k) is address(_, const offset) then alignment_after(a, unsigned(offset))
    else 1
def member(T, p, k) = getelementptr[inbounds, T](p, 0, k)

/// `into`, with members `first` up to `end` read from `p`. Halving the range keeps the recursion shallow.
def read_members(into, p, a, first, end) =
    if end - first == 1 then insertvalue(into, read_member(type_of(into), p, a, first), first)
    else read_members(read_members(into, p, a, first, (first + end) / 2), p, a, (first + end) / 2, end)
def read_member(T, p, a, k) = load[align(member_alignment(T, p, a, k))](member(T, p, k)): member_type(T, k)

def write_members(x, p, a, first, end) =
    if end - first == 1 then write_member(extractvalue(x, first), type_of(x), p, a, first)
    else (write_members(x, p, a, first, (first + end) / 2); write_members(x, p, a, (first + end) / 2, end))
def write_member(x, T, p, a, k) = store[align(member_alignment(T, p, a, k))](x, member(T, p, k))

/// A struct or an array is loaded member by member.
rule load_members for spirv {
    whole @ load(p): T
    if members(T) > 0
    => read_members(poison: T, p, alignment(whole), 0, members(T))
}

/// A struct or an array is stored member by member.
rule store_members for spirv {
    whole @ store(x, p)
    if members(x) > 0
    => write_members(x, p, alignment(whole), 0, members(x))
}

/// An empty struct or array has no bytes to access.
rule access_nothing for spirv {
    whole @ (load(_): T | store(_: T, _))
    if members(T) == 0 && size_of(T) == 0
    => if whole is load(_) then poison else erase
}

/// The type in which to write the next of `n` bytes at `offset`: the variable's own scalar where one begins,
/// so that no store covers part of one, and otherwise as wide an integer as the alignment allows.
def piece(base, offset, n) =
    if members_at(base, offset) == 1
        && offset_in_scalar(base, offset) is 0
        && is_solid(scalar_at(base, offset))
        && store_size(scalar_at(base, offset)) <= n then scalar_at(base, offset)
    else if n >= 4 && multiple_of(offset, 4) then i32
    else if n >= 2 && multiple_of(offset, 2) then i16
    else i8

/// The `T` that has `byte` in each of its bytes.
def splat(byte, T) = bitcast(mul(resize(byte, bits(T)), low_bits(8 * store_size(T)) / 255)): T

/// Writes bytes `k` up to `n` after `p`, from `source`: a pointer to copy from, or a byte to repeat.
def fill(p, base, offset, source, k, n) =
    fill_from(piece(base, add[nsw](offset, k), n - k), p, base, offset, source, k, n)
def fill_from(T, p, base, offset, source, k, n) =
    if k + store_size(T) == n then fill_one(T, p, source, k)
    else (fill_one(T, p, source, k); fill(p, base, offset, source, k + store_size(T), n))
def fill_one(T, p, source, k) =
    write(if type_of(source) == i8 then splat(source, T) else read(T, source, 1, k), p, 1, k)

/// A copy or a fill of up to 256 bytes writes each scalar of its destination. All reads come before any write,
/// so the two ends may overlap.
rule copy_scalars for spirv
    trusted "the same bytes are written; its cases are too many to prove in time; tested by `overlapping-move.ll`"
{
    llvm.{memcpy, memcpy.inline, memmove}(p @ address(base, offset), source, const n, false)
    if unsigned(n) <= 256 && members_at(base, offset) <= 1
    => if n == 0 then erase else fill(p, base, offset, source, 0, unsigned(n))
}

/// As `copy_scalars`, with one byte for a source.
rule set_scalars for spirv
    trusted "the same bytes are written; its cases are too many to prove in time; tested by `memset-array.ll`"
{
    llvm.{memset, memset.inline}(p @ address(base, offset), byte, const n, false)
    if unsigned(n) <= 256 && members_at(base, offset) <= 1
    => if n == 0 then erase else fill(p, base, offset, byte, 0, unsigned(n))
}
