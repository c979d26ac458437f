; One buffer holds three-lane vectors, 16 bytes apart. The other is a struct, whose members' pointers reach each other.
; RUNS: 1 2 3 0 4 5 6 0 => 0 4 6
; RUNS: 0 2 3 0 4 5 6 0 => 4 0 6

target triple = "spirv1.6-unknown-vulkan1.3-compute"

%In = type target("spirv.VulkanBuffer", [0 x <3 x i32>], 12, 0)
%Out = type target("spirv.VulkanBuffer", { i32, { float, i32 } }, 12, 1)
@name = private constant [2 x i8] c"b\00"

define void @main() #0 {
  %in = call %In @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @name)
  %out = call %Out @llvm.spv.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr @name)
  %first = call ptr addrspace(11) @llvm.spv.resource.getpointer(%In %in, i32 0)
  %i = load i32, ptr addrspace(11) %first
  %second = getelementptr inbounds i8, ptr addrspace(11) %first, i32 16
  %vector = load <3 x i32>, ptr addrspace(11) %second
  %x = extractelement <3 x i32> %vector, i32 0
  %z = extractelement <3 x i32> %vector, i32 2
  %head = call ptr addrspace(11) @llvm.spv.resource.getpointer(%Out %out, i32 0)
  %chosen = getelementptr inbounds i32, ptr addrspace(11) %head, i32 %i
  store i32 %x, ptr addrspace(11) %chosen
  %last = getelementptr inbounds i8, ptr addrspace(11) %head, i32 8
  store i32 %z, ptr addrspace(11) %last
  ret void
}

attributes #0 = { "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" }
