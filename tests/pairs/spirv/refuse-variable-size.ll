; A local array needs a fixed length.
; patc: -p std.spirv --emit asm

target triple = "spirv1.6-unknown-vulkan1.3-compute"

@tile = internal addrspace(3) global [4 x i32] undef

define void @main() #0 {
  %id = call i32 @llvm.spv.flattened.thread.id.in.group()
  %array = alloca i32, i32 %id
  %p = getelementptr i32, ptr %array, i32 1
  store i32 1, ptr %p
  %v = load i32, ptr %array
  store i32 %v, ptr addrspace(3) @tile
  ret void
}

attributes #0 = { "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" }
