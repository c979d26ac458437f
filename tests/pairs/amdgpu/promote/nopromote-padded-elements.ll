; patc: --cpu gfx942 -p std.amdgpu.promote
; Must not be promoted to <4 x i24>: array entries are 4 bytes apart, vector lanes 3.
; The word read at the end includes a padding byte that the memset defined.
target triple = "amdgcn-amd-amdhsa"

declare void @llvm.memset.p5.i32(ptr addrspace(5), i8, i32, i1)

define i32 @f(i32 %a, i32 %b, i32 %c) {
entry:
  %t = alloca [4 x i24], align 4, addrspace(5)
  call void @llvm.memset.p5.i32(ptr addrspace(5) %t, i8 51, i32 16, i1 false)
  %i = and i32 %a, 3
  %slot = getelementptr inbounds i24, ptr addrspace(5) %t, i32 %i
  %three = trunc i32 %c to i24
  store i24 %three, ptr addrspace(5) %slot, align 4
  %r.i = and i32 %b, 3
  %t.rd = getelementptr inbounds i32, ptr addrspace(5) %t, i32 %r.i
  %r = load i32, ptr addrspace(5) %t.rd, align 4
  ret i32 %r
}
