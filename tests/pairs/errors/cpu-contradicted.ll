; The object would be marked for one CPU and encoded for the other.
; patc: --cpu gfx1100 --emit obj --stats
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k() "target-cpu"="gfx942" {
  ret void
}
