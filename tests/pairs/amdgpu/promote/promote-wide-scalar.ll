; patc: --cpu gfx942 -p std.amdgpu.promote
; Must be promoted: an i64 counter is incremented across two i32 elements.
; The target is little-endian, so the lower element holds the low half.
target triple = "amdgcn-amd-amdhsa"

define i32 @f(i32 %a, i32 %b, i32 %c) {
entry:
  %t = alloca [8 x i32], align 4, addrspace(5)
  store i32 %c, ptr addrspace(5) %t, align 4
  %t.1 = getelementptr inbounds i32, ptr addrspace(5) %t, i32 1
  store i32 1009, ptr addrspace(5) %t.1, align 4
  %t.2 = getelementptr inbounds i32, ptr addrspace(5) %t, i32 2
  store i32 %b, ptr addrspace(5) %t.2, align 4
  %t.3 = getelementptr inbounds i32, ptr addrspace(5) %t, i32 3
  store i32 2003, ptr addrspace(5) %t.3, align 4
  %t.4 = getelementptr inbounds i32, ptr addrspace(5) %t, i32 4
  store i32 %a, ptr addrspace(5) %t.4, align 4
  %t.5 = getelementptr inbounds i32, ptr addrspace(5) %t, i32 5
  store i32 3001, ptr addrspace(5) %t.5, align 4
  %t.6 = getelementptr inbounds i32, ptr addrspace(5) %t, i32 6
  store i32 4007, ptr addrspace(5) %t.6, align 4
  %t.7 = getelementptr inbounds i32, ptr addrspace(5) %t, i32 7
  store i32 5011, ptr addrspace(5) %t.7, align 4
  %i = and i32 %a, 6
  %both = getelementptr inbounds i32, ptr addrspace(5) %t, i32 %i
  %old = load i64, ptr addrspace(5) %both, align 4
  %new = add i64 %old, 4294967295
  store i64 %new, ptr addrspace(5) %both, align 4
  %r.i = and i32 %b, 7
  %t.rd = getelementptr inbounds i32, ptr addrspace(5) %t, i32 %r.i
  %r = load i32, ptr addrspace(5) %t.rd, align 4
  ret i32 %r
}
