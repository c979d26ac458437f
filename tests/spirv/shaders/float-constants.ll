; Floats that have no short exact spelling.
; RUNS: 0x40000000 => 0xff800000 0x3e4ccccd 0x40400000

target triple = "spirv1.6-unknown-vulkan1.3-compute"

@name = private constant [2 x i8] c"b\00"

define void @main() #0 {
entry:
  %in = call target("spirv.VulkanBuffer", [0 x i32], 12, 0) @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @name)
  %out = call target("spirv.VulkanBuffer", [0 x i32], 12, 1) @llvm.spv.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr @name)
  %input = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x i32], 12, 0) %in, i32 0)
  %output = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x i32], 12, 1) %out, i32 0)
  %a = load i32, ptr addrspace(11) %input
  %f = bitcast i32 %a to float
  %x = fmul float %f, 0xFFF0000000000000
  %y = fmul float %f, 0x3FB99999A0000000
  %h = fptrunc float %f to half
  %k = fmul half %h, 1.5
  %z = fpext half %k to float
  %p = bitcast float %x to i32
  %q = bitcast float %y to i32
  %r = bitcast float %z to i32
  %p.out = getelementptr i32, ptr addrspace(11) %output, i32 0
  store i32 %p, ptr addrspace(11) %p.out
  %q.out = getelementptr i32, ptr addrspace(11) %output, i32 1
  store i32 %q, ptr addrspace(11) %q.out
  %r.out = getelementptr i32, ptr addrspace(11) %output, i32 2
  store i32 %r, ptr addrspace(11) %r.out
  ret void
}

attributes #0 = { convergent "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" }
