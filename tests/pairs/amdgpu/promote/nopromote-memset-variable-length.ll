; patc: --cpu gfx942 -p std.amdgpu.promote
; Must not be promoted as a splat: the memset's length is anything from 0 to 15 bytes.
; It can stop in the middle of a word.
target triple = "amdgcn-amd-amdhsa"

declare void @llvm.memset.p5.i32(ptr addrspace(5), i8, i32, i1)

define i32 @f(i32 %a, i32 %b, i32 %c) {
entry:
  %t = alloca [4 x i32], align 4, addrspace(5)
  store i32 %c, ptr addrspace(5) %t, align 4
  %t.1 = getelementptr inbounds i32, ptr addrspace(5) %t, i32 1
  store i32 1009, ptr addrspace(5) %t.1, align 4
  %t.2 = getelementptr inbounds i32, ptr addrspace(5) %t, i32 2
  store i32 %b, ptr addrspace(5) %t.2, align 4
  %t.3 = getelementptr inbounds i32, ptr addrspace(5) %t, i32 3
  store i32 2003, ptr addrspace(5) %t.3, align 4
  %len = and i32 %a, 15
  call void @llvm.memset.p5.i32(ptr addrspace(5) %t, i8 -86, i32 %len, i1 false)
  %r.i = and i32 %b, 3
  %t.rd = getelementptr inbounds i32, ptr addrspace(5) %t, i32 %r.i
  %r = load i32, ptr addrspace(5) %t.rd, align 4
  ret i32 %r
}
