; A pointer that only steps forwards over half-words cannot reach the atomic counter before them.
; RUNS: 1 => 7 5
; RUNS: 2 => 7 0x190005

target triple = "spirv1.6-unknown-vulkan1.3-compute"

%Words = type target("spirv.VulkanBuffer", [0 x i32], 12, 1)
@name = private constant [2 x i8] c"b\00"
@tile = internal addrspace(3) global { i32, [4 x i16] } undef

define void @main() #0 {
entry:
  %in = call %Words @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @name)
  %out = call %Words @llvm.spv.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr @name)
  %input = call ptr addrspace(11) @llvm.spv.resource.getpointer(%Words %in, i32 0)
  %count = load i32, ptr addrspace(11) %input
  store i64 0, ptr addrspace(3) @tile, align 4
  %old = atomicrmw add ptr addrspace(3) @tile, i32 7 monotonic
  %halves = getelementptr inbounds i8, ptr addrspace(3) @tile, i32 4
  %end = getelementptr inbounds i16, ptr addrspace(3) %halves, i32 %count
  br label %loop
loop:
  %at = phi ptr addrspace(3) [ %halves, %entry ], [ %next, %loop ]
  %value = phi i16 [ 5, %entry ], [ %square, %loop ]
  %square = mul i16 %value, %value
  store i16 %value, ptr addrspace(3) %at
  %next = getelementptr inbounds i16, ptr addrspace(3) %at, i32 1
  %more = icmp ult ptr addrspace(3) %next, %end
  br i1 %more, label %loop, label %exit
exit:
  %both = load i64, ptr addrspace(3) @tile, align 4
  %output = call ptr addrspace(11) @llvm.spv.resource.getpointer(%Words %out, i32 0)
  store i64 %both, ptr addrspace(11) %output, align 4
  ret void
}

attributes #0 = { "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" }
