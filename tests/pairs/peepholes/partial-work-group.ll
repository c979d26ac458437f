; Without "uniform-work-group-size", the last group may be partial, so lane 63 may be inactive.
; patc: --cpu gfx942

target triple = "amdgcn-amd-amdhsa"
define amdgpu_kernel void @keep_last_lane(ptr addrspace(1) %out) !reqd_work_group_size !0 {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %v = call i32 @llvm.amdgcn.ds.bpermute(i32 252, i32 %x)
  store i32 %v, ptr addrspace(1) %out
  ret void
}
!0 = !{i32 64, i32 1, i32 1}
