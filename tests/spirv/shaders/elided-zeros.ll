; A field of a pair in nested structs as clang -O3 leaves it: the leading zero indices are gone,
; the GEP is over the pair type, and the field is a byte offset.
; RUNS: 1 1 77 => 77
; RUNS: 8 5 -9 => -9
; RUNS: -1 302 123456 => 6

target triple = "spirv1.6-unknown-vulkan1.3-compute"

%Pair = type { i32, i32 }
%Outer = type { { [3 x %Pair] }, i32 }
@o = internal addrspace(10) global %Outer { { [3 x %Pair] } { [3 x %Pair] [%Pair { i32 1, i32 2 }, %Pair { i32 3, i32 4 }, %Pair { i32 5, i32 6 }] }, i32 7 }

@in.name = private constant [3 x i8] c"in\00"
@out.name = private constant [4 x i8] c"out\00"

define void @main() #0 {
entry:
  %in = call target("spirv.VulkanBuffer", [0 x i32], 12, 0) @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @in.name)
  %out = call target("spirv.VulkanBuffer", [0 x i32], 12, 1) @llvm.spv.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr @out.name)
  %a.ptr = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x i32], 12, 0) %in, i32 0)
  %a = load i32, ptr addrspace(11) %a.ptr
  %b.ptr = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x i32], 12, 0) %in, i32 1)
  %b = load i32, ptr addrspace(11) %b.ptr
  %c.ptr = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x i32], 12, 0) %in, i32 2)
  %c = load i32, ptr addrspace(11) %c.ptr
  %i = urem i32 %a, 3
  %j = urem i32 %b, 3
  %pair.i = getelementptr inbounds %Pair, ptr addrspace(10) @o, i32 %i
  %p = getelementptr inbounds i8, ptr addrspace(10) %pair.i, i32 4
  store i32 %c, ptr addrspace(10) %p
  %pair.j = getelementptr inbounds %Pair, ptr addrspace(10) @o, i32 %j
  %q = getelementptr inbounds i8, ptr addrspace(10) %pair.j, i32 4
  %v = load i32, ptr addrspace(10) %q
  %out.0 = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x i32], 12, 1) %out, i32 0)
  store i32 %v, ptr addrspace(11) %out.0
  ret void
}

attributes #0 = { "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" }
