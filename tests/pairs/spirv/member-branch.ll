; An unbounded offset into a struct needs a branch; a bounded one does not.
; patc: -p std.spirv

target triple = "spirv1.6-unknown-vulkan1.3-compute"

@rec = internal addrspace(3) global { float, [4 x i32] } undef

define void @main() #0 {
  %id = call i32 @llvm.spv.flattened.thread.id.in.group()
  %array = getelementptr inbounds i8, ptr addrspace(3) @rec, i32 4
  %any = getelementptr inbounds i32, ptr addrspace(3) %array, i32 %id
  %v = load i32, ptr addrspace(3) %any
  %low = and i32 %id, 3
  %bounded = getelementptr inbounds i32, ptr addrspace(3) %array, i32 %low
  store i32 %v, ptr addrspace(3) %bounded
  ret void
}

attributes #0 = { "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" }
