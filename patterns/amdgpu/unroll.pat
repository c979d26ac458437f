// Lets LLVM unroll a loop over LDS although its trip count is known only at run time.

use std.amdgpu.registers

/// The largest body, in instructions. LLVM makes 8 copies, and warns when it cannot honour a hint.
param largest_body = 40

/// A small loop with a GEP into LDS gets `llvm.loop.unroll.enable`, so that its reads can merge into wider ones.
/// It takes effect when `loop-unroll` runs: add `--llvm-passes loop-unroll`, or use the plugin.
///
/// This is a heuristic. LLVM once had the like and took it out again for slowing llama.cpp, so measure your kernels.
rule unroll_lds_loop for amdgpu {
    g @ getelementptr(_: ptr(3), ..)
    let l = loop_of(g)
    // Deeper loops leave room to unroll an outer one. The user's own hint, of whatever kind, stands.
    if depth(l) <= 2 && !has_hint(l, "llvm.loop.unroll.") && !has_hint(l, "llvm.loop.disable_nonforced")
    // A remainder loop would put a barrier under new conditions, and a constant count would be unrolled in full.
    if size(l) <= largest_body && !convergent(l) && !constant_trip_count(l)
    // The copies' reads are all live at once. A callee's registers come on top of those that its callers hold.
    if !needs_stack() && has_room_for(size(l) + (if in_kernel() then 0 else free_registers() / 2))
    if g is based_on(global() | argument())
    => hint(l, "llvm.loop.unroll.enable")
}
