; Two pointers from one choice of variable have an order and a difference.
; RUNS: 0 2 => 30 8
; RUNS: 1 3 => 6 12

target triple = "spirv1.6-unknown-vulkan1.3-compute"

%Words = type target("spirv.VulkanBuffer", [0 x i32], 12, 1)
@name = private constant [2 x i8] c"b\00"
@ones = internal addrspace(10) global [3 x i32] [i32 1, i32 2, i32 3]
@tens = internal addrspace(10) global { i32, [2 x i32] } { i32 10, [2 x i32] [i32 20, i32 30] }

define void @main() #0 {
entry:
  %in = call %Words @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @name)
  %out = call %Words @llvm.spv.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr @name)
  %input = call ptr addrspace(11) @llvm.spv.resource.getpointer(%Words %in, i32 0)
  %which = load i32, ptr addrspace(11) %input
  %count.at = getelementptr i32, ptr addrspace(11) %input, i32 1
  %count = load i32, ptr addrspace(11) %count.at
  %is.ones = icmp ne i32 %which, 0
  %start = select i1 %is.ones, ptr addrspace(10) @ones, ptr addrspace(10) @tens
  %end = getelementptr i32, ptr addrspace(10) %start, i32 %count
  br label %loop
loop:
  %at = phi ptr addrspace(10) [ %start, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %total, %loop ]
  %value = load i32, ptr addrspace(10) %at
  %total = add i32 %sum, %value
  %next = getelementptr i32, ptr addrspace(10) %at, i32 1
  %more = icmp ult ptr addrspace(10) %next, %end
  br i1 %more, label %loop, label %exit
exit:
  %high = ptrtoint ptr addrspace(10) %next to i32
  %low = ptrtoint ptr addrspace(10) %start to i32
  %bytes = sub i32 %high, %low
  %first = call ptr addrspace(11) @llvm.spv.resource.getpointer(%Words %out, i32 0)
  store i32 %total, ptr addrspace(11) %first
  %second = call ptr addrspace(11) @llvm.spv.resource.getpointer(%Words %out, i32 1)
  store i32 %bytes, ptr addrspace(11) %second
  ret void
}

attributes #0 = { "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" }
