; A local array whose length is an input, with no useful bound.
; Expected: a diagnostic naming the alloca, since a Function variable has a fixed size.
; REFUSED: alloca

target triple = "spirv1.6-unknown-vulkan1.3-compute"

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
  %length = or i32 %a, 1
  %array = alloca i32, i32 %length
  %i = urem i32 %b, %length
  %index = zext i32 %i to i64
  %p = getelementptr inbounds i32, ptr %array, i64 %index
  store i32 %c, ptr %p
  %v = load i32, ptr %p
  %out.0 = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x i32], 12, 1) %out, i32 0)
  store i32 %v, ptr addrspace(11) %out.0
  ret void
}

attributes #0 = { "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" }
