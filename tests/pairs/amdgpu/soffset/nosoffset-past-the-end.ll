; patc: --cpu gfx942 -p std.amdgpu.soffset
; Must not sink under LLVM's documented rule that soffset escapes the bounds check.
; The 16-byte store can start at 65520 of 65532 records, so its last word must be dropped.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @f(ptr addrspace(1) %buf, ptr addrspace(1) %out, i32 %u, i32 %w) {
entry:
  %rsrc = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %buf, i16 0, i64 65532, i32 159744)
  %tid = call i32 @llvm.amdgcn.workitem.id.x()
  %lane = and i32 %tid, 255
  %d = shl i32 %lane, 4
  %s = and i32 %u, 61440
  %data = insertelement <4 x i32> zeroinitializer, i32 %tid, i32 0
  %off = add nuw i32 %d, %s
  call void @llvm.amdgcn.raw.ptr.buffer.store.v4i32(<4 x i32> %data, ptr addrspace(8) %rsrc, i32 %off, i32 0, i32 0)
  ret void
}

declare ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1), i16, i64, i32)
declare i32 @llvm.amdgcn.workitem.id.x()
declare void @llvm.amdgcn.raw.ptr.buffer.store.v4i32(<4 x i32>, ptr addrspace(8), i32, i32, i32)
