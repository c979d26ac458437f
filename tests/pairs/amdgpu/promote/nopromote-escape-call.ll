; patc: --cpu gfx942 -p std.amdgpu.promote
; Must not be promoted: an external function (POSIX swab) is handed the array.
; It reads words 0..1 and writes words 2..3, which a register copy would miss.
target triple = "amdgcn-amd-amdhsa"

declare void @swab(ptr, ptr, i64)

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
  %from = addrspacecast ptr addrspace(5) %t to ptr
  %to = addrspacecast ptr addrspace(5) %t.2 to ptr
  call void @swab(ptr %from, ptr %to, i64 8)
  %r.i = and i32 %b, 3
  %t.rd = getelementptr inbounds i32, ptr addrspace(5) %t, i32 %r.i
  %r = load i32, ptr addrspace(5) %t.rd, align 4
  ret i32 %r
}
