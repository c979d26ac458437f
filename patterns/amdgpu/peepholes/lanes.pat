// Replaces `ds.bpermute`, a round trip through the LDS unit, where the lane that it reads is predictable.
//
// A lane reads lane `address / 4`, modulo the wave's size, and gets 0 if that lane is inactive. From generation 10 on,
// a wave of 64 may permute each half by itself. The rules on the lane's number hold either way, as their lanes stay
// in their own half.

use std.prelude

/// A permute from one uniform lane is a `readlane`, which gives a scalar. It saves the LDS round trip and a register.
/// `readlane` does not give 0 for an inactive lane, so every lane must be active. Wave64 only up to generation 9.
rule bpermute_to_readlane for amdgpu {
    llvm.amdgcn.ds.bpermute(byte, x)
    if wave_size() == 32 || generation() < 10
    if all_lanes_active() && scalar(byte)
    let lane = if byte is shl(index, 2) then index else lshr(byte, 2)
    => llvm.amdgcn.readlane(x, if max_unsigned(lane) < wave_size() then lane else and(lane, wave_size() - 1))
}

pattern arithmetic(a, b) = {add, sub, mul, and, or, xor, shl, lshr, ashr, udiv, urem, sdiv, srem}(a, b)
pattern lanes_below(a) = llvm.amdgcn.mbcnt.{lo, hi}(-1, a)

/// What is left of `budget` after 1 for each node of `e`. Below 0, `e` is too large, or is not known in each lane.
def spend(e, budget) =
    if budget < 0 || !(e is _: int(_)) then -1
    else if e is const _ then budget - 1
    else if e is lanes_below(a) then spend(a, budget - 1)
    else if e is (arithmetic(a, b) | icmp[_](a, b)) then spend(b, spend(a, budget - 1))
    else if e is select(c, a, b) then spend(c, spend(b, spend(a, budget - 1)))
    else -1

def follows_lane_number(e) = spend(e, 48) >= 0

/// The constant that `e` is in one lane.
def in_lane(e, lane) =
    if e is llvm.amdgcn.mbcnt.lo(_, a) then add(in_lane(a, lane), min(lane, 32))
    else if e is llvm.amdgcn.mbcnt.hi(_, a) then add(in_lane(a, lane), max(lane - 32, 0))
    else if e is {op: add, sub, mul, and, or, xor, shl, lshr, ashr, udiv, urem, sdiv, srem}(a, b) then
        op(in_lane(a, lane), in_lane(b, lane))
    else if e is select(icmp[p](l, r), a, b) then
        if icmp[p](in_lane(l, lane), in_lane(r, lane)) then in_lane(a, lane) else in_lane(b, lane)
    else e

/// The lane that `lane` reads.
def source(byte, lane) = unsigned(in_lane(byte, lane)) / 4 % wave_size()

def bits(n) = n: i32

// The controls of DPP. Those below 0x100 hold four 2-bit lanes, a permutation of each group of four.
def row_rotate() = 0x120
def row_mirror() = 0x140
def half_row_mirror() = 0x141
def row_share() = 0x150
def row_xor() = 0x160

def row_start(lane) = lane - lane % 16

/// The lane that `lane` reads under a DPP control.
def dpp_source(control, lane) =
    if control < 0x100 then lane - lane % 4 + (control >> 2 * (lane % 4)) % 4
    else if control < row_mirror() then row_start(lane) + (lane + 16 - control % 16) % 16
    else if control == row_mirror() then row_start(lane) + 15 - lane % 16
    else if control == half_row_mirror() then lane + 7 - 2 * (lane % 8)
    else if control < row_xor() then row_start(lane) + control % 16
    else unsigned(xor(bits(lane), control % 16))

/// Whether the first `count` lanes read what they would under a DPP control.
def acts_as_dpp(byte, control, count) =
    count == 0 || source(byte, count - 1) == dpp_source(control, count - 1) && acts_as_dpp(byte, control, count - 1)

