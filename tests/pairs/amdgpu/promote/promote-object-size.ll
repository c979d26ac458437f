; patc: --cpu gfx942 -p std.amdgpu.promote
target triple = "amdgcn-amd-amdhsa"

define i32 @f(i32 %i) {
  %a = alloca [8 x i32], addrspace(5)
  %size = call i32 @llvm.objectsize.i32.p5(ptr addrspace(5) %a, i1 false, i1 true, i1 false)
  %p = getelementptr i32, ptr addrspace(5) %a, i32 %i
  store i32 %size, ptr addrspace(5) %p
  %r = load i32, ptr addrspace(5) %a
  ret i32 %r
}
