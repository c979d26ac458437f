; A barrier orders Workgroup memory, with semantics 0x108.
; patc: -p std.spirv --emit asm

target triple = "spirv1.6-unknown-vulkan1.3-compute"

@tile = internal addrspace(3) global [4 x i32] undef

define void @main() #0 {
  %id = call i32 @llvm.spv.flattened.thread.id.in.group()
  store i32 %id, ptr addrspace(3) @tile
  call void @llvm.spv.group.memory.barrier.with.group.sync()
  ret void
}

attributes #0 = { "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" }
