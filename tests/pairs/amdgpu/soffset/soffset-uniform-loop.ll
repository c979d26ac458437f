; patc: --cpu gfx942 -p std.amdgpu.soffset
; Must sink %s: it comes from the counter of a loop whose trip count is uniform.
; The vector add disappears from every iteration; the mask keeps it in bounds.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @f(ptr addrspace(1) %buf, ptr addrspace(1) %out, i32 %u, i32 %w) {
entry:
  %rsrc = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %buf, i16 0, i64 65536, i32 159744)
  %tid = call i32 @llvm.amdgcn.workitem.id.x()
  %lane = and i32 %tid, 255
  %d = shl i32 %lane, 2
  br label %sweep
sweep:
  %k = phi i32 [ 0, %entry ], [ %k.next, %sweep ]
  %sum = phi i32 [ 0, %entry ], [ %sum.next, %sweep ]
  %step = mul i32 %k, %w
  %s = and i32 %step, 32764
  %off = add i32 %d, %s
  %x = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %rsrc, i32 %off, i32 0, i32 0)
  %sum.next = add i32 %sum, %x
  %k.next = add i32 %k, 1
  %more = icmp ult i32 %k.next, %u
  br i1 %more, label %sweep, label %done
done:
  %dst = getelementptr inbounds i32, ptr addrspace(1) %out, i32 %lane
  store i32 %sum.next, ptr addrspace(1) %dst, align 4
  ret void
}

declare ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1), i16, i64, i32)
declare i32 @llvm.amdgcn.workitem.id.x()
declare i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8), i32, i32, i32)
