; Thirty-two invocations count into Workgroup bins, and elect one of them by compare-and-swap.
; RUNS: 3 => 11 11 10 0 1 1 1
; RUNS: 1 => 32 0 0 0 1 1 1

target triple = "spirv1.6-unknown-vulkan1.3-compute"

@shared = internal addrspace(3) global { i32, [4 x i32] } undef
@lock = internal addrspace(3) global i32 undef
@name = private constant [2 x i8] c"b\00"

define void @main() #0 {
entry:
  %in = call target("spirv.VulkanBuffer", [0 x i32], 12, 0) @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @name)
  %out = call target("spirv.VulkanBuffer", [0 x i32], 12, 1) @llvm.spv.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr @name)
  %input = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x i32], 12, 0) %in, i32 0)
  %output = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x i32], 12, 1) %out, i32 0)
  %n = load i32, ptr addrspace(11) %input
  %id = call i32 @llvm.spv.flattened.thread.id.in.group()
  %leads = icmp eq i32 %id, 0
  br i1 %leads, label %clear, label %count
clear:
  call void @llvm.memset.p3.i32(ptr addrspace(3) @shared, i8 0, i32 20, i1 false)
  store atomic i32 0, ptr addrspace(3) @lock seq_cst, align 4
  br label %count
count:
  call void @llvm.spv.group.memory.barrier.with.group.sync()
  %bin = urem i32 %id, %n
  %p = getelementptr inbounds i32, ptr addrspace(3) getelementptr inbounds (i8, ptr addrspace(3) @shared, i32 4), i32 %bin
  atomicrmw add ptr addrspace(3) %p, i32 1 seq_cst
  %ticket = getelementptr i32, ptr addrspace(11) %output, i32 7
  %first = cmpxchg ptr addrspace(3) @shared, i32 0, i32 1 acq_rel acquire
  %second = cmpxchg ptr addrspace(3) @lock, i32 0, i32 1 monotonic monotonic
  %third = cmpxchg ptr addrspace(11) %ticket, i32 0, i32 1 syncscope("device") release monotonic
  %first.won = extractvalue { i32, i1 } %first, 1
  %first.wins = zext i1 %first.won to i32
  %first.tally = getelementptr i32, ptr addrspace(11) %output, i32 4
  atomicrmw add ptr addrspace(11) %first.tally, i32 %first.wins monotonic
  %second.won = extractvalue { i32, i1 } %second, 1
  %second.wins = zext i1 %second.won to i32
  %second.tally = getelementptr i32, ptr addrspace(11) %output, i32 5
  atomicrmw add ptr addrspace(11) %second.tally, i32 %second.wins monotonic
  %third.won = extractvalue { i32, i1 } %third, 1
  %third.wins = zext i1 %third.won to i32
  %third.tally = getelementptr i32, ptr addrspace(11) %output, i32 6
  atomicrmw add ptr addrspace(11) %third.tally, i32 %third.wins monotonic
  fence syncscope("workgroup") seq_cst
  call void @llvm.spv.group.memory.barrier.with.group.sync()
  %mine = icmp ult i32 %id, 4
  br i1 %mine, label %report, label %exit
report:
  %q = getelementptr inbounds { i32, [4 x i32] }, ptr addrspace(3) @shared, i32 0, i32 1, i32 %id
  %total = load atomic i32, ptr addrspace(3) %q acquire, align 4
  %slot = getelementptr i32, ptr addrspace(11) %output, i32 %id
  store i32 %total, ptr addrspace(11) %slot
  br label %exit
exit:
  ret void
}

attributes #0 = { convergent "hlsl.numthreads"="32,1,1" "hlsl.shader"="compute" }
