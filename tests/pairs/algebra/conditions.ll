; Each function fires the rule that it is named after.
; patc: -p std.algebra.conditions --stats

define i1 @join_opposite_tests(i32 %x, i32 %y) {
  %t1 = icmp ult i32 %x, %y
  %t2 = icmp ule i32 %y, %x
  %r = or i1 %t1, %t2
  ret i1 %r
}

define i1 @join_like_bounds(i32 %x) {
  %t1 = icmp slt i32 %x, 20
  %t2 = icmp slt i32 %x, 10
  %r = and i1 %t1, %t2
  ret i1 %r
}

define i1 @and_with_known_value(i32 %x) {
  %t1 = icmp eq i32 %x, 3
  %t2 = icmp ult i32 %x, 10
  %r = and i1 %t1, %t2
  ret i1 %r
}

define i1 @less_or_equal(i32 %x, i32 %y) {
  %t1 = icmp eq i32 %y, %x
  %t2 = icmp sgt i32 %x, %y
  %r = or i1 %t1, %t2
  ret i1 %r
}

define i1 @at_most_and_unequal(i32 %x, i32 %y) {
  %t1 = icmp ule i32 %x, %y
  %t2 = icmp ne i32 %x, %y
  %r = and i1 %t1, %t2
  ret i1 %r
}

define i1 @bounds_check(i32 %x) {
  %t1 = icmp sgt i32 %x, -1
  %t2 = icmp slt i32 %x, 100
  %r = and i1 %t1, %t2
  ret i1 %r
}

define i1 @out_of_bounds_check(i32 %x, i32 %y) {
  %t1 = icmp slt i32 %x, 0
  %t2 = lshr i32 %y, 1
  %t3 = icmp sge i32 %x, %t2
  %r = or i1 %t1, %t3
  ret i1 %r
}

define i1 @join_bit_tests(i32 %x) {
  %t1 = and i32 %x, 1
  %t2 = icmp eq i32 %t1, 0
  %t3 = and i32 %x, 8
  %t4 = icmp eq i32 %t3, 0
  %r = and i1 %t2, %t4
  ret i1 %r
}
