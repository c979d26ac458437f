; An offset that wraps at 32 bits is not its index times four; an alignment says what the bits do not.
; RUNS: 0x40000001 8 => 11 12
; RUNS: -1073741821 0 => 13 10

target triple = "spirv1.6-unknown-vulkan1.3-compute"

@table = internal addrspace(10) global [4 x i32] [i32 10, i32 11, i32 12, i32 13]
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
  %bytes = shl i32 %a, 2
  %p = getelementptr inbounds i8, ptr addrspace(10) @table, i32 %bytes
  %q = getelementptr inbounds i8, ptr addrspace(10) @table, i32 %b
  %v = load i32, ptr addrspace(10) %p
  %w = load i32, ptr addrspace(10) %q, align 4
  %v.out = getelementptr i32, ptr addrspace(11) %output, i32 0
  store i32 %v, ptr addrspace(11) %v.out
  %w.out = getelementptr i32, ptr addrspace(11) %output, i32 1
  store i32 %w, ptr addrspace(11) %w.out
  ret void
}

attributes #0 = { convergent "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" }
