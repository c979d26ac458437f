; LLVM would compile the kernel as an ordinary function.
; patc: --triple x86_64-linux-gnu --emit asm
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k() {
  ret void
}
