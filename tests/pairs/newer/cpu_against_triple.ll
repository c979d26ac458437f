; patc: --cpu gfx942
target triple = "amdgpu9.0a-amd-amdhsa"
