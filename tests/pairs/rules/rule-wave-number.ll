; patc: --cpu gfx942
target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: @whole_waves(
; CHECK: store i32 %w
define amdgpu_kernel void @whole_waves(ptr addrspace(1) %o) !reqd_work_group_size !0 {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %w = lshr i32 %t, 6
  %f = call i32 @llvm.amdgcn.readfirstlane.i32(i32 %w)
  store i32 %f, ptr addrspace(1) %o
  ret void
}

; CHECK-LABEL: @half_waves(
; CHECK: store i32 %f
define amdgpu_kernel void @half_waves(ptr addrspace(1) %o) !reqd_work_group_size !0 {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %w = lshr i32 %t, 5
  %f = call i32 @llvm.amdgcn.readfirstlane.i32(i32 %w)
  store i32 %f, ptr addrspace(1) %o
  ret void
}

; CHECK-LABEL: @rows_that_split_waves(
; CHECK: store i32 %f
define amdgpu_kernel void @rows_that_split_waves(ptr addrspace(1) %o) !reqd_work_group_size !1 {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %w = lshr i32 %t, 6
  %f = call i32 @llvm.amdgcn.readfirstlane.i32(i32 %w)
  store i32 %f, ptr addrspace(1) %o
  ret void
}

!0 = !{i32 256, i32 1, i32 1}
!1 = !{i32 96, i32 2, i32 1}
