; Each function narrowly misses the rule that it is named after, and stays as it is.
; patc: -p std.algebra.conditions --stats

define i1 @join_opposite_tests.not_opposite(i32 %x, i32 %y, i32 %z) {
  %t1 = icmp ule i32 %x, %y
  %t2 = icmp uge i32 %x, %z
  %r = and i1 %t1, %t2
  ret i1 %r
}

define i1 @join_like_bounds.unequal(i32 %x) {
  %t1 = icmp ne i32 %x, 20
  %t2 = icmp ne i32 %x, 10
  %r = and i1 %t1, %t2
  ret i1 %r
}

define i1 @bounds_check.bound_may_be_negative(i32 %x, i32 %y) {
  %t1 = icmp sgt i32 %x, -1
  %t2 = icmp slt i32 %x, %y
  %r = and i1 %t1, %t2
  ret i1 %r
}

define i1 @join_bit_tests.both_set(i32 %x) {
  %t1 = and i32 %x, 1
  %t2 = icmp ne i32 %t1, 0
  %t3 = and i32 %x, 8
  %t4 = icmp ne i32 %t3, 0
  %r = and i1 %t2, %t4
  ret i1 %r
}
