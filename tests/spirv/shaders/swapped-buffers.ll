; A loop swaps pointers into two buffers and walks them; a third pointer may be null.
; RUNS: 3 10 20 30 => 1 10 20 30 0
; RUNS: 2 10 20 30 => 0 10 20 0 0

target triple = "spirv1.6-unknown-vulkan1.3-compute"

@name = private constant [2 x i8] c"b\00"

define void @main() #0 {
entry:
  %in = call target("spirv.VulkanBuffer", [0 x i32], 12, 0) @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @name)
  %out = call target("spirv.VulkanBuffer", [0 x i32], 12, 1) @llvm.spv.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr @name)
  %input = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x i32], 12, 0) %in, i32 0)
  %output = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x i32], 12, 1) %out, i32 0)
  %n = load i32, ptr addrspace(11) %input
  br label %loop
loop:
  %from = phi ptr addrspace(11) [ %input, %entry ], [ %to.next, %loop ]
  %to = phi ptr addrspace(11) [ %output, %entry ], [ %from.next, %loop ]
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %from.next = getelementptr i32, ptr addrspace(11) %from, i32 1
  %to.next = getelementptr i32, ptr addrspace(11) %to, i32 1
  %x = load i32, ptr addrspace(11) %from.next
  %y = load i32, ptr addrspace(11) %to.next
  %either = or i32 %x, %y
  %next = add i32 %i, 1
  %slot = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x i32], 12, 1) %out, i32 %next)
  store i32 %either, ptr addrspace(11) %slot
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  %odd = trunc i32 %n to i1
  %maybe = select i1 %odd, ptr addrspace(11) %slot, ptr addrspace(11) null
  %present = icmp ne ptr addrspace(11) %maybe, null
  %flag = zext i1 %present to i32
  %flag.out = getelementptr i32, ptr addrspace(11) %output, i32 0
  store i32 %flag, ptr addrspace(11) %flag.out
  ret void
}

attributes #0 = { convergent "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" }
