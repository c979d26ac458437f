; patc: --cpu gfx942 -p std.amdgpu.promote
; Must be promoted if the size limit is 16 words or more: one plain variable index.
; LLVM 22 declines only because a callable function has a budget of 8 words.
target triple = "amdgcn-amd-amdhsa"

define i32 @f(i32 %a, i32 %b, i32 %c) {
entry:
  %t = alloca [16 x i32], align 4, addrspace(5)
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
  %t.8 = getelementptr inbounds i32, ptr addrspace(5) %t, i32 8
  store i32 6007, ptr addrspace(5) %t.8, align 4
  %t.9 = getelementptr inbounds i32, ptr addrspace(5) %t, i32 9
  store i32 7013, ptr addrspace(5) %t.9, align 4
  %t.10 = getelementptr inbounds i32, ptr addrspace(5) %t, i32 10
  store i32 8009, ptr addrspace(5) %t.10, align 4
  %t.11 = getelementptr inbounds i32, ptr addrspace(5) %t, i32 11
  store i32 9001, ptr addrspace(5) %t.11, align 4
  %t.12 = getelementptr inbounds i32, ptr addrspace(5) %t, i32 12
  store i32 10007, ptr addrspace(5) %t.12, align 4
  %t.13 = getelementptr inbounds i32, ptr addrspace(5) %t, i32 13
  store i32 11003, ptr addrspace(5) %t.13, align 4
  %t.14 = getelementptr inbounds i32, ptr addrspace(5) %t, i32 14
  store i32 12007, ptr addrspace(5) %t.14, align 4
  %t.15 = getelementptr inbounds i32, ptr addrspace(5) %t, i32 15
  store i32 13001, ptr addrspace(5) %t.15, align 4
  %i = and i32 %a, 15
  %slot = getelementptr inbounds i32, ptr addrspace(5) %t, i32 %i
  store i32 -100, ptr addrspace(5) %slot, align 4
  %r.i = and i32 %b, 15
  %t.rd = getelementptr inbounds i32, ptr addrspace(5) %t, i32 %r.i
  %r = load i32, ptr addrspace(5) %t.rd, align 4
  ret i32 %r
}
