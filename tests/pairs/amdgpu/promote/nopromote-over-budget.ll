; patc: --cpu gfx942 -p std.amdgpu.promote --set registers_to_spare=-64
; One array is too large. Two more use up the function's budget, so the last stays in memory.
target triple = "amdgcn-amd-amdhsa"

define void @f() {
  %large = alloca [33 x i32], addrspace(5)
  %first = alloca [32 x i32], addrspace(5)
  %second = alloca [32 x i32], addrspace(5)
  %last = alloca [2 x i32], addrspace(5)
  store i32 0, ptr addrspace(5) %large
  store i32 0, ptr addrspace(5) %first
  store i32 0, ptr addrspace(5) %second
  store i32 0, ptr addrspace(5) %last
  ret void
}
