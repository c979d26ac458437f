; The sum of the coordinates of 2 by 3 by 4 invocations, in a dimension that is an input; and the count of groups.
; RUNS: 0 => 12 1
; RUNS: 1 => 24 1
; RUNS: 2 => 36 1

target triple = "spirv1.6-unknown-vulkan1.3-compute"

%In = type target("spirv.VulkanBuffer", [0 x i32], 12, 0)
%Out = type target("spirv.VulkanBuffer", [0 x i32], 12, 1)
@in.name = private constant [3 x i8] c"in\00"
@out.name = private constant [4 x i8] c"out\00"

define void @main() "hlsl.numthreads"="2,3,4" "hlsl.shader"="compute" {
  %in = call %In @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @in.name)
  %out = call %Out @llvm.spv.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr @out.name)
  %from = call ptr addrspace(11) @llvm.spv.resource.getpointer(%In %in, i32 0)
  %to = call ptr addrspace(11) @llvm.spv.resource.getpointer(%Out %out, i32 0)
  %dimension = load i32, ptr addrspace(11) %from
  %wide = call i64 @llvm.spv.thread.id(i32 %dimension)
  %own = trunc i64 %wide to i32
  atomicrmw add ptr addrspace(11) %to, i32 %own monotonic
  %groups = call i64 @llvm.spv.num.workgroups(i32 1)
  %count = trunc i64 %groups to i32
  %second = getelementptr i32, ptr addrspace(11) %to, i32 1
  store atomic i32 %count, ptr addrspace(11) %second monotonic, align 4
  ret void
}
