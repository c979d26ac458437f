; patc: --cpu gfx942 --emit obj
target triple = "amdgcn-amd-amdhsa"

@tile = addrspace(3) global [100000 x i32] poison

define amdgpu_kernel void @f(i32 %i) {
  %p = getelementptr i32, ptr addrspace(3) @tile, i32 %i
  store volatile i32 0, ptr addrspace(3) %p
  ret void
}
