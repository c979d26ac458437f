; The function is for a CPU of another architecture.
; patc: --triple amdgcn-amd-amdhsa --cpu gfx942 --emit asm
target triple = "x86_64-unknown-linux-gnu"

define void @f() "target-cpu"="x86-64" {
  ret void
}
