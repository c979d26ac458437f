; patc: --cpu gfx942 -p std.amdgpu.promote
; Must not be promoted element-wise: only one low bit of the byte offset is known zero.
; At offsets 2 and 6 the store straddles two words, so offset >> 2 is not exact.
target triple = "amdgcn-amd-amdhsa"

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
  %off = and i32 %a, 6
  %slot = getelementptr inbounds i8, ptr addrspace(5) %t, i32 %off
  store i32 305419896, ptr addrspace(5) %slot, align 2
  %r.i = and i32 %b, 3
  %t.rd = getelementptr inbounds i32, ptr addrspace(5) %t, i32 %r.i
  %r = load i32, ptr addrspace(5) %t.rd, align 4
  ret i32 %r
}
