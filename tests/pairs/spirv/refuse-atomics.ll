; An atomic cannot be split or converted.
; patc: -p std.spirv --emit asm

target triple = "spirv1.6-unknown-vulkan1.3-compute"

@tile = internal addrspace(3) global [4 x i32] undef

define void @main() #0 {
  %id = call i32 @llvm.spv.flattened.thread.id.in.group()
  %wide = atomicrmw add ptr addrspace(3) @tile, i64 1 monotonic
  %narrow = cmpxchg ptr addrspace(3) @tile, i8 0, i8 1 monotonic monotonic
  ret void
}

attributes #0 = { "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" }
