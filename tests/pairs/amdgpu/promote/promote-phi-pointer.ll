; patc: --cpu gfx942 -p std.amdgpu.promote
; Must be promoted: a three-way phi of pointers into the same array, one arm storing.
; The pointer phi becomes an index phi and the contents need a vector phi.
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
  %way = and i32 %c, 3
  switch i32 %way, label %join [ i32 0, label %front i32 1, label %rear ]
front:
  %i = and i32 %a, 3
  %p.front = getelementptr inbounds i32, ptr addrspace(5) %t, i32 %i
  store i32 -1, ptr addrspace(5) %t.5, align 4
  br label %join
rear:
  %j = lshr i32 %a, 30
  %p.rear = getelementptr inbounds i32, ptr addrspace(5) %t.4, i32 %j
  br label %join
join:
  %slot = phi ptr addrspace(5) [ %t.3, %entry ], [ %p.front, %front ], [ %p.rear, %rear ]
  %old = load i32, ptr addrspace(5) %slot, align 4
  %new = add i32 %old, 86
  store i32 %new, ptr addrspace(5) %slot, align 4
  %r.i = and i32 %b, 7
  %t.rd = getelementptr inbounds i32, ptr addrspace(5) %t, i32 %r.i
  %r = load i32, ptr addrspace(5) %t.rd, align 4
  ret i32 %r
}
