; The bits of 1 + x / 2^30 as a half. Just beside a tie, a float on the way would round to the tie.
; RUNS: 524289 => 15361
; RUNS: 524288 => 15360
; RUNS: 1572863 => 15361
; RUNS: 1572864 => 15362

target triple = "spirv1.6-unknown-vulkan1.3-compute"

@in.name = private constant [3 x i8] c"in\00"
@out.name = private constant [4 x i8] c"out\00"

define void @main() #0 {
entry:
  %in = call target("spirv.VulkanBuffer", [0 x i32], 12, 0) @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @in.name)
  %out = call target("spirv.VulkanBuffer", [0 x i32], 12, 1) @llvm.spv.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr @out.name)
  %in.0 = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x i32], 12, 0) %in, i32 0)
  %x0 = load i32, ptr addrspace(11) %in.0
  %x = sitofp i32 %x0 to double
  %small = fmul double %x, 0x3E10000000000000
  %sum = fadd double %small, 1.0
  %h = fptrunc double %sum to half
  %bits = bitcast half %h to i16
  %r = zext i16 %bits to i32
  %out.0 = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x i32], 12, 1) %out, i32 0)
  store i32 %r, ptr addrspace(11) %out.0
  ret void
}

attributes #0 = { "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" }
