; This data layout moves nothing that the shader has.
; RUNS: 7 => 7

target datalayout = "e-i64:32"
target triple = "spirv1.6-unknown-vulkan1.3-compute"

%In = type target("spirv.VulkanBuffer", [0 x i32], 12, 0)
%Out = type target("spirv.VulkanBuffer", [0 x i32], 12, 1)
@in.name = private constant [3 x i8] c"in\00"
@out.name = private constant [4 x i8] c"out\00"

define void @main() "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" {
  %in = call %In @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @in.name)
  %out = call %Out @llvm.spv.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr @out.name)
  %from = call ptr addrspace(11) @llvm.spv.resource.getpointer(%In %in, i32 0)
  %to = call ptr addrspace(11) @llvm.spv.resource.getpointer(%Out %out, i32 0)
  %x = load i32, ptr addrspace(11) %from
  store i32 %x, ptr addrspace(11) %to
  ret void
}
