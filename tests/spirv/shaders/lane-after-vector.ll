; One lane of a vector is taken from a load of the whole, and the next is loaded alone.
; RUNS: 1 2 3 4 => 3 4

target triple = "spirv1.6-unknown-vulkan1.3-compute"

%In = type target("spirv.VulkanBuffer", [0 x <4 x i32>], 12, 0)
%Out = type target("spirv.VulkanBuffer", [0 x i32], 12, 1)
@name = private constant [2 x i8] c"b\00"

define void @main() #0 {
  %in = call %In @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @name)
  %out = call %Out @llvm.spv.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr @name)
  %input = call ptr addrspace(11) @llvm.spv.resource.getpointer(%In %in, i32 0)
  %vector = load <4 x i32>, ptr addrspace(11) %input
  %z = extractelement <4 x i32> %vector, i32 2
  %last = getelementptr inbounds i32, ptr addrspace(11) %input, i32 3
  %w = load i32, ptr addrspace(11) %last
  %first = call ptr addrspace(11) @llvm.spv.resource.getpointer(%Out %out, i32 0)
  store i32 %z, ptr addrspace(11) %first
  %second = call ptr addrspace(11) @llvm.spv.resource.getpointer(%Out %out, i32 1)
  store i32 %w, ptr addrspace(11) %second
  ret void
}

attributes #0 = { "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" }
