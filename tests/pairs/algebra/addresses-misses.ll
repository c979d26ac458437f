; Each function narrowly misses the rule that it is named after, and stays as it is.
; patc: -p std.algebra.addresses --stats

target triple = "amdgcn-amd-amdhsa"

define ptr addrspace(3) @step_by_zero.in_lds(ptr addrspace(3) %l) {
  %r = getelementptr i32, ptr addrspace(3) %l, i32 0
  ret ptr addrspace(3) %r
}

define ptr addrspace(1) @step_and_back.narrow_index(i32 %x, ptr addrspace(1) %p) {
  %t1 = getelementptr i32, ptr addrspace(1) %p, i32 %x
  %t2 = sub i32 0, %x
  %r = getelementptr i32, ptr addrspace(1) %t1, i32 %t2
  ret ptr addrspace(1) %r
}

define i64 @distance_to_offset.from_another(i64 %w, ptr addrspace(1) %p, ptr addrspace(1) %q) {
  %t1 = getelementptr i8, ptr addrspace(1) %p, i64 %w
  %t2 = ptrtoint ptr addrspace(1) %t1 to i64
  %t3 = ptrtoint ptr addrspace(1) %q to i64
  %r = sub i64 %t2, %t3
  ret i64 %r
}

define i1 @equal_offsets.wide_index(i64 %w, i64 %k, ptr addrspace(3) %l) {
  %t1 = getelementptr i8, ptr addrspace(3) %l, i64 %w
  %t2 = getelementptr i8, ptr addrspace(3) %l, i64 %k
  %r = icmp eq ptr addrspace(3) %t1, %t2
  ret i1 %r
}
