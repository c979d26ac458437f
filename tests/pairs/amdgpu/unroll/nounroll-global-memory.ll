; patc: --cpu gfx942 -p std.amdgpu.unroll
; Must not be runtime-unrolled: the same GEP cascade, but into global memory.
; The rule is about LDS only.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @f(ptr addrspace(1) %out, ptr addrspace(1) %src, i32 %n, i32 %u) {
entry:
  %tid = call i32 @llvm.amdgcn.workitem.id.x()
  %row = getelementptr inbounds i32, ptr addrspace(1) %src, i32 %tid
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  %acc = phi i32 [ 1, %entry ], [ %acc.next, %loop ]
  %cell = getelementptr inbounds i32, ptr addrspace(1) %row, i32 %i
  %x = load i32, ptr addrspace(1) %cell, align 4
  %scaled = mul i32 %acc, 31
  %acc.next = xor i32 %scaled, %x
  %i.next = add nuw i32 %i, 1
  %more = icmp ult i32 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  %dst = getelementptr inbounds i32, ptr addrspace(1) %out, i32 %tid
  store i32 %acc.next, ptr addrspace(1) %dst, align 4
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
