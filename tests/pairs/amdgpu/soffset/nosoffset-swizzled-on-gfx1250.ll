; On gfx1250, bit 0 of the flags is the swizzle.
; patc: --cpu gfx1250 -p std.amdgpu.soffset

target triple = "amdgcn-amd-amdhsa"
define amdgpu_kernel void @k(ptr addrspace(1) %p, ptr addrspace(1) %out, i32 %b) {
  %r = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %p, i16 0, i64 1048576, i32 805306369)
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %u = and i32 %b, 4092
  %d = shl i32 %x, 2
  %o = add i32 %u, %d
  %v = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %r, i32 %o, i32 0, i32 0)
  store i32 %v, ptr addrspace(1) %out
  ret void
}
