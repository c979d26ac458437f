; patc: --cpu gfx942 -p std.amdgpu.promote
; A variable index into 13 words would go through scratch.
target triple = "amdgcn-amd-amdhsa"

define i32 @f(i32 %i) {
  %a = alloca [13 x i32], addrspace(5)
  %p = getelementptr i32, ptr addrspace(5) %a, i32 %i
  store i32 %i, ptr addrspace(5) %p
  %r = load i32, ptr addrspace(5) %a
  ret i32 %r
}
