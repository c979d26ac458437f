; A union keeps a word where its declared type has padding.
; RUNS: 0x11223344 0 => 0x11223344
; RUNS: 0x11223344 1 => 7

target triple = "spirv1.6-unknown-vulkan1.3-compute"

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
  %union = alloca { i8, i32 }
  store i32 %a, ptr %union
  %second = getelementptr i32, ptr %union, i32 1
  store i32 7, ptr %second
  %p = getelementptr i32, ptr %union, i32 %b
  %v = load i32, ptr %p
  %v.out = getelementptr i32, ptr addrspace(11) %output, i32 0
  store i32 %v, ptr addrspace(11) %v.out
  ret void
}

attributes #0 = { convergent "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" }
