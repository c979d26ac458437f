; LLVM would leave the kernel out.
; patc: --cpu gfx1250 --emit asm
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k() "target-features"="+wavefrontsize64" {
  ret void
}
