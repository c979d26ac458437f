; An address is no number, in an instruction or in a constant.
; patc: -p std.spirv --emit asm

target triple = "spirv1.6-unknown-vulkan1.3-compute"

@tile = internal addrspace(3) global [4 x i32] undef

define void @main() #0 {
  %id = call i32 @llvm.spv.flattened.thread.id.in.group()
  %p = inttoptr i32 %id to ptr addrspace(3)
  store i32 ptrtoint (ptr addrspace(3) @tile to i32), ptr addrspace(3) %p
  %q = getelementptr i32, ptr addrspace(3) @tile, i32 %id
  %n = ptrtoint ptr addrspace(3) %q to i32
  store i32 %n, ptr addrspace(3) %q
  ret void
}

attributes #0 = { "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" }
