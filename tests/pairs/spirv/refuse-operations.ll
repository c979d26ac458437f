; Operations that cannot be given to Vulkan.
; patc: -p std.spirv --emit asm

target triple = "spirv1.6-unknown-vulkan1.3-compute"

@tile = internal addrspace(3) global [4 x i32] undef

define void @main() #0 {
  %id = call i32 @llvm.spv.flattened.thread.id.in.group()
  %old = atomicrmw nand ptr addrspace(3) @tile, i32 1 monotonic
  %shifted = call i32 @llvm.clmul(i32 %old, i32 %id)
  store i32 %shifted, ptr addrspace(3) @tile
  ret void
}

attributes #0 = { "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" }
