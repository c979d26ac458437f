; patc: --emit asm
target triple = "amdgpu9.42-amd-amdhsa"

declare void @llvm.amdgcn.asyncmark()
