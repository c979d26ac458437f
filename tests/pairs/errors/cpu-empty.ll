; LLVM would not give this function the CPU of the module.
; patc: --cpu gfx942 --emit asm
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k() "target-cpu"="" {
  ret void
}
