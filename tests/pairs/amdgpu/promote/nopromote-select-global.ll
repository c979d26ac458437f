; patc: --cpu gfx942 -p std.amdgpu.promote
; Must not be promoted as if the select had one base: it picks the array or a global.
; An unconditional insertelement would change the array and lose the global's store.
target triple = "amdgcn-amd-amdhsa"

@spill = addrspace(1) global i32 0, align 4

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
  store i32 5, ptr addrspace(1) @spill, align 4
  %i = and i32 %a, 3
  %slot = getelementptr inbounds i32, ptr addrspace(5) %t, i32 %i
  %inside = addrspacecast ptr addrspace(5) %slot to ptr
  %outside = addrspacecast ptr addrspace(1) @spill to ptr
  %odd = trunc i32 %c to i1
  %either = select i1 %odd, ptr %inside, ptr %outside
  store i32 -65, ptr %either, align 4
  %r.i = and i32 %b, 3
  %t.rd = getelementptr inbounds i32, ptr addrspace(5) %t, i32 %r.i
  %r = load i32, ptr addrspace(5) %t.rd, align 4
  %g = load i32, ptr addrspace(1) @spill, align 4
  %mix = xor i32 %r, %g
  ret i32 %mix
}
