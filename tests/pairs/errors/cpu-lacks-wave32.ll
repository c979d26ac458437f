; LLVM would leave the kernel out.
; patc: --cpu gfx942 --emit asm
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k() "target-features"="+wavefrontsize32" {
  ret void
}
