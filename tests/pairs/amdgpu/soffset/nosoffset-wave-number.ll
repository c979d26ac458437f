; The number of a wave is uniform, but lives in a vector register: as an `soffset` it would need a loop.
; patc: --cpu gfx942
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %p) !reqd_work_group_size !{i32 256, i32 1, i32 1} {
  %r = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc(ptr addrspace(1) %p, i16 0, i64 1000000, i32 0)
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %wave = lshr i32 %t, 6
  %row = mul i32 %wave, 1028
  %offset = add i32 %row, %t
  call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 0, ptr addrspace(8) %r, i32 %offset, i32 0, i32 0)
  ret void
}
