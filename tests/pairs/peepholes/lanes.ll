; patc: -p std.amdgpu.peepholes.lanes --cpu gfx942 --stats
target triple = "amdgcn-amd-amdhsa"

define i32 @neighbour(i32 %x) {
  %lo = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %lane = call i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 %lo)
  %from = xor i32 %lane, 1
  %byte = shl i32 %from, 2
  %theirs = call i32 @llvm.amdgcn.ds.bpermute(i32 %byte, i32 %x)
  %r = add i32 %x, %theirs
  ret i32 %r
}

define i32 @across_the_quad(i32 %x) {
  %lo = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %lane = call i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 %lo)
  %from = xor i32 %lane, 3
  %byte = shl i32 %from, 2
  %theirs = call i32 @llvm.amdgcn.ds.bpermute(i32 %byte, i32 %x)
  %r = add i32 %x, %theirs
  ret i32 %r
}

define i32 @shifted_first(i32 %x) {
  %lo = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %lane = call i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 %lo)
  %own = shl i32 %lane, 2
  %byte = xor i32 %own, 8
  %theirs = call i32 @llvm.amdgcn.ds.bpermute(i32 %byte, i32 %x)
  %r = add i32 %x, %theirs
  ret i32 %r
}

define i32 @first_of_the_quad(i32 %x) {
  %lo = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %lane = call i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 %lo)
  %from = and i32 %lane, -4
  %byte = shl i32 %from, 2
  %theirs = call i32 @llvm.amdgcn.ds.bpermute(i32 %byte, i32 %x)
  %r = add i32 %x, %theirs
  ret i32 %r
}

define i32 @half_row_mirror(i32 %x) {
  %lo = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %lane = call i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 %lo)
  %from = xor i32 %lane, 7
  %byte = shl i32 %from, 2
  %theirs = call i32 @llvm.amdgcn.ds.bpermute(i32 %byte, i32 %x)
  %r = add i32 %x, %theirs
  ret i32 %r
}

define i32 @half_row_swap(i32 %x) {
  %lo = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %lane = call i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 %lo)
  %from = xor i32 %lane, 8
  %byte = shl i32 %from, 2
  %theirs = call i32 @llvm.amdgcn.ds.bpermute(i32 %byte, i32 %x)
  %r = add i32 %x, %theirs
  ret i32 %r
}

define i32 @row_mirror(i32 %x) {
  %lo = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %lane = call i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 %lo)
  %from = xor i32 %lane, 15
  %byte = shl i32 %from, 2
  %theirs = call i32 @llvm.amdgcn.ds.bpermute(i32 %byte, i32 %x)
  %r = add i32 %x, %theirs
  ret i32 %r
}

define i32 @row_rotation(i32 %x) {
  %lo = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %lane = call i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 %lo)
  %next = add i32 %lane, 3
  %column = and i32 %next, 15
  %row = and i32 %lane, 48
  %from = or i32 %row, %column
  %byte = shl i32 %from, 2
  %theirs = call i32 @llvm.amdgcn.ds.bpermute(i32 %byte, i32 %x)
  %r = add i32 %x, %theirs
  ret i32 %r
}

define i32 @clamped_as_hip_does(i32 %x) {
  %lo = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %lane = call i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 %lo)
  %other = xor i32 %lane, 2
  %base = and i32 %lane, -64
  %end = add i32 %base, 64
  %inside = icmp slt i32 %other, %end
  %from = select i1 %inside, i32 %other, i32 %lane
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

define i32 @next_row(i32 %x) {
  %lo = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %lane = call i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 %lo)
  %from = xor i32 %lane, 16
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

define i32 @keep_other_half(i32 %x) {
  %lo = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %lane = call i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 %lo)
  %from = xor i32 %lane, 32
  %byte = shl i32 %from, 2
  %theirs = call i32 @llvm.amdgcn.ds.bpermute(i32 %byte, i32 %x)
  %r = add i32 %x, %theirs
  ret i32 %r
}

define i32 @keep_next_lane(i32 %x) {
  %lo = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %lane = call i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 %lo)
  %from = add i32 %lane, 1
  %byte = shl i32 %from, 2
  %theirs = call i32 @llvm.amdgcn.ds.bpermute(i32 %byte, i32 %x)
  %r = add i32 %x, %theirs
  ret i32 %r
}

define i32 @keep_data_dependent(i32 %x) {
  %lo = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %lane = call i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 %lo)
  %from = xor i32 %lane, %x
  %byte = shl i32 %from, 2
  %theirs = call i32 @llvm.amdgcn.ds.bpermute(i32 %byte, i32 %x)
  %r = add i32 %x, %theirs
  ret i32 %r
}

define i32 @keep_low_count_only(i32 %x) {
  %lane = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %from = xor i32 %lane, 1
  %byte = shl i32 %from, 2
  %theirs = call i32 @llvm.amdgcn.ds.bpermute(i32 %byte, i32 %x)
  %r = add i32 %x, %theirs
  ret i32 %r
}

