; Pointers cannot pass through shared memory.
; patc: -p std.spirv --emit asm

target triple = "spirv1.6-unknown-vulkan1.3-compute"

@tile = internal addrspace(3) global [4 x i32] undef
@slot = internal addrspace(3) global ptr addrspace(3) undef

define void @main() #0 {
  %id = call i32 @llvm.spv.flattened.thread.id.in.group()
  store ptr addrspace(3) @tile, ptr addrspace(3) @slot
  %p = load ptr addrspace(3), ptr addrspace(3) @slot
  store i32 1, ptr addrspace(3) %p
  ret void
}

attributes #0 = { "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" }
