; LLVM would leave the kernel out.
; patc: --cpu gfx942 --emit asm
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k() "target-features"="+gfx9-insts,+gfx11-insts" {
  ret void
}
