; Each function fires the rule that it is named after.
; patc: -p std.algebra.minmax --stats

define i32 @min_max_self(i32 %x) {
  %r = call i32 @llvm.smax.i32(i32 %x, i32 %x)
  ret i32 %r
}

define i32 @min_max_unsigned_range(i32 %x) {
  %t1 = and i32 %x, 15
  %r = call i32 @llvm.umin.i32(i32 %t1, i32 20)
  ret i32 %r
}

define i32 @min_max_unsigned_range.always_the_bound(i32 %x) {
  %t1 = and i32 %x, 15
  %r = call i32 @llvm.umax.i32(i32 %t1, i32 20)
  ret i32 %r
}

define i32 @min_max_signed_range(i8 %a) {
  %t1 = zext i8 %a to i32
  %r = call i32 @llvm.smax.i32(i32 %t1, i32 0)
  ret i32 %r
}

define i32 @min_max_constant_twice(i32 %x) {
  %t1 = call i32 @llvm.smin.i32(i32 %x, i32 20)
  %r = call i32 @llvm.smin.i32(i32 %t1, i32 10)
  ret i32 %r
}

define i32 @min_max_repeated(i32 %x, i32 %y) {
  %t1 = call i32 @llvm.umin.i32(i32 %x, i32 %y)
  %r = call i32 @llvm.umin.i32(i32 %y, i32 %t1)
  ret i32 %r
}

define i32 @min_max_absorption(i32 %x, i32 %y) {
  %t1 = call i32 @llvm.smax.i32(i32 %y, i32 %x)
  %r = call i32 @llvm.smin.i32(i32 %t1, i32 %x)
  ret i32 %r
}

define i32 @combine_min_and_max(i32 %x, i32 %y) {
  %t1 = call i32 @llvm.smax.i32(i32 %x, i32 %y)
  %t2 = call i32 @llvm.smin.i32(i32 %x, i32 %y)
  %r = add i32 %t1, %t2
  ret i32 %r
}

define i32 @min_max_from_select(i32 %x, i32 %y) {
  %t1 = icmp slt i32 %x, %y
  %r = select i1 %t1, i32 %y, i32 %x
  ret i32 %r
}

define i1 @compare_with_own_bound(i32 %x, i32 %y) {
  %t1 = call i32 @llvm.smax.i32(i32 %x, i32 %y)
  %r = icmp sge i32 %t1, %x
  ret i1 %r
}

define i64 @narrow_min_max(i32 %x, i32 %y) {
  %t1 = sext i32 %x to i64
  %t2 = sext i32 %y to i64
  %r = call i64 @llvm.smin.i64(i64 %t1, i64 %t2)
  ret i64 %r
}

define i32 @abs_from_select(i32 %x) {
  %t1 = icmp slt i32 %x, 0
  %t2 = sub nsw i32 0, %x
  %r = select i1 %t1, i32 %t2, i32 %x
  ret i32 %r
}

define i32 @abs_twice(i32 %x) {
  %t1 = call i32 @llvm.abs.i32(i32 %x, i1 false)
  %r = call i32 @llvm.abs.i32(i32 %t1, i1 false)
  ret i32 %r
}

define i32 @abs_of_negation(i32 %x) {
  %t1 = sub i32 0, %x
  %r = call i32 @llvm.abs.i32(i32 %t1, i1 true)
  ret i32 %r
}

define i32 @abs_non_negative(i32 %x) {
  %t1 = lshr i32 %x, 1
  %r = call i32 @llvm.abs.i32(i32 %t1, i1 false)
  ret i32 %r
}

define i32 @saturate_zero(i32 %x) {
  %r = call i32 @llvm.usub.sat.i32(i32 %x, i32 0)
  ret i32 %r
}

define i32 @saturation_unreached(i8 %a) {
  %t1 = zext i8 %a to i32
  %r = call i32 @llvm.uadd.sat.i32(i32 %t1, i32 1000)
  ret i32 %r
}
