; patc: --cpu gfx942 -p std.amdgpu.promote
; Must not be promoted: the address leaves as an integer and returns as a pointer.
; The store through that pointer hits the array.
target triple = "amdgcn-amd-amdhsa"

@mailbox = addrspace(1) global i64 0, align 8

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
  %flat = addrspacecast ptr addrspace(5) %t to ptr
  %addr = ptrtoint ptr %flat to i64
  store volatile i64 %addr, ptr addrspace(1) @mailbox, align 8
  %again = load volatile i64, ptr addrspace(1) @mailbox, align 8
  %low = and i32 %a, 12
  %step = zext i32 %low to i64
  %moved = add i64 %again, %step
  %alias = inttoptr i64 %moved to ptr
  store i32 -62, ptr %alias, align 4
  %r.i = and i32 %b, 3
  %t.rd = getelementptr inbounds i32, ptr addrspace(5) %t, i32 %r.i
  %r = load i32, ptr addrspace(5) %t.rd, align 4
  ret i32 %r
}
