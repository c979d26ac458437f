; patc: --cpu gfx942 -p std.amdgpu.unroll
; Must not be runtime-unrolled: the LDS loop is nested three deep.
; LLVM's rule stops at depth 2, to leave room for unrolling an outer loop.
target triple = "amdgcn-amd-amdhsa"

@tile = external addrspace(3) global [4096 x i32], align 16

define amdgpu_kernel void @f(ptr addrspace(1) %out, i32 %n, i32 %u) {
entry:
  %tid = call i32 @llvm.amdgcn.workitem.id.x()
  br label %outer
outer:
  %z = phi i32 [ 0, %entry ], [ %z.next, %outer.end ]
  %acc.z = phi i32 [ 1, %entry ], [ %acc.next, %outer.end ]
  br label %middle
middle:
  %y = phi i32 [ 0, %outer ], [ %y.next, %middle.end ]
  %acc.y = phi i32 [ %acc.z, %outer ], [ %acc.next, %middle.end ]
  %start = add i32 %z, %y
  br label %loop
loop:
  %i = phi i32 [ 0, %middle ], [ %i.next, %loop ]
  %acc = phi i32 [ %acc.y, %middle ], [ %acc.next, %loop ]
  %at = xor i32 %start, %i
  %cell = getelementptr inbounds i32, ptr addrspace(3) @tile, i32 %at
  %x = load i32, ptr addrspace(3) %cell, align 4
  %scaled = mul i32 %acc, 31
  %acc.next = xor i32 %scaled, %x
  %i.next = add nuw i32 %i, 1
  %more = icmp ult i32 %i.next, %n
  br i1 %more, label %loop, label %middle.end
middle.end:
  %y.next = add nuw i32 %y, 1
  %more.y = icmp ult i32 %y.next, %u
  br i1 %more.y, label %middle, label %outer.end
outer.end:
  %z.next = add nuw i32 %z, 1
  %more.z = icmp ult i32 %z.next, %u
  br i1 %more.z, label %outer, label %done
done:
  %dst = getelementptr inbounds i32, ptr addrspace(1) %out, i32 %tid
  store i32 %acc.next, ptr addrspace(1) %dst, align 4
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
