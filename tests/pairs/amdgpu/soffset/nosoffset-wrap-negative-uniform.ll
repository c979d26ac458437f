; patc: --cpu gfx942 -p std.amdgpu.soffset
; Must not sink %s, even with the in-bounds promise: it is negative and nsw is not nuw.
; 4096 + -8 is 4088 in 32 bits, but as a soffset -8 means 4 GiB - 8 further on.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @f(ptr addrspace(1) %buf, ptr addrspace(1) %out, i32 %u, i32 %w) "patc-buffer-in-bounds" {
entry:
  %rsrc = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %buf, i16 0, i64 65536, i32 159744)
  %tid = call i32 @llvm.amdgcn.workitem.id.x()
  %lane = and i32 %tid, 255
  %d = shl i32 %lane, 2
  %high = or disjoint i32 %d, 4096
  %neg = or i32 %u, -1024
  %s = and i32 %neg, -4
  %off = add nsw i32 %high, %s
  %x = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %rsrc, i32 %off, i32 0, i32 0)
  %dst = getelementptr inbounds i32, ptr addrspace(1) %out, i32 %lane
  store i32 %x, ptr addrspace(1) %dst, align 4
  ret void
}

declare ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1), i16, i64, i32)
declare i32 @llvm.amdgcn.workitem.id.x()
declare i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8), i32, i32, i32)
