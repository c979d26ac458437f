; patc: --cpu gfx942 -p std.amdgpu.promote
; A pointer and a float among integers are kept as their bits.
target triple = "amdgcn-amd-amdhsa"

define float @f(ptr addrspace(1) %p, i32 %i, ptr addrspace(1) %out) {
  %t = alloca [2 x { i32, float, ptr addrspace(1) }], addrspace(5)
  %field = getelementptr { i32, float, ptr addrspace(1) }, ptr addrspace(5) %t, i32 %i, i32 2
  store ptr addrspace(1) %p, ptr addrspace(5) %field
  %first = getelementptr i8, ptr addrspace(5) %t, i32 8
  %q = load ptr addrspace(1), ptr addrspace(5) %first
  store ptr addrspace(1) %q, ptr addrspace(1) %out
  %weight = getelementptr i8, ptr addrspace(5) %t, i32 4
  %r = load float, ptr addrspace(5) %weight
  ret float %r
}