/// The control that does what the address does; -1 if there is none. What lane 0 reads, `first`, picks each candidate.
def dpp_control(byte, first) =
    if first >= 16 then -1
    else if acts_as_dpp(byte, quad_control(byte), wave_size()) then quad_control(byte)
    else if first > 0 && acts_as_dpp(byte, row_rotate() + 16 - first, wave_size()) then row_rotate() + 16 - first
    else if acts_as_dpp(byte, row_mirror(), wave_size()) then row_mirror()
    else if acts_as_dpp(byte, half_row_mirror(), wave_size()) then half_row_mirror()
    else if generation() < 10 then -1
    else if acts_as_dpp(byte, row_share() + first, wave_size()) then row_share() + first
    else if acts_as_dpp(byte, row_xor() + first, wave_size()) then row_xor() + first
    else -1

def quad_control(byte) =
    source(byte, 0) % 4 + source(byte, 1) % 4 * 4 + source(byte, 2) % 4 * 16 + source(byte, 3) % 4 * 64

def as_dpp(x, control) = llvm.amdgcn.update.dpp(poison, x, control, 15, 15, true)

/// A permute within each row of 16, such as from `lane ^ 1`, is a DPP move. That saves the LDS round trip, and is paid
/// for by the instructions that make the address, so no other permute may share those. Generation 8 on.
rule bpermute_to_dpp for amdgpu
    trusted "it evaluates addresses of any shape, which are too many to try; tested by `permutes_name_the_right_lanes`"
{
    llvm.amdgcn.ds.bpermute(byte, x)
    if feature("dpp") && one_use(byte) && follows_lane_number(byte)
    let control = dpp_control(byte, source(byte, 0))
    if control >= 0
    => as_dpp(x, control)
}

pattern permute(how, x) = llvm.amdgcn.ds.bpermute(how, x) | llvm.amdgcn.ds.swizzle(x, how)

def lane_number() = llvm.amdgcn.mbcnt.hi(-1, llvm.amdgcn.mbcnt.lo(-1, 0))
/// The address that a swizzle below 2^15 stands for. It holds five bits each for `and`, `or` and `xor`, from the lowest up.
def swizzled(masks) =
    shl(xor(or(and(lane_number(), or(and(masks, 31), 32)), and(lshr(masks, 5), 31)), lshr(masks, 10)), 2)

/// Such a move is free where it folds into its one user, as in a reduction. It saves the LDS round trip. Generation 8 on.
rule permute_into_user for amdgpu
    trusted "it evaluates addresses of any shape, which are too many to try; tested by `permutes_name_the_right_lanes`"
{
    user @ {add, and, or, xor, fadd, fmul}(moved @ (p @ permute(how, x) | bitcast(p @ permute(how, x)): float), other)
    if feature("dpp") && lanes(moved) == 1 && one_use(moved) && one_use(p) && !scalar(other)
    let is_swizzle = p is llvm.amdgcn.ds.swizzle(_, _)
    if !is_swizzle || max_unsigned(how) < 1 << 15
    let byte = if is_swizzle then swizzled(how) else how
    if follows_lane_number(byte)
    let control = dpp_control(byte, source(byte, 0))
    if control >= 0
    => user with { moved: bitcast(as_dpp(x, control)): type_of(moved) }
}

/// Whether each of the first `count` lanes reads lane `(lane & keep) ^ flip`.
def acts_as_masks(byte, keep, flip, count) =
    count == 0
    || source(byte, count - 1) == unsigned(xor(and(keep, count - 1), flip))
        && acts_as_masks(byte, keep, flip, count - 1)

/// A permute that sets, clears or flips the low five bits of the lane, such as from `lane ^ 16`, is a `ds.swizzle`.
/// It saves the instructions that make the address, 3 or more, and their register. Generation 8 on.
rule bpermute_to_swizzle for amdgpu
    trusted "it evaluates addresses of any shape, which are too many to try; tested by `permutes_name_the_right_lanes`"
{
    llvm.amdgcn.ds.bpermute(byte, x)
    if follows_lane_number(byte)
    let flip = source(byte, 0)
    let keep = and(xor(bits(source(byte, 31)), flip), 31)
    if flip < 32 && acts_as_masks(byte, or(keep, 32), flip, wave_size())
    => llvm.amdgcn.ds.swizzle(x, or(keep, or(shl(and(not(keep), flip), 5), shl(and(keep, flip), 10))))
}
