; Each function narrowly misses the rule that it is named after, and stays as it is.
; patc: -p std.algebra.division --stats

define i32 @udiv_power_of_two.signed(i32 %x) {
  %r = sdiv i32 %x, 16
  ret i32 %r
}

define i32 @urem_power_of_two.twelve(i32 %x) {
  %r = urem i32 %x, 12
  ret i32 %r
}

define i32 @sdiv_non_negative.may_be_negative(i32 %x) {
  %r = sdiv i32 %x, 3
  ret i32 %r
}

define i32 @srem_non_negative.may_be_negative(i32 %x, i32 %y) {
  %t1 = and i32 %x, 1023
  %r = srem i32 %t1, %y
  ret i32 %r
}

define i32 @divide_smaller.may_be_equal(i32 %x) {
  %t1 = and i32 %x, 7
  %r = urem i32 %t1, 7
  ret i32 %r
}

define i32 @divide_product.may_wrap(i32 %x, i32 %y) {
  %t1 = mul i32 %x, %y
  %r = udiv i32 %t1, %y
  ret i32 %r
}
