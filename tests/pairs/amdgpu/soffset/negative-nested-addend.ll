; The offset is (u1 + d1) + (u2 + d2). u1 is -16 to -4, so it must stay in voffset; u2 may move.
; patc: --cpu gfx942 -p std.amdgpu.soffset

target triple = "amdgcn-amd-amdhsa"
define amdgpu_kernel void @k(ptr addrspace(1) %p, ptr addrspace(1) %out, i32 %a, i32 %b) {
  %r = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %p, i16 0, i64 1048576, i32 159744)
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %y = call i32 @llvm.amdgcn.workitem.id.y()
  %a4 = shl i32 %a, 2
  %u1 = or i32 %a4, -16
  %x4 = shl i32 %x, 2
  %d1 = add i32 %x4, 16
  %A = add i32 %u1, %d1
  %u2 = and i32 %b, 4092
  %d2 = shl i32 %y, 8
  %B = add i32 %u2, %d2
  %o = add i32 %A, %B
  %v = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %r, i32 %o, i32 0, i32 0)
  store i32 %v, ptr addrspace(1) %out
  ret void
}
