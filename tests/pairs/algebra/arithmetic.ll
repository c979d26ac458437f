; Each function fires the rule that it is named after.
; patc: -p std.algebra.arithmetic --stats

define i32 @add_or_sub_zero(i32 %x) {
  %r = add i32 0, %x
  ret i32 %r
}

define <4 x i32> @sub_self(<4 x i32> %v) {
  %r = sub <4 x i32> %v, %v
  ret <4 x i32> %r
}

define i32 @add_constant_twice(i32 %x) {
  %t1 = add nuw nsw i32 %x, 3
  %r = add nuw nsw i32 %t1, 4
  ret i32 %r
}

define i8 @add_constant_twice.wraps(i8 %a) {
  %t1 = add nsw i8 %a, 100
  %r = add nsw i8 %t1, 100
  ret i8 %r
}

define i32 @offset_twice(i32 %x) {
  %t1 = add i32 %x, 3
  %r = sub i32 %t1, 10
  ret i32 %r
}

define i32 @offset_of_reflection(i32 %x) {
  %t1 = sub i32 10, %x
  %r = add i32 %t1, 5
  ret i32 %r
}

define i32 @reflection_of_offset(i32 %x) {
  %t1 = add i32 %x, 3
  %r = sub i32 10, %t1
  ret i32 %r
}

define i32 @reflection_twice(i32 %x) {
  %t1 = sub i32 0, %x
  %r = sub i32 0, %t1
  ret i32 %r
}

define i32 @add_and_sub_cancel(i32 %x, i32 %y) {
  %t1 = add i32 %y, %x
  %r = sub i32 %t1, %y
  ret i32 %r
}

define i32 @sub_own_difference(i32 %x, i32 %y) {
  %t1 = sub i32 %x, %y
  %r = sub i32 %x, %t1
  ret i32 %r
}

define i32 @sub_leaves_negation(i32 %x, i32 %y) {
  %t1 = add i32 %y, %x
  %r = sub i32 %x, %t1
  ret i32 %r
}

define i32 @sub_common_term(i32 %x, i32 %y, i32 %z) {
  %t1 = add i32 %z, %x
  %t2 = add i32 %y, %z
  %r = sub i32 %t1, %t2
  ret i32 %r
}

define i32 @add_telescoping_differences(i32 %x, i32 %y, i32 %z) {
  %t1 = sub i32 %z, %y
  %t2 = sub i32 %x, %z
  %r = add i32 %t1, %t2
  ret i32 %r
}

define i32 @add_negation(i32 %x, i32 %y) {
  %t1 = sub nsw i32 0, %y
  %r = add nsw i32 %t1, %x
  ret i32 %r
}

define i32 @sub_negation(i32 %x, i32 %y) {
  %t1 = sub i32 0, %y
  %r = sub nsw i32 %x, %t1
  ret i32 %r
}

define i32 @negate_difference(i32 %x, i32 %y) {
  %t1 = sub i32 %x, %y
  %r = sub i32 0, %t1
  ret i32 %r
}

define i32 @add_to_complement(i32 %x) {
  %t1 = xor i32 %x, -1
  %r = add i32 %t1, 1
  ret i32 %r
}

define i32 @sub_complements(i32 %x, i32 %y) {
  %t1 = xor i32 %x, -1
  %t2 = xor i32 %y, -1
  %r = sub i32 %t1, %t2
  ret i32 %r
}

define i32 @complement_of_offset(i32 %x) {
  %t1 = add i32 %x, -1
  %r = xor i32 %t1, -1
  ret i32 %r
}

define i32 @complement_of_reflection(i32 %x) {
  %t1 = sub i32 0, %x
  %r = xor i32 %t1, -1
  ret i32 %r
}

define i32 @add_and_to_or(i32 %x, i32 %y) {
  %t1 = or i32 %x, %y
  %t2 = and i32 %y, %x
  %r = add nuw i32 %t1, %t2
  ret i32 %r
}

define i32 @union_less_shared_bits(i32 %x, i32 %y) {
  %t1 = or i32 %x, %y
  %t2 = and i32 %x, %y
  %r = sub i32 %t1, %t2
  ret i32 %r
}

define i32 @union_less_differing_bits(i32 %x, i32 %y) {
  %t1 = or i32 %x, %y
  %t2 = xor i32 %x, %y
  %r = sub i32 %t1, %t2
  ret i32 %r
}

define i32 @remove_own_bits(i32 %x) {
  %t1 = and i32 %x, 7
  %r = sub i32 %x, %t1
  ret i32 %r
}

define i32 @negate_zext_of_bit(i1 %c) {
  %t1 = zext i1 %c to i32
  %r = sub i32 0, %t1
  ret i32 %r
}

define i32 @mul_zero(i32 %x) {
  %r = mul i32 %x, 0
  ret i32 %r
}

define <4 x i32> @mul_one(<4 x i32> %v) {
  %r = mul <4 x i32> splat (i32 1), %v
  ret <4 x i32> %r
}

define i32 @mul_minus_one(i32 %x) {
  %r = mul nuw nsw i32 %x, -1
  ret i32 %r
}

define i32 @mul_power_of_two(i32 %x) {
  %r = mul nuw nsw i32 %x, 8
  ret i32 %r
}

define i8 @mul_power_of_two.sign_bit(i8 %a) {
  %r = mul nsw i8 %a, -128
  ret i8 %r
}

define i32 @mul_constant_twice(i32 %x) {
  %t1 = mul i32 %x, 3
  %r = mul i32 %t1, 5
  ret i32 %r
}

define i32 @mul_negations(i32 %x, i32 %y) {
  %t1 = sub i32 0, %x
  %t2 = sub i32 0, %y
  %r = mul i32 %t1, %t2
  ret i32 %r
}

define i32 @sum_of_multiples(i32 %x) {
  %t1 = mul i32 %x, 3
  %t2 = mul i32 %x, 7
  %r = add i32 %t1, %t2
  ret i32 %r
}

define i32 @mul_by_bit(i32 %x, i1 %c) {
  %t1 = zext i1 %c to i32
  %r = mul i32 %t1, %x
  ret i32 %r
}
