; patc: --cpu gfx9422 --emit asm
target triple = "amdgcn-amd-amdhsa"
