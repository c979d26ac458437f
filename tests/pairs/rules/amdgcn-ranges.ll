; patc: --cpu gfx1100
target triple = "amdgcn-amd-amdhsa"
declare void @use(...)

define amdgpu_kernel void @f(i32 %x, i1 %c) "amdgpu-max-num-workgroups"="100,1,1" {
  %lane = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %ballot = call i64 @llvm.amdgcn.ballot.i64(i1 %c)
  %first = call i32 @llvm.amdgcn.readfirstlane(i32 %lane)
  %high = call i32 @llvm.amdgcn.mulhi.u24(i32 %x, i32 %x)
  %sad = call i32 @llvm.amdgcn.sad.u8(i32 %x, i32 %x, i32 5)
  %wraps = call i32 @llvm.amdgcn.sad.u8(i32 %x, i32 %x, i32 %x)
  %a = freeze i32 %group
  %b = freeze i64 %ballot
  %d = freeze i32 %first
  %e = freeze i32 %high
  %f = freeze i32 %sad
  %g = freeze i32 %wraps
  call void (...) @use(i32 %a, i64 %b, i32 %d, i32 %e, i32 %f, i32 %g)
  ret void
}
