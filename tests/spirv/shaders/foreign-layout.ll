; With this data layout the second member is at byte 4, and LLVM's code generator would put it at byte 8.
; REFUSED: lays out `{ i32, i64 }` otherwise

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
  %p = getelementptr { i32, i64 }, ptr addrspace(11) %from, i32 0, i32 1
  %x = load i32, ptr addrspace(11) %p
  store i32 %x, ptr addrspace(11) %to
  ret void
}
