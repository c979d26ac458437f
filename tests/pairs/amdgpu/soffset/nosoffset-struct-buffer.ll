; patc: --cpu gfx942 -p std.amdgpu.soffset
; Must not sink: in an indexed access num_records counts 64-byte records, not bytes.
; RDNA can also check voffset against the stride, a check that soffset would bypass.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @f(ptr addrspace(1) %buf, ptr addrspace(1) %out, i32 %u, i32 %w) {
entry:
  %rsrc = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %buf, i16 64, i64 65536, i32 159744)
  %tid = call i32 @llvm.amdgcn.workitem.id.x()
  %lane = and i32 %tid, 255
  %d = shl i32 %lane, 2
  %s = and i32 %u, 32764
  %off = add i32 %d, %s
  %x = call i32 @llvm.amdgcn.struct.ptr.buffer.load.i32(ptr addrspace(8) %rsrc, i32 %lane, i32 %off, i32 0, i32 0)
  %dst = getelementptr inbounds i32, ptr addrspace(1) %out, i32 %lane
  store i32 %x, ptr addrspace(1) %dst, align 4
  ret void
}

declare ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1), i16, i64, i32)
declare i32 @llvm.amdgcn.workitem.id.x()
declare i32 @llvm.amdgcn.struct.ptr.buffer.load.i32(ptr addrspace(8), i32, i32, i32, i32)
