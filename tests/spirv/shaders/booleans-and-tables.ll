; Booleans in memory, a constant table in the default address space, and a pointer kept in a variable.
; RUNS: 0 0 => 97 1 5
; RUNS: 2 1 => 99 0 6

target triple = "spirv1.6-unknown-vulkan1.3-compute"

@letters = private constant [4 x i8] c"abcd"
@flags = internal addrspace(10) global { i1, [2 x i1], [2 x i32] } { i1 false, [2 x i1] [i1 true, i1 false], [2 x i32] undef }
@values = internal addrspace(10) global [2 x i32] [i32 5, i32 6]
@pointer = internal addrspace(10) global ptr addrspace(10) @values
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
  %p = getelementptr inbounds i8, ptr @letters, i32 %a
  %byte = load i8, ptr %p
  %letter = zext i8 %byte to i32
  %q = getelementptr inbounds i8, ptr addrspace(10) getelementptr inbounds (i8, ptr addrspace(10) @flags, i32 1), i32 %b
  %bit = load i1, ptr addrspace(10) %q
  %flag = zext i1 %bit to i32
  %start = load ptr addrspace(10), ptr addrspace(10) @pointer
  %r = getelementptr inbounds i32, ptr addrspace(10) %start, i32 %b
  %value = load i32, ptr addrspace(10) %r
  %letter.out = getelementptr i32, ptr addrspace(11) %output, i32 0
  store i32 %letter, ptr addrspace(11) %letter.out
  %flag.out = getelementptr i32, ptr addrspace(11) %output, i32 1
  store i32 %flag, ptr addrspace(11) %flag.out
  %value.out = getelementptr i32, ptr addrspace(11) %output, i32 2
  store i32 %value, ptr addrspace(11) %value.out
  ret void
}

attributes #0 = { convergent "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" }
