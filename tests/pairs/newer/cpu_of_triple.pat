rule shift for amdgpu {
    mul(x, 8)
    if generation() == 11 && wave_size() == 32
    => shl(x, 3)
}
