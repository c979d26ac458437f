// Makes the pointer of every access one `OpAccessChain`: a path through its variable's declared type.
//
// `address` forgets how a pointer was written. Casts, nested and flattened GEPs, selects and loops all become one
// byte offset, and `type_path` finds the way back down to it.

use std.prelude
use std.spirv.common

/// An access to a member of the type accessed goes through the chain that names it.
rule structure_access for spirv
    trusted "the chain has the same address; its cases are too many to prove in time; tested by `constant-byte-offset.ll`"
{
    root @ access(p @ address(base, offset), T)
    if !is_access_chain(p, T)
    => root with { p: access_chain(base, type_path(base, offset, T)) }
}

/// An access's alignment says what the analyses cannot: that the low bits of its offset are zero.
rule align_offset for spirv
    trusted "a misaligned access is undefined, and a variable is aligned to its type; tested by `wrapping-offset.ll`"
{
    root @ access(p @ address(base, offset), T)
    let useful = max(4, size_of(element_type(declared_type(base))))
    let unit =
        alignment_after(alignment_after(min(alignment(root), useful), store_size(T)), size_of(declared_type(base)))
    if !multiple_of(offset, unit) && unsigned(known_one(offset)) % unit == 0
    if !(p is select(..)) && !is_access_chain(p, T)
    => root with { p: getelementptr[inbounds, array(unit, i8)](base, ashr(offset, log2(unit))) }
}

/// A struct's members cannot be indexed at run time. An offset that may lie in several becomes a `select` among them,
/// on which the back end branches.
rule choose_member for spirv
    trusted "the chosen pointer has the same address; its cases are too many to prove in time; tested by `subscript-overflow.ll`"
{
    root @ (access(p, _) | llvm.{memcpy, memcpy.inline, memmove}(p, ..) | llvm.{memset, memset.inline}(p, ..))
    if !(p is select(..)) && p is address(base, offset) && members_at(base, offset) > 1
    if !(root is access(_, T) && is_access_chain(p, T))
    => root with { p: member_choice(base, offset) }
}

/// A variable or a buffer, whose address is the compiler's to choose. It is taken to be far from both ends of memory,
/// and from all others.
def is_placed_here(base) = size_of(declared_type(base)) > 0

/// Two pointers into one variable compare as their offsets do.
rule compare_offsets for spirv
    trusted "no shader can see an address, so any is as good; the prover tries them all; tested by `pointer-loop.ll`"
{
    icmp[p](address(base, a), address(base, b))
    if is_placed_here(base)
    => if p == ult then icmp[slt](a, b)
        else if p == ule then icmp[sle](a, b)
        else if p == ugt then icmp[sgt](a, b)
        else if p == uge then icmp[sge](a, b)
        else icmp[p](a, b)
}

/// Two pointers into one variable differ as their offsets do.
rule subtract_offsets for spirv
    trusted "no shader can see an address, so any is as good; the prover tries them all; tested by `loop-over-choice.ll`"
{
    sub({ptrtoint, ptrtoaddr}(address(base, a)), {ptrtoint, ptrtoaddr}(address(base, b))): T
    if is_placed_here(base)
    => if width(T) > width(a) then sext(sub(a, b)) else resize(sub(a, b), T)
}

/// A comparison of a choice between variables is a choice between comparisons.
rule compare_choice for spirv {
    icmp[p](choice @ select(c, a: ptr(_), b), other)
    if !(choice is address(_, _))
    => select(c, icmp[p](a, other), icmp[p](b, other))
}

/// Pointers into different variables differ, and none is null. Two buffers may be the same memory.
rule compare_variables for spirv
    trusted "no shader can see an address, so any is as good; the prover tries them all; tested by `swapped-buffers.ll`"
{
    icmp[p](address(a, _), other)
    if is_placed_here(a) && (p == eq || p == ne)
    if other is null || other is address(b @ (global() | alloca(_)), _) && !(a == b)
    => p == ne
}
