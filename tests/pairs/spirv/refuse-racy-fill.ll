; Nor can a fill end within a Workgroup word.
; patc: -p std.spirv --emit asm

target triple = "spirv1.6-unknown-vulkan1.3-compute"

@tile = internal addrspace(3) global [4 x i32] undef

define void @main() #0 {
  %id = call i32 @llvm.spv.flattened.thread.id.in.group()
  call void @llvm.memset.p3.i32(ptr addrspace(3) @tile, i8 0, i32 6, i1 false)
  ret void
}

attributes #0 = { "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" }
