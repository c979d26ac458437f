; GlobalISel gives this to s_bfe_u32, which reads seven bits of the width. So the mask stays.
; patc: --cpu gfx942

target triple = "amdgcn-amd-amdhsa"
define amdgpu_kernel void @keep_scalar_masks(ptr addrspace(1) %out, i32 %x, i32 %at, i32 %n) {
  %m = and i32 %n, 31
  %o = and i32 %at, 31
  %v = call i32 @llvm.amdgcn.ubfe.i32(i32 %x, i32 %o, i32 %m)
  store i32 %v, ptr addrspace(1) %out
  ret void
}
