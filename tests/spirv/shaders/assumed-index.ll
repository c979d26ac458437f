; An assumption keeps an index in its array, so no branch is needed to reach the member after it.
; RUNS: 1 => 6
; LACKS: OpBranchConditional

target triple = "spirv1.6-unknown-vulkan1.3-compute"

%In = type target("spirv.VulkanBuffer", [0 x i32], 12, 0)
%Out = type target("spirv.VulkanBuffer", [0 x i32], 12, 1)
@in.name = private constant [3 x i8] c"in\00"
@out.name = private constant [4 x i8] c"out\00"

@record = internal addrspace(10) global { [2 x i32], float } { [2 x i32] [i32 5, i32 6], float 1.0 }

define void @main() "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" {
  %in = call %In @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @in.name)
  %out = call %Out @llvm.spv.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr @out.name)
  %from = call ptr addrspace(11) @llvm.spv.resource.getpointer(%In %in, i32 0)
  %to = call ptr addrspace(11) @llvm.spv.resource.getpointer(%Out %out, i32 0)
  %i = load i32, ptr addrspace(11) %from
  %small = icmp ult i32 %i, 2
  call void @llvm.assume(i1 %small)
  call void @llvm.assume(i1 true) [ "align"(ptr addrspace(11) %from, i32 4) ]
  call void @llvm.sideeffect()
  %p = getelementptr inbounds i32, ptr addrspace(10) @record, i32 %i
  %x = load i32, ptr addrspace(10) %p
  store i32 %x, ptr addrspace(11) %to
  ret void
}
