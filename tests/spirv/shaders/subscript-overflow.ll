; An index may run past its own array into the next row or field, or back into the one before.
; RUNS: 0 0 => 14 21
; RUNS: -3 -1 => 11 20
; RUNS: 5 4 => 19 25
; RUNS: -4 3 => 10 24

target triple = "spirv1.6-unknown-vulkan1.3-compute"

%Row = type { i32, [4 x i32], i32 }
@grid = internal addrspace(10) global [3 x [4 x i32]] [[4 x i32] [i32 10, i32 11, i32 12, i32 13], [4 x i32] [i32 14, i32 15, i32 16, i32 17], [4 x i32] [i32 18, i32 19, i32 20, i32 21]]
@row = internal addrspace(10) global %Row { i32 20, [4 x i32] [i32 21, i32 22, i32 23, i32 24], i32 25 }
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
  %p = getelementptr inbounds [3 x [4 x i32]], ptr addrspace(10) @grid, i32 0, i32 1, i32 %a
  %q = getelementptr inbounds %Row, ptr addrspace(10) @row, i32 0, i32 1, i32 %b
  %v = load i32, ptr addrspace(10) %p
  %w = load i32, ptr addrspace(10) %q
  %v.out = getelementptr i32, ptr addrspace(11) %output, i32 0
  store i32 %v, ptr addrspace(11) %v.out
  %w.out = getelementptr i32, ptr addrspace(11) %output, i32 1
  store i32 %w, ptr addrspace(11) %w.out
  ret void
}

attributes #0 = { convergent "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" }
