; A pointer steps through 12-byte Workgroup records and stores a half-word in each. Only the stride shows that it
; never lands in a word, where the store would race.
; RUNS: 7 1 => 7
; RUNS: 300 2 => 300

target triple = "spirv1.6-unknown-vulkan1.3-compute"

%Words = type target("spirv.VulkanBuffer", [0 x i32], 12, 1)
%Record = type { i32, i16, i16, i32 }
@records = internal addrspace(3) global [3 x %Record] undef
@name = private constant [2 x i8] c"b\00"

define void @main() #0 {
entry:
  %in = call %Words @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @name)
  %out = call %Words @llvm.spv.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr @name)
  %a.in = call ptr addrspace(11) @llvm.spv.resource.getpointer(%Words %in, i32 0)
  %b.in = call ptr addrspace(11) @llvm.spv.resource.getpointer(%Words %in, i32 1)
  %a = load i16, ptr addrspace(11) %a.in
  %b = load i32, ptr addrspace(11) %b.in
  %last = getelementptr inbounds %Record, ptr addrspace(3) @records, i32 %b
  br label %loop
loop:
  %p = phi ptr addrspace(3) [ @records, %entry ], [ %next, %loop ]
  %field = getelementptr inbounds i8, ptr addrspace(3) %p, i32 6
  store i16 %a, ptr addrspace(3) %field
  %next = getelementptr inbounds i8, ptr addrspace(3) %p, i32 12
  %done = icmp eq ptr addrspace(3) %p, %last
  br i1 %done, label %exit, label %loop
exit:
  %half = load i16, ptr addrspace(3) getelementptr inbounds (i8, ptr addrspace(3) @records, i32 18)
  %v = zext i16 %half to i32
  %v.out = call ptr addrspace(11) @llvm.spv.resource.getpointer(%Words %out, i32 0)
  store i32 %v, ptr addrspace(11) %v.out
  ret void
}

attributes #0 = { "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" }
