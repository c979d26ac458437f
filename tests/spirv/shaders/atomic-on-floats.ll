; Four invocations add to a Workgroup `float` by `cmpxchg`, and count in a buffer at an index that may reach a `float`.
; AGAIN: the swap is disguised only for the code generator
; RUNS: 0 1 1 0 => 2 2 0x40800000
; RUNS: 1 1 1 0 => 1 3 0x40800000

target triple = "spirv1.6-unknown-vulkan1.3-compute"

%In = type target("spirv.VulkanBuffer", [0 x i32], 12, 0)
%Out = type target("spirv.VulkanBuffer", [0 x { [2 x i32], float }], 12, 1)
@name = private constant [2 x i8] c"b\00"
@total = internal addrspace(3) global float 0.0

define void @main() #0 {
entry:
  %in = call %In @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @name)
  %out = call %Out @llvm.spv.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr @name)
  %id = call i32 @llvm.spv.flattened.thread.id.in.group()
  %input = call ptr addrspace(11) @llvm.spv.resource.getpointer(%In %in, i32 %id)
  %index = load i32, ptr addrspace(11) %input
  %record = call ptr addrspace(11) @llvm.spv.resource.getpointer(%Out %out, i32 0)
  %bin = getelementptr inbounds i32, ptr addrspace(11) %record, i32 %index
  %before = atomicrmw add ptr addrspace(11) %bin, i32 1 monotonic
  br label %retry
retry:
  %guess = phi i32 [ 0, %entry ], [ %found, %retry ]
  %old = bitcast i32 %guess to float
  %new = fadd float %old, 1.0
  %bits = bitcast float %new to i32
  %pair = cmpxchg ptr addrspace(3) @total, i32 %guess, i32 %bits monotonic monotonic
  %found = extractvalue { i32, i1 } %pair, 0
  %done = extractvalue { i32, i1 } %pair, 1
  br i1 %done, label %exit, label %retry
exit:
  call void @llvm.spv.group.memory.barrier.with.group.sync()
  %sum = load float, ptr addrspace(3) @total
  %last = getelementptr inbounds i8, ptr addrspace(11) %record, i32 8
  %word = bitcast float %sum to i32
  store volatile i32 %word, ptr addrspace(11) %last
  ret void
}

attributes #0 = { convergent "hlsl.numthreads"="4,1,1" "hlsl.shader"="compute" }
