; patc: --cpu gfx942 -p std.amdgpu.promote
; What is assumed of the pointer goes with the array.
target triple = "amdgcn-amd-amdhsa"
define i32 @f(i32 %i, i32 %x) {
  %a = alloca [8 x i32], align 16, addrspace(5)
  store <8 x i32> zeroinitializer, ptr addrspace(5) %a
  call void @llvm.assume(i1 true) ["align"(ptr addrspace(5) %a, i32 16)]
  %p = getelementptr inbounds i32, ptr addrspace(5) %a, i32 %i
  store i32 %x, ptr addrspace(5) %p
  %r = load i32, ptr addrspace(5) %a
  ret i32 %r
}
