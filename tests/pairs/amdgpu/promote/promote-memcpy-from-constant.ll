; patc: --cpu gfx942 -p std.amdgpu.promote
; Must be promoted: the array is copied from a constant table, then modified.
; The copy is a load of the table; it does not let the array's address escape.
target triple = "amdgcn-amd-amdhsa"

@start = private addrspace(4) constant [8 x i32] [i32 2, i32 7, i32 1, i32 8, i32 28, i32 18, i32 45, i32 90], align 4
declare void @llvm.memcpy.p5.p4.i32(ptr addrspace(5), ptr addrspace(4), i32, i1)

define i32 @f(i32 %a, i32 %b, i32 %c) {
entry:
  %t = alloca [8 x i32], align 4, addrspace(5)
  call void @llvm.memcpy.p5.p4.i32(ptr addrspace(5) %t, ptr addrspace(4) @start, i32 32, i1 false)
  %i = and i32 %a, 7
  %slot = getelementptr inbounds i32, ptr addrspace(5) %t, i32 %i
  store i32 %c, ptr addrspace(5) %slot, align 4
  %r.i = and i32 %b, 7
  %t.rd = getelementptr inbounds i32, ptr addrspace(5) %t, i32 %r.i
  %r = load i32, ptr addrspace(5) %t.rd, align 4
  ret i32 %r
}
