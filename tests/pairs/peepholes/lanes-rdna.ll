; patc: -p std.amdgpu.peepholes.lanes --cpu gfx1100 --stats
target triple = "amdgcn-amd-amdhsa"

define i32 @low_count_is_the_lane(i32 %x) {
  %lane = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %from = xor i32 %lane, 1
  %byte = shl i32 %from, 2
  %theirs = call i32 @llvm.amdgcn.ds.bpermute(i32 %byte, i32 %x)
  %r = add i32 %x, %theirs
  ret i32 %r
}

define i32 @next_quad(i32 %x) {
  %lo = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %lane = call i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 %lo)
  %from = xor i32 %lane, 4
  %byte = shl i32 %from, 2
  %theirs = call i32 @llvm.amdgcn.ds.bpermute(i32 %byte, i32 %x)
  %r = add i32 %x, %theirs
  ret i32 %r
}

define i32 @sixth_of_the_row(i32 %x) {
  %lo = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %lane = call i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 %lo)
  %row = and i32 %lane, 48
  %from = or i32 %row, 5
  %byte = shl i32 %from, 2
  %theirs = call i32 @llvm.amdgcn.ds.bpermute(i32 %byte, i32 %x)
  %r = add i32 %x, %theirs
  ret i32 %r
}

define i32 @next_row(i32 %x) {
  %lo = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %lane = call i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 %lo)
  %from = xor i32 %lane, 16
  %byte = shl i32 %from, 2
  %theirs = call i32 @llvm.amdgcn.ds.bpermute(i32 %byte, i32 %x)
  %r = add i32 %x, %theirs
  ret i32 %r
}

define amdgpu_kernel void @leader(ptr addrspace(3) %p, i32 %leader) "uniform-work-group-size"="true" !reqd_work_group_size !0 {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(3) %p, i32 %id
  %x = load i32, ptr addrspace(3) %at
  %from = and i32 %leader, 63
  %byte = shl i32 %from, 2
  %theirs = call i32 @llvm.amdgcn.ds.bpermute(i32 %byte, i32 %x)
  %r = add i32 %x, %theirs
  store i32 %r, ptr addrspace(3) %at
  ret void
}

define i32 @neighbour_in_wave64(i32 %x) "target-features"="+wavefrontsize64" {
  %lo = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %lane = call i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 %lo)
  %from = xor i32 %lane, 1
  %byte = shl i32 %from, 2
  %theirs = call i32 @llvm.amdgcn.ds.bpermute(i32 %byte, i32 %x)
  %r = add i32 %x, %theirs
  ret i32 %r
}

define i32 @keep_other_half_in_wave64(i32 %x) "target-features"="+wavefrontsize64" {
  %lo = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %lane = call i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 %lo)
  %from = xor i32 %lane, 32
  %byte = shl i32 %from, 2
  %theirs = call i32 @llvm.amdgcn.ds.bpermute(i32 %byte, i32 %x)
  %r = add i32 %x, %theirs
  ret i32 %r
}

define i32 @keep_low_count_in_wave64(i32 %x) "target-features"="+wavefrontsize64" {
  %lane = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %from = xor i32 %lane, 1
  %byte = shl i32 %from, 2
  %theirs = call i32 @llvm.amdgcn.ds.bpermute(i32 %byte, i32 %x)
  %r = add i32 %x, %theirs
  ret i32 %r
}

define amdgpu_kernel void @keep_leader_in_wave64(ptr addrspace(3) %p, i32 %leader) "target-features"="+wavefrontsize64" "uniform-work-group-size"="true" !reqd_work_group_size !0 {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(3) %p, i32 %id
  %x = load i32, ptr addrspace(3) %at
  %from = and i32 %leader, 63
  %byte = shl i32 %from, 2
  %theirs = call i32 @llvm.amdgcn.ds.bpermute(i32 %byte, i32 %x)
  %r = add i32 %x, %theirs
  store i32 %r, ptr addrspace(3) %at
  ret void
}

!0 = !{i32 64, i32 1, i32 1}
