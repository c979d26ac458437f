; A move of a varying length within one array, in either direction, and the distance between its ends.
; RUNS: 0 1 3 => 2 3 4 4 -4
; RUNS: 1 0 3 => 1 1 2 3 4
; RUNS: 2 0 0 => 1 2 3 4 8

target triple = "spirv1.6-unknown-vulkan1.3-compute"

@row = internal addrspace(10) global [4 x i32] [i32 1, i32 2, i32 3, i32 4]
@name = private constant [2 x i8] c"b\00"

define void @main() #0 {
entry:
  %in = call target("spirv.VulkanBuffer", [0 x i32], 12, 0) @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @name)
  %out = call target("spirv.VulkanBuffer", [0 x i32], 12, 1) @llvm.spv.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr @name)
  %input = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x i32], 12, 0) %in, i32 0)
  %output = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x i32], 12, 1) %out, i32 0)
  %a = load i32, ptr addrspace(11) %input
  %b.in = getelementptr i32, ptr addrspace(11) %input, i32 1
  %b = load i32, ptr addrspace(11) %b.in
  %c.in = getelementptr i32, ptr addrspace(11) %input, i32 2
  %c = load i32, ptr addrspace(11) %c.in
  %to = getelementptr inbounds i32, ptr addrspace(10) @row, i32 %a
  %from = getelementptr inbounds i32, ptr addrspace(10) @row, i32 %b
  %bytes = shl i32 %c, 2
  call void @llvm.memmove.p10.p10.i32(ptr addrspace(10) %to, ptr addrspace(10) %from, i32 %bytes, i1 false)
  call void @llvm.memcpy.p11.p10.i32(ptr addrspace(11) %output, ptr addrspace(10) @row, i32 16, i1 false)
  %high = ptrtoint ptr addrspace(10) %to to i32
  %low = ptrtoint ptr addrspace(10) %from to i32
  %distance = sub i32 %high, %low
  %fifth = getelementptr i32, ptr addrspace(11) %output, i32 4
  store i32 %distance, ptr addrspace(11) %fifth
  ret void
}

attributes #0 = { convergent "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" }
