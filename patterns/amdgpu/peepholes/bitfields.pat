// Finds the bit-field extracts that LLVM leaves as a shift and a mask.
//
// The vector instruction reads only five bits of its offset and of its width. The scalar one, which GlobalISel may
// choose, reads more, and needs them packed into one operand. So a rule that drops a mask asks for `per_lane`, and the
// rest take only divergent values. They hold on every generation.

use std.prelude

/// The number with its low `n` bits set, and the shift that makes it.
pattern low_mask(n, shift) = not(shift @ shl(-1, n)) | add(shift @ shl(1, n), -1) | lshr(-1, shift @ sub(32, n))

/// A mask that leaves the low five bits alone.
def keeps_five_bits(mask) = and(mask, 31) == 31

/// A mask of variable width is an extract, which needs no `& 31` on the width. It saves 1.
rule extract_variable_width for amdgpu {
    field @ and(x: int(32), mask @ low_mask(masked @ and(n, 31), shift))
    if one_use(mask) && one_use(shift) && one_use(masked) && per_lane(field)
    => llvm.amdgcn.ubfe(x, 0, n)
}

/// The same for a shift up and back down, signed or not. It saves 1 to 3.
rule extract_variable_width_shifted for amdgpu {
    field @ {lshr, ashr}(up @ shl(x: int(32), by @ sub(32, masked @ and(n, 31))), by)
    if one_use(up) && one_use(masked) && per_lane(field)
    => if field is ashr(_, _) then llvm.amdgcn.sbfe(x, 0, n) else llvm.amdgcn.ubfe(x, 0, n)
}

/// A field of constant width at a variable offset needs no `& 31` on the offset. It saves 1.
rule extract_variable_offset for amdgpu {
    and(down @ lshr(x: int(32), masked @ and(at, 31)), const mask)
    if mask != 0 && mask != -1 && is_power_of_two(unsigned(mask) + 1)
    if one_use(down) && one_use(masked) && per_lane(at)
    => llvm.amdgcn.ubfe(x, at, log2(unsigned(mask) + 1))
}

/// An extract from the lowest bit takes the shift before it as its offset. It saves 1.
rule extract_after_shift for amdgpu {
    llvm.amdgcn.ubfe(down @ lshr(x: int(32), at), 0, n)
    if one_use(down) && per_lane(down)
    => llvm.amdgcn.ubfe(x, at, n)
}

/// An extract needs no `& 31` on its offset. It saves 1.
rule extract_unmasked_offset for amdgpu {
    field @ llvm.amdgcn.{ubfe, sbfe}(_: int(32), masked @ and(at, const mask), _)
    if keeps_five_bits(mask) && per_lane(field)
    => field with { masked: at }
}

/// An extract needs no `& 31` on its width. It saves 1.
rule extract_unmasked_width for amdgpu {
    field @ llvm.amdgcn.{ubfe, sbfe}(_: int(32), _, masked @ and(n, const mask))
    if keeps_five_bits(mask) && per_lane(field)
    => field with { masked: n }
}

def is_narrow(x) = x is _: (int(8) | int(16))

/// A shift and a mask of 8 or 16 bits are one extract of 32. It saves 1.
rule extract_narrow for amdgpu {
    field @ and(down @ {lshr, ashr}(x, const at), const mask)
    if is_narrow(x) && one_use(down) && is_power_of_two(unsigned(mask) + 1)
    let n = log2(unsigned(mask) + 1)
    if n > 0 && unsigned(at) > 0 && unsigned(at) + n < width(x) && !scalar(field)
    => trunc(llvm.amdgcn.ubfe(zext(x): i32, unsigned(at), n)): type_of(x)
}

/// The same with the mask first. It saves 1.
rule extract_narrow_masked for amdgpu {
    field @ lshr(masked @ and(x, const mask), const at)
    if is_narrow(x) && one_use(masked) && unsigned(at) > 0 && is_power_of_two(unsigned(lshr(mask, at)) + 1)
    let n = log2(unsigned(lshr(mask, at)) + 1)
    if n > 0 && unsigned(at) + n < width(x) && !scalar(field)
    => trunc(llvm.amdgcn.ubfe(zext(x): i32, unsigned(at), n)): type_of(x)
}

/// Two shifts of 8 or 16 bits, up and then further down, are one extract of 32, signed or not. It saves 1.
rule extract_narrow_shifted for amdgpu {
    field @ {lshr, ashr}(up @ shl(x, const a), const b)
    if is_narrow(x) && one_use(up) && 0 < unsigned(a) && unsigned(a) < unsigned(b) && unsigned(b) < width(x)
    if !scalar(field)
    let at = unsigned(b) - unsigned(a)
    let n = width(x) - unsigned(b)
    let word = zext(x): i32
    => trunc(if field is ashr(_, _) then llvm.amdgcn.sbfe(word, at, n) else llvm.amdgcn.ubfe(word, at, n)): type_of(x)
}
