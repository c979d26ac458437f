; patc: --cpu gfx942 -p std.amdgpu.soffset
; Must not sink: %s is a phi of two constants, but lanes reach it by different paths.
; Range and descriptor are fine; only the control dependence makes it divergent.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @f(ptr addrspace(1) %buf, ptr addrspace(1) %out, i32 %u, i32 %w) {
entry:
  %rsrc = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %buf, i16 0, i64 65536, i32 159744)
  %tid = call i32 @llvm.amdgcn.workitem.id.x()
  %lane = and i32 %tid, 255
  %d = shl i32 %lane, 2
  %low = icmp ult i32 %tid, %u
  br i1 %low, label %mark, label %join
mark:
  store i32 %tid, ptr addrspace(1) %out, align 4
  br label %join
join:
  %s = phi i32 [ 4100, %mark ], [ 8200, %entry ]
  %off = add i32 %d, %s
  %x = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %rsrc, i32 %off, i32 0, i32 0)
  %dst = getelementptr inbounds i32, ptr addrspace(1) %out, i32 %lane
  store i32 %x, ptr addrspace(1) %dst, align 4
  ret void
}

declare ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1), i16, i64, i32)
declare i32 @llvm.amdgcn.workitem.id.x()
declare i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8), i32, i32, i32)
