; patc: --cpu gfx942 -p std.amdgpu.unroll
; Must be runtime-unrolled: twelve GEPs lie between the loop's GEP and the LDS global.
; LLVM 22 looks through at most ten.
target triple = "amdgcn-amd-amdhsa"

@tile = external addrspace(3) global [4096 x i32], align 16

define amdgpu_kernel void @f(ptr addrspace(1) %out, i32 %n, i32 %u) {
entry:
  %tid = call i32 @llvm.amdgcn.workitem.id.x()
  %hop1 = getelementptr inbounds i32, ptr addrspace(3) @tile, i32 %tid
  %hop2 = getelementptr inbounds [2 x i32], ptr addrspace(3) %hop1, i32 %tid
  %hop3 = getelementptr inbounds [3 x i32], ptr addrspace(3) %hop2, i32 %u
  %hop4 = getelementptr inbounds [4 x i32], ptr addrspace(3) %hop3, i32 %tid
  %hop5 = getelementptr inbounds [5 x i32], ptr addrspace(3) %hop4, i32 %u
  %hop6 = getelementptr inbounds [6 x i32], ptr addrspace(3) %hop5, i32 %tid
  %hop7 = getelementptr inbounds [7 x i32], ptr addrspace(3) %hop6, i32 %u
  %hop8 = getelementptr inbounds [8 x i32], ptr addrspace(3) %hop7, i32 %tid
  %hop9 = getelementptr inbounds [9 x i32], ptr addrspace(3) %hop8, i32 %u
  %hop10 = getelementptr inbounds [10 x i32], ptr addrspace(3) %hop9, i32 %tid
  %hop11 = getelementptr inbounds [11 x i32], ptr addrspace(3) %hop10, i32 %u
  %row = getelementptr inbounds [12 x i32], ptr addrspace(3) %hop11, i32 %tid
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
