; Each function narrowly misses the rule that it is named after, and stays as it is.
; patc: -p std.algebra.comparisons --stats

define i1 @never_past_unsigned_limit.signed(i32 %x) {
  %r = icmp slt i32 %x, 0
  ret i1 %r
}

define i1 @compare_with_upper_bound.undecided(i32 %x) {
  %t1 = and i32 %x, 15
  %r = icmp ult i32 %t1, 15
  ret i1 %r
}

define i1 @equal_to_impossible_bits.possible(i32 %x) {
  %t1 = and i32 %x, 12
  %r = icmp eq i32 %t1, 4
  ret i1 %r
}

define i1 @compare_with_own_part.may_be_equal(i32 %x, i32 %y) {
  %t1 = and i32 %y, %x
  %r = icmp ult i32 %t1, %x
  ret i1 %r
}

define i1 @compare_with_own_growth.overflow_check(i32 %x, i32 %y) {
  %t1 = add i32 %x, %y
  %r = icmp ult i32 %t1, %x
  ret i1 %r
}

define i1 @invert_comparison.shared(i32 %x, i32 %y) {
  %t1 = icmp slt i32 %x, %y
  call void (...) @use(i1 %t1)
  %r = xor i1 %t1, true
  ret i1 %r
}

define i1 @equal_after_offset.shared(i32 %x) {
  %t1 = add i32 %x, 3
  call void (...) @use(i32 %t1)
  %r = icmp eq i32 %t1, 10
  ret i1 %r
}

define i1 @equal_after_offset.ordered(i32 %x) {
  %t1 = add i32 %x, 3
  %r = icmp ult i32 %t1, 10
  ret i1 %r
}

define i1 @equal_to_own_operand.subtrahend(i32 %x, i32 %y) {
  %t1 = sub i32 %y, %x
  %r = icmp eq i32 %t1, %x
  ret i1 %r
}

define i1 @zero_test_of_sign_bit.another_bit(i32 %x) {
  %t1 = and i32 %x, 1073741824
  %r = icmp ne i32 %t1, 0
  ret i1 %r
}

define i1 @sign_test_of_ashr.positive(i32 %x, i32 %y) {
  %t1 = ashr i32 %x, %y
  %r = icmp sgt i32 %t1, 0
  ret i1 %r
}

define i1 @sign_test_of_difference.may_wrap(i32 %x, i32 %y) {
  %t1 = sub i32 %x, %y
  %r = icmp sgt i32 %t1, 0
  ret i1 %r
}

define i1 @compare_extensions.signed_zext(i32 %x, i32 %y) {
  %t1 = zext i32 %x to i64
  %t2 = zext i32 %y to i64
  %r = icmp slt i64 %t1, %t2
  ret i1 %r
}

define i1 @compare_extended_word.does_not_fit(i32 %x) {
  %t1 = sext i32 %x to i64
  %r = icmp eq i64 %t1, 2147483648
  ret i1 %r
}

declare void @use(...)
