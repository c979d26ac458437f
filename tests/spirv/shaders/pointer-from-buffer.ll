; A pointer is loaded from the input buffer and followed.
; Expected: a diagnostic naming the load, since the variable it points into is unknown.
; REFUSED: load

target triple = "spirv1.6-unknown-vulkan1.3-compute"

@in.name = private constant [3 x i8] c"in\00"
@out.name = private constant [4 x i8] c"out\00"

define void @main() #0 {
entry:
  %in = call target("spirv.VulkanBuffer", [0 x ptr addrspace(11)], 12, 0) @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @in.name)
  %out = call target("spirv.VulkanBuffer", [0 x i32], 12, 1) @llvm.spv.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr @out.name)
  %slot = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x ptr addrspace(11)], 12, 0) %in, i32 0)
  %p = load ptr addrspace(11), ptr addrspace(11) %slot, align 8
  %v = load i32, ptr addrspace(11) %p
  %out.0 = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x i32], 12, 1) %out, i32 0)
  store i32 %v, ptr addrspace(11) %out.0
  ret void
}

attributes #0 = { "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" }
