; patc: --cpu gfx942 -p std.amdgpu.unroll
; Must be runtime-unrolled: the loop's GEP is based on another GEP,
; whose underlying object is an LDS global. Unrolled reads can merge into wider ones.
target triple = "amdgcn-amd-amdhsa"

@tile = external addrspace(3) global [4096 x i32], align 16

define amdgpu_kernel void @f(ptr addrspace(1) %out, i32 %n, i32 %u) {
entry:
  %tid = call i32 @llvm.amdgcn.workitem.id.x()
  %row = getelementptr inbounds i32, ptr addrspace(3) @tile, i32 %tid
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  %acc = phi i32 [ 1, %entry ], [ %acc.next, %loop ]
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
