; patc: --emit asm
target triple = "amdgpu9.42-amd-amdhsa"

define b32 @bytes(b32 %b) {
  ret b32 %b
}
