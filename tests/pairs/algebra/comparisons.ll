; Each function fires the rule that it is named after.
; patc: -p std.algebra.comparisons --stats

define i1 @compare_self(i32 %x) {
  %r = icmp sle i32 %x, %x
  ret i1 %r
}

define i1 @never_past_unsigned_limit(i32 %x) {
  %r = icmp ugt i32 0, %x
  ret i1 %r
}

define <4 x i1> @always_within_unsigned_limit(<4 x i32> %v) {
  %r = icmp ule <4 x i32> %v, splat (i32 -1)
  ret <4 x i1> %r
}

define i1 @compare_with_upper_bound(i32 %x) {
  %t1 = and i32 %x, 15
  %r = icmp ult i32 %t1, 16
  ret i1 %r
}

define i1 @compare_with_upper_bound.never_above(i32 %x) {
  %t1 = and i32 %x, 15
  %r = icmp ugt i32 %t1, 15
  ret i1 %r
}

define i1 @equal_to_impossible_bits(i32 %x) {
  %t1 = and i32 %x, 12
  %r = icmp eq i32 %t1, 2
  ret i1 %r
}

define i1 @compare_with_own_part(i32 %x, i32 %y) {
  %t1 = and i32 %y, %x
  %r = icmp ult i32 %x, %t1
  ret i1 %r
}

define i1 @compare_with_own_growth(i32 %x, i32 %y) {
  %t1 = add nuw i32 %x, %y
  %r = icmp ult i32 %t1, %x
  ret i1 %r
}

define i1 @invert_comparison(i32 %x, i32 %y) {
  %t1 = icmp slt i32 %x, %y
  %r = xor i1 %t1, true
  ret i1 %r
}

define i1 @test_condition(i1 %c) {
  %r = icmp ne i1 %c, false
  ret i1 %r
}

define i1 @test_extended_condition(i1 %c) {
  %t1 = zext i1 %c to i32
  %r = icmp ne i32 %t1, 0
  ret i1 %r
}

define i1 @compare_constant_choice(i1 %c) {
  %t1 = select i1 %c, i32 7, i32 -7
  %r = icmp sgt i32 %t1, 0
  ret i1 %r
}

define i1 @equal_after_offset(i32 %x) {
  %t1 = add i32 %x, 3
  %r = icmp eq i32 %t1, 10
  ret i1 %r
}

define i1 @equal_after_involution(i32 %x) {
  %t1 = xor i32 %x, 5
  %r = icmp ne i32 %t1, 12
  ret i1 %r
}

define i1 @equal_by_difference(i32 %x, i32 %y) {
  %t1 = sub i32 %x, %y
  %r = icmp eq i32 %t1, 0
  ret i1 %r
}

define i1 @equal_to_own_operand(i32 %x, i32 %y) {
  %t1 = add i32 %y, %x
  %r = icmp eq i32 %x, %t1
  ret i1 %r
}

define i1 @equal_after_common_step(i32 %x, i32 %y, i32 %z) {
  %t1 = xor i32 %x, %z
  %t2 = xor i32 %z, %y
  %r = icmp eq i32 %t1, %t2
  ret i1 %r
}

define i1 @equal_after_reversal(i32 %x) {
  %t1 = call i32 @llvm.bswap.i32(i32 %x)
  %r = icmp eq i32 %t1, 255
  ret i1 %r
}

define i1 @zero_test_of_high_bits(i32 %x) {
  %t1 = lshr i32 %x, 4
  %r = icmp eq i32 %t1, 0
  ret i1 %r
}

define i1 @zero_test_of_sign_bit(i32 %x) {
  %t1 = and i32 %x, -2147483648
  %r = icmp ne i32 %t1, 0
  ret i1 %r
}

define i1 @sign_test_of_ashr(i32 %x, i32 %y) {
  %t1 = ashr i32 %x, %y
  %r = icmp slt i32 %t1, 0
  ret i1 %r
}

define i1 @sign_test_of_difference(i32 %x, i32 %y) {
  %t1 = sub nsw i32 %x, %y
  %r = icmp sgt i32 %t1, 0
  ret i1 %r
}

define i1 @compare_complements(i32 %x, i32 %y) {
  %t1 = xor i32 %x, -1
  %t2 = xor i32 %y, -1
  %r = icmp ult i32 %t1, %t2
  ret i1 %r
}

define i1 @compare_complement_with_constant(i32 %x) {
  %t1 = xor i32 %x, -1
  %r = icmp slt i32 %t1, 5
  ret i1 %r
}

define i1 @compare_extensions(i32 %x, i32 %y) {
  %t1 = sext i32 %x to i64
  %t2 = sext i32 %y to i64
  %r = icmp ult i64 %t1, %t2
  ret i1 %r
}

define i1 @compare_extended_word(i32 %x) {
  %t1 = sext i32 %x to i64
  %r = icmp slt i64 %t1, -5
  ret i1 %r
}
