; Naming other rules drops the bundled ones.
; patc: -p std.algebra --emit asm

target triple = "spirv1.6-unknown-vulkan1.3-compute"

@tile = internal addrspace(3) global [4 x i32] undef

define void @main() #0 {
  %id = call i32 @llvm.spv.flattened.thread.id.in.group()
  %p = getelementptr inbounds i32, ptr addrspace(3) @tile, i32 %id
  store i32 1, ptr addrspace(3) %p
  ret void
}

attributes #0 = { "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" }
