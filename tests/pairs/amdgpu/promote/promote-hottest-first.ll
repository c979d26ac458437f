; patc: --cpu gfx942 -p std.amdgpu.promote --set words_in_one_function=8
; The budget holds one array, and the second is used in a loop.
target triple = "amdgcn-amd-amdhsa"

define i32 @f(i32 %n) {
entry:
  %cold = alloca [8 x i32], addrspace(5)
  %hot = alloca [8 x i32], addrspace(5)
  store i32 %n, ptr addrspace(5) %cold
  store i32 %n, ptr addrspace(5) %cold
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr i32, ptr addrspace(5) %hot, i32 %i
  store i32 %i, ptr addrspace(5) %p
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  %r = load i32, ptr addrspace(5) %cold
  ret i32 %r
}
