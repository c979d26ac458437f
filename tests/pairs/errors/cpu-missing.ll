; LLVM would choose gfx700.
; patc: --emit asm
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k() {
  ret void
}
