; The callee would save and restore only half of the lanes.
; patc: --cpu gfx1100 --emit asm
target triple = "amdgcn-amd-amdhsa"

define internal void @f() {
  ret void
}

define amdgpu_kernel void @k() "target-features"="+wavefrontsize64" {
  call void @f()
  ret void
}
