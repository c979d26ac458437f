; patc: --cpu gfx942 -p std.amdgpu.promote
; Must be promoted: an array of { i32, float }, both fields four bytes wide.
; The float field is kept as its bits in an i32 vector.
target triple = "amdgcn-amd-amdhsa"

define i32 @f(i32 %a, i32 %b, i32 %c) {
entry:
  %t = alloca [4 x { i32, float }], align 4, addrspace(5)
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
  %i = and i32 %a, 3
  %small = and i32 %c, 1023
  %weight = uitofp i32 %small to float
  %field = getelementptr inbounds { i32, float }, ptr addrspace(5) %t, i32 %i, i32 1
  store float %weight, ptr addrspace(5) %field, align 4
  %r.i = and i32 %b, 7
  %t.rd = getelementptr inbounds i32, ptr addrspace(5) %t, i32 %r.i
  %r = load i32, ptr addrspace(5) %t.rd, align 4
  ret i32 %r
}
