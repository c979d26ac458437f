; Each function fires the rule that it is named after.
; patc: -p std.algebra.addresses --stats

target triple = "amdgcn-amd-amdhsa"

define ptr addrspace(1) @step_by_zero(ptr addrspace(1) %p) {
  %r = getelementptr i32, ptr addrspace(1) %p, i64 0
  ret ptr addrspace(1) %r
}

define ptr addrspace(1) @step_and_back(i64 %w, ptr addrspace(1) %p) {
  %t1 = getelementptr i32, ptr addrspace(1) %p, i64 %w
  %t2 = sub i64 0, %w
  %r = getelementptr i32, ptr addrspace(1) %t1, i64 %t2
  ret ptr addrspace(1) %r
}

define i64 @distance_to_offset(i64 %w, ptr addrspace(1) %p) {
  %t1 = getelementptr i8, ptr addrspace(1) %p, i64 %w
  %t2 = ptrtoint ptr addrspace(1) %t1 to i64
  %t3 = ptrtoint ptr addrspace(1) %p to i64
  %r = sub i64 %t2, %t3
  ret i64 %r
}

define i1 @equal_offsets(i32 %x, i32 %y, ptr addrspace(1) %p) {
  %t1 = getelementptr i8, ptr addrspace(1) %p, i32 %x
  %t2 = getelementptr i8, ptr addrspace(1) %p, i32 %y
  %r = icmp eq ptr addrspace(1) %t1, %t2
  ret i1 %r
}
