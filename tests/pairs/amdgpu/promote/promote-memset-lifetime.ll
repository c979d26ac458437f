; patc: --cpu gfx942 -p std.amdgpu.promote
; Must be promoted: lifetime markers and a whole-array memset of a variable byte.
; The markers are dropped and the memset becomes a splat.
target triple = "amdgcn-amd-amdhsa"

declare void @llvm.memset.p5.i32(ptr addrspace(5), i8, i32, i1)
declare void @llvm.lifetime.start.p5(ptr addrspace(5))
declare void @llvm.lifetime.end.p5(ptr addrspace(5))

define i32 @f(i32 %a, i32 %b, i32 %c) {
entry:
  %t = alloca [8 x i32], align 4, addrspace(5)
  call void @llvm.lifetime.start.p5(ptr addrspace(5) %t)
  %byte = trunc i32 %c to i8
  call void @llvm.memset.p5.i32(ptr addrspace(5) %t, i8 %byte, i32 32, i1 false)
  %i = and i32 %a, 7
  %slot = getelementptr inbounds i32, ptr addrspace(5) %t, i32 %i
  store i32 -94, ptr addrspace(5) %slot, align 4
  %r.i = and i32 %b, 7
  %t.rd = getelementptr inbounds i32, ptr addrspace(5) %t, i32 %r.i
  %r = load i32, ptr addrspace(5) %t.rd, align 4
  call void @llvm.lifetime.end.p5(ptr addrspace(5) %t)
  ret i32 %r
}
