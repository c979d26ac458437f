; Each function narrowly misses the rule that it is named after, and stays as it is.
; patc: -p std.algebra.minmax --stats

define i32 @min_max_unsigned_range.inside(i32 %x) {
  %t1 = and i32 %x, 15
  %r = call i32 @llvm.umin.i32(i32 %t1, i32 14)
  ret i32 %r
}

define i32 @min_max_signed_range.clamp(i32 %x) {
  %t1 = call i32 @llvm.smax.i32(i32 %x, i32 0)
  %r = call i32 @llvm.smin.i32(i32 %t1, i32 255)
  ret i32 %r
}

define i32 @min_max_absorption.mixed_signs(i32 %x, i32 %y) {
  %t1 = call i32 @llvm.umax.i32(i32 %y, i32 %x)
  %r = call i32 @llvm.smin.i32(i32 %t1, i32 %x)
  ret i32 %r
}

define i32 @min_max_from_select.shared(i32 %x, i32 %y) {
  %t1 = icmp slt i32 %x, %y
  call void (...) @use(i1 %t1)
  %r = select i1 %t1, i32 %y, i32 %x
  ret i32 %r
}

define ptr addrspace(1) @min_max_from_select.pointers(ptr addrspace(1) %p, ptr addrspace(1) %q) {
  %t1 = icmp ult ptr addrspace(1) %p, %q
  %r = select i1 %t1, ptr addrspace(1) %p, ptr addrspace(1) %q
  ret ptr addrspace(1) %r
}

define i1 @compare_with_own_bound.may_be_equal(i32 %x, i32 %y) {
  %t1 = call i32 @llvm.smax.i32(i32 %x, i32 %y)
  %r = icmp sgt i32 %t1, %x
  ret i1 %r
}

define i64 @narrow_min_max.signed_zext(i32 %x, i32 %y) {
  %t1 = zext i32 %x to i64
  %t2 = zext i32 %y to i64
  %r = call i64 @llvm.smin.i64(i64 %t1, i64 %t2)
  ret i64 %r
}

define i32 @abs_from_select.negative_abs(i32 %x) {
  %t1 = icmp slt i32 %x, 0
  %t2 = sub i32 0, %x
  %r = select i1 %t1, i32 %x, i32 %t2
  ret i32 %r
}

define i32 @abs_non_negative.may_be_negative(i32 %x) {
  %r = call i32 @llvm.abs.i32(i32 %x, i1 false)
  ret i32 %r
}

define i32 @saturation_unreached.may_wrap(i32 %x) {
  %r = call i32 @llvm.uadd.sat.i32(i32 %x, i32 1000)
  ret i32 %r
}

declare void @use(...)
