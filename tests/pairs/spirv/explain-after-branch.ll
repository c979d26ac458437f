; The rule fires only once the back end has made a branch of the choice.
; patc: -p std.spirv --explain structure_access -o /dev/null

target triple = "spirv1.6-unknown-vulkan1.3-compute"

@a = internal addrspace(3) global [4 x i32] undef
@b = internal addrspace(3) global [4 x i32] undef

define void @main() #0 {
  %id = call i32 @llvm.spv.flattened.thread.id.in.group()
  %first = icmp eq i32 %id, 0
  %chosen = select i1 %first, ptr addrspace(3) @a, ptr addrspace(3) @b
  store i32 %id, ptr addrspace(3) %chosen
  ret void
}

attributes #0 = { "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" }
