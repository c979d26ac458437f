; patc: --triple amdgpu9.42-amd-amdhsa
target triple = "amdgcn-amd-amdhsa"
@limit = addrspace(1) global float -inf
