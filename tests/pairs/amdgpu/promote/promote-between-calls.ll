; patc: --cpu gfx942 -p std.amdgpu.promote
; Only the second array lives across the call.
target triple = "amdgcn-amd-amdhsa"

declare void @g()

define i32 @f(i32 %i) {
  %before = alloca [4 x i32], addrspace(5)
  %across = alloca [4 x i32], addrspace(5)
  %p = getelementptr i32, ptr addrspace(5) %before, i32 %i
  store i32 %i, ptr addrspace(5) %p
  %x = load i32, ptr addrspace(5) %before
  store i32 %x, ptr addrspace(5) %across
  call void @g()
  %r = load i32, ptr addrspace(5) %across
  ret i32 %r
}
