; Each invocation stores a half-word, in Workgroup memory and in a buffer, at an index that may reach the word beside it.
; RUNS: 0 1 2 3 => 0x20001 0x40003 0x40003
; RUNS: 3 2 1 0 => 0x30004 0x10002 0x10002

target triple = "spirv1.6-unknown-vulkan1.3-compute"

%Mixed = type { [2 x i16], float }
%In = type target("spirv.VulkanBuffer", [0 x i32], 12, 0)
%Out = type target("spirv.VulkanBuffer", [0 x %Mixed], 12, 1)
@name = private constant [2 x i8] c"b\00"
@tile = internal addrspace(3) global %Mixed undef

define void @main() #0 {
  %in = call %In @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @name)
  %out = call %Out @llvm.spv.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr @name)
  %id = call i32 @llvm.spv.flattened.thread.id.in.group()
  %input = call ptr addrspace(11) @llvm.spv.resource.getpointer(%In %in, i32 %id)
  %index = load i32, ptr addrspace(11) %input
  %count = add i32 %id, 1
  %half = trunc i32 %count to i16
  %shared = getelementptr inbounds i16, ptr addrspace(3) @tile, i32 %index
  store i16 %half, ptr addrspace(3) %shared
  %first = call ptr addrspace(11) @llvm.spv.resource.getpointer(%Out %out, i32 0)
  %output = getelementptr inbounds i16, ptr addrspace(11) %first, i32 %index
  store i16 %half, ptr addrspace(11) %output
  call void @llvm.spv.group.memory.barrier.with.group.sync()
  %word = load i32, ptr addrspace(3) getelementptr inbounds (%Mixed, ptr addrspace(3) @tile, i32 0, i32 1)
  %second = call ptr addrspace(11) @llvm.spv.resource.getpointer(%Out %out, i32 1)
  store i32 %word, ptr addrspace(11) %second
  ret void
}

attributes #0 = { convergent "hlsl.numthreads"="4,1,1" "hlsl.shader"="compute" }
