; patc: --cpu gfx942 -p std.amdgpu.soffset
; Must sink each row's offset: four loads then share one voffset register.
; The last row starts at 3 * 16380 at most, so every access is in bounds.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @f(ptr addrspace(1) %buf, ptr addrspace(1) %out, i32 %u, i32 %w) {
entry:
  %rsrc = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %buf, i16 0, i64 131072, i32 159744)
  %tid = call i32 @llvm.amdgcn.workitem.id.x()
  %lane = and i32 %tid, 255
  %d = shl i32 %lane, 2
  %pitch = and i32 %u, 16380
  %s2 = shl i32 %pitch, 1
  %s3 = mul i32 %pitch, 3
  %s0 = and i32 %w, 4092
  %off0 = add i32 %d, %s0
  %off1 = add i32 %d, %pitch
  %off2 = add i32 %d, %s2
  %off3 = add i32 %d, %s3
  %x0 = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %rsrc, i32 %off0, i32 0, i32 0)
  %x1 = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %rsrc, i32 %off1, i32 0, i32 0)
  %x2 = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %rsrc, i32 %off2, i32 0, i32 0)
  %x3 = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %rsrc, i32 %off3, i32 0, i32 0)
  %y0 = xor i32 %x0, %x1
  %y1 = xor i32 %x2, %x3
  %x = xor i32 %y0, %y1
  %dst = getelementptr inbounds i32, ptr addrspace(1) %out, i32 %lane
  store i32 %x, ptr addrspace(1) %dst, align 4
  ret void
}

declare ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1), i16, i64, i32)
declare i32 @llvm.amdgcn.workitem.id.x()
declare i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8), i32, i32, i32)
