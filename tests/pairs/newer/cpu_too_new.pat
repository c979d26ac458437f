rule anywhere for amdgpu { mul(x, 8) => shl(x, 3) }
rule from_nine for amdgpu {
    mul(x, 4)
    if generation() >= 9
    => shl(x, 2)
}
