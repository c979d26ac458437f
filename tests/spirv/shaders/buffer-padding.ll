; A buffer's padding holds data: a copy of whole elements takes it along, and it can be read and written.
; RUNS: 0x11223344 2 3 4 5 6 7 8 => 0x11223344 2 3 4 5 6 7 8 4 0x1122 0 9

target triple = "spirv1.6-unknown-vulkan1.3-compute"

%Record = type { i16, i32, <3 x i32> }
%In = type target("spirv.VulkanBuffer", [0 x %Record], 12, 0)
%Out = type target("spirv.VulkanBuffer", [0 x %Record], 12, 1)
@name = private constant [2 x i8] c"b\00"

define void @main() #0 {
  %in = call %In @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @name)
  %out = call %Out @llvm.spv.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr @name)
  %from = call ptr addrspace(11) @llvm.spv.resource.getpointer(%In %in, i32 0)
  %to = call ptr addrspace(11) @llvm.spv.resource.getpointer(%Out %out, i32 0)
  call void @llvm.memcpy.p11.p11.i32(ptr addrspace(11) %to, ptr addrspace(11) %from, i32 32, i1 false)
  %next = call ptr addrspace(11) @llvm.spv.resource.getpointer(%Out %out, i32 1)
  %word.at = getelementptr inbounds i8, ptr addrspace(11) %from, i32 12
  %word = load i32, ptr addrspace(11) %word.at
  store i32 %word, ptr addrspace(11) %next
  %half.at = getelementptr inbounds i8, ptr addrspace(11) %from, i32 2
  %half = load i16, ptr addrspace(11) %half.at
  %widened = zext i16 %half to i32
  %member = getelementptr inbounds i8, ptr addrspace(11) %next, i32 4
  store i32 %widened, ptr addrspace(11) %member
  %gap = getelementptr inbounds i8, ptr addrspace(11) %next, i32 12
  store i32 9, ptr addrspace(11) %gap
  ret void
}

attributes #0 = { "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" }
