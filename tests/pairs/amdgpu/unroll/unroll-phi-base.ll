; patc: --cpu gfx942 -p std.amdgpu.unroll
; Must be runtime-unrolled: the base is a phi, before the loop, of two LDS pointers.
; Both lead back to globals; LLVM 22 stops at the phi.
target triple = "amdgcn-amd-amdhsa"

@tile = external addrspace(3) global [4096 x i32], align 16
@spare = external addrspace(3) global [4096 x i32], align 16

define amdgpu_kernel void @f(ptr addrspace(1) %out, i32 %n, i32 %u) {
entry:
  %tid = call i32 @llvm.amdgcn.workitem.id.x()
  %first = icmp eq i32 %u, 0
  br i1 %first, label %ready, label %swap
swap:
  %other = getelementptr inbounds i32, ptr addrspace(3) @spare, i32 %tid
  store i32 %u, ptr addrspace(3) %other, align 4
  br label %ready
ready:
  %row = phi ptr addrspace(3) [ @tile, %entry ], [ %other, %swap ]
  br label %loop
loop:
  %i = phi i32 [ 0, %ready ], [ %i.next, %loop ]
  %acc = phi i32 [ 1, %ready ], [ %acc.next, %loop ]
  %cell = getelementptr inbounds i32, ptr addrspace(3) %row, i32 %i
  %x = load i32, ptr addrspace(3) %cell, align 4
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
