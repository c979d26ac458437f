; Each function narrowly misses the rule that it is named after, and stays as it is.
; patc: -p std.algebra.arithmetic --stats

define i32 @add_or_sub_zero.negation(i32 %x) {
  %r = sub i32 0, %x
  ret i32 %r
}

define i32 @add_and_sub_cancel.another_term(i32 %x, i32 %y, i32 %z) {
  %t1 = add i32 %x, %y
  %r = sub i32 %t1, %z
  ret i32 %r
}

define i32 @sub_own_difference.reversed(i32 %x, i32 %y) {
  %t1 = sub i32 %y, %x
  %r = sub i32 %x, %t1
  ret i32 %r
}

define i32 @negate_difference.shared(i32 %x, i32 %y) {
  %t1 = sub i32 %x, %y
  call void (...) @use(i32 %t1)
  %r = sub i32 0, %t1
  ret i32 %r
}

define i32 @complement_of_offset.shared(i32 %x) {
  %t1 = add i32 %x, -1
  call void (...) @use(i32 %t1)
  %r = xor i32 %t1, -1
  ret i32 %r
}

define i32 @remove_own_bits.of_another(i32 %x, i32 %y) {
  %t1 = and i32 %y, 7
  %r = sub i32 %x, %t1
  ret i32 %r
}

define i32 @negate_zext_of_bit.of_a_byte(i8 %a) {
  %t1 = zext i8 %a to i32
  %r = sub i32 0, %t1
  ret i32 %r
}

define i32 @mul_power_of_two.twelve(i32 %x) {
  %r = mul i32 %x, 12
  ret i32 %r
}

define i32 @mul_constant_twice.with_a_flag(i32 %x) {
  %t1 = mul nuw i32 %x, 3
  %r = mul nuw i32 %t1, 5
  ret i32 %r
}

define i32 @sum_of_multiples.shared(i32 %x) {
  %t1 = mul i32 %x, 3
  call void (...) @use(i32 %t1)
  %t2 = mul i32 %x, 7
  %r = add i32 %t1, %t2
  ret i32 %r
}

define i32 @mul_by_bit.by_a_byte(i32 %x, i8 %a) {
  %t1 = zext i8 %a to i32
  %r = mul i32 %t1, %x
  ret i32 %r
}

declare void @use(...)
