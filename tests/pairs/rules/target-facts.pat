rule facts for amdgpu {
    freeze(_: i32) => 10000 * generation() + 100 * wave_size() + (if feature("dot7-insts") then 10 else 0) + (if assumed("so") then 1 else 0)
}
rule other_machine for spirv { add(x, _) => x }
