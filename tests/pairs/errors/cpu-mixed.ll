; One module holds code for one CPU.
; patc: --emit asm
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @a() "target-cpu"="gfx942" {
  ret void
}

define amdgpu_kernel void @b() "target-cpu"="gfx1100" {
  ret void
}