define i32 @keep_partial_count(i32 %x) {
  %lo = call i32 @llvm.amdgcn.mbcnt.lo(i32 255, i32 0)
  %lane = call i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 %lo)
  %from = xor i32 %lane, 1
  %byte = shl i32 %from, 2
  %theirs = call i32 @llvm.amdgcn.ds.bpermute(i32 %byte, i32 %x)
  %r = add i32 %x, %theirs
  ret i32 %r
}

define i32 @keep_offset_count(i32 %x) {
  %lo = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 1)
  %lane = call i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 %lo)
  %from = xor i32 %lane, 1
  %byte = shl i32 %from, 2
  %theirs = call i32 @llvm.amdgcn.ds.bpermute(i32 %byte, i32 %x)
  %r = add i32 %x, %theirs
  ret i32 %r
}

define i32 @keep_unknown_active_lanes(i32 %x) {
  %byte = shl i32 5, 2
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

define amdgpu_kernel void @unbounded_leader(ptr addrspace(3) %p, i32 %leader) "uniform-work-group-size"="true" !reqd_work_group_size !0 {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(3) %p, i32 %id
  %x = load i32, ptr addrspace(3) %at
  %byte = shl i32 %leader, 2
  %theirs = call i32 @llvm.amdgcn.ds.bpermute(i32 %byte, i32 %x)
  %r = add i32 %x, %theirs
  store i32 %r, ptr addrspace(3) %at
  ret void
}

define amdgpu_kernel void @leader_by_address(ptr addrspace(3) %p, i32 %leader) "uniform-work-group-size"="true" !reqd_work_group_size !0 {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(3) %p, i32 %id
  %x = load i32, ptr addrspace(3) %at
  %byte = add i32 %leader, 4
  %theirs = call i32 @llvm.amdgcn.ds.bpermute(i32 %byte, i32 %x)
  %r = add i32 %x, %theirs
  store i32 %r, ptr addrspace(3) %at
  ret void
}

define amdgpu_kernel void @keep_unknown_group(ptr addrspace(3) %p, i32 %leader) {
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

define amdgpu_kernel void @keep_partial_wave(ptr addrspace(3) %p, i32 %leader) "uniform-work-group-size"="true" !reqd_work_group_size !1 {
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

define amdgpu_kernel void @keep_divergent_leader(ptr addrspace(3) %p, i32 %leader) "uniform-work-group-size"="true" !reqd_work_group_size !0 {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(3) %p, i32 %id
  %x = load i32, ptr addrspace(3) %at
  %byte = shl i32 %x, 2
  %theirs = call i32 @llvm.amdgcn.ds.bpermute(i32 %byte, i32 %x)
  %r = add i32 %x, %theirs
  store i32 %r, ptr addrspace(3) %at
  ret void
}

define amdgpu_kernel void @keep_under_a_branch(ptr addrspace(3) %p, i32 %leader) "uniform-work-group-size"="true" !reqd_work_group_size !0 {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(3) %p, i32 %id
  %x = load i32, ptr addrspace(3) %at
  %c = icmp eq i32 %x, 0
  br i1 %c, label %then, label %else
else:
  ret void
then:
  %from = and i32 %leader, 63
  %byte = shl i32 %from, 2
  %theirs = call i32 @llvm.amdgcn.ds.bpermute(i32 %byte, i32 %x)
  %r = add i32 %x, %theirs
  store i32 %r, ptr addrspace(3) %at
  ret void
}

!0 = !{i32 64, i32 1, i32 1}
!1 = !{i32 48, i32 1, i32 1}

define float @two_reductions(float %x, float %y) {
  %lo = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %lane = call i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 %lo)
  %from = xor i32 %lane, 2
  %byte = shl i32 %from, 2
  %x.bits = bitcast float %x to i32
  %x.moved = call i32 @llvm.amdgcn.ds.bpermute(i32 %byte, i32 %x.bits)
  %x.theirs = bitcast i32 %x.moved to float
  %x.sum = fadd float %x, %x.theirs
  %y.bits = bitcast float %y to i32
  %y.moved = call i32 @llvm.amdgcn.ds.bpermute(i32 %byte, i32 %y.bits)
  %y.theirs = bitcast i32 %y.moved to float
  %y.sum = fadd float %y, %y.theirs
  %r = fmul float %x.sum, %y.sum
  ret float %r
}

define i32 @swizzle_into_its_user(i32 %x) {
  %theirs = call i32 @llvm.amdgcn.ds.swizzle(i32 %x, i32 60)
  %r = xor i32 %x, %theirs
  ret i32 %r
}

define i32 @keep_swizzle_of_another_mode(i32 %x) {
  %theirs = call i32 @llvm.amdgcn.ds.swizzle(i32 %x, i32 32828)
  %r = xor i32 %x, %theirs
  ret i32 %r
}
