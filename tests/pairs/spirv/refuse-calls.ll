; There is no stack to recurse on, and nothing to link with.
; patc: -p std.spirv --emit asm

target triple = "spirv1.6-unknown-vulkan1.3-compute"

@tile = internal addrspace(3) global [4 x i32] undef

declare void @elsewhere()

define void @forever() {
  call void @forever()
  ret void
}

define void @main() #0 {
  %id = call i32 @llvm.spv.flattened.thread.id.in.group()
  call void @forever()
  call void @elsewhere()
  ret void
}

attributes #0 = { "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" }
