; The address of an array element is written to the output.
; Expected: a diagnostic naming the ptrtoint, since a logical pointer has no numeric value.
; REFUSED: ptrtoint

target triple = "spirv1.6-unknown-vulkan1.3-compute"

@tile = internal addrspace(3) global [4 x i32] undef

@in.name = private constant [3 x i8] c"in\00"
@out.name = private constant [4 x i8] c"out\00"

define void @main() #0 {
entry:
  %in = call target("spirv.VulkanBuffer", [0 x i32], 12, 0) @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @in.name)
  %out = call target("spirv.VulkanBuffer", [0 x i32], 12, 1) @llvm.spv.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr @out.name)
  %a.ptr = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x i32], 12, 0) %in, i32 0)
  %a = load i32, ptr addrspace(11) %a.ptr
  %i = and i32 %a, 3
  %p = getelementptr inbounds [4 x i32], ptr addrspace(3) @tile, i32 0, i32 %i
  %v = ptrtoint ptr addrspace(3) %p to i32
  %out.0 = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x i32], 12, 1) %out, i32 0)
  store i32 %v, ptr addrspace(11) %out.0
  ret void
}

attributes #0 = { "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" }
