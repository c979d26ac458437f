; Each part is a multiple of 4, as an atomic needs.
; patc: --cpu gfx942 -p std.amdgpu.soffset

target triple = "amdgcn-amd-amdhsa"
define amdgpu_kernel void @k(ptr addrspace(1) %p, i32 %b) {
  %r = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %p, i16 0, i64 1048576, i32 159744)
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %b4 = and i32 %b, 4092
  %x4 = shl i32 %x, 2
  %o = add i32 %b4, %x4
  %v = call i32 @llvm.amdgcn.raw.ptr.buffer.atomic.add.i32(i32 1, ptr addrspace(8) %r, i32 %o, i32 0, i32 0)
  ret void
}
