; patc: --llvm-passes loop-unrol
target triple = "amdgcn-amd-amdhsa"
