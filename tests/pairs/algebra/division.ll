; Each function fires the rule that it is named after.
; patc: -p std.algebra.division --stats

define i32 @divide_by_one(i32 %x) {
  %r = sdiv i32 %x, 1
  ret i32 %r
}

define i32 @no_remainder(i32 %x) {
  %r = srem i32 %x, 1
  ret i32 %r
}

define i32 @divide_zero(i32 %x) {
  %r = udiv i32 0, %x
  ret i32 %r
}

define i32 @divide_self(i32 %x) {
  %r = udiv i32 %x, %x
  ret i32 %r
}

define i32 @sdiv_minus_one(i32 %x) {
  %r = sdiv i32 %x, -1
  ret i32 %r
}

define i32 @udiv_power_of_two(i32 %x) {
  %r = udiv exact i32 %x, 16
  ret i32 %r
}

define i32 @urem_power_of_two(i32 %x) {
  %r = urem i32 %x, 16
  ret i32 %r
}

define i32 @udiv_shifted_one(i32 %x, i32 %y) {
  %t1 = shl i32 1, %y
  %r = udiv i32 %x, %t1
  ret i32 %r
}

define i32 @sdiv_non_negative(i32 %x) {
  %t1 = lshr i32 %x, 1
  %r = sdiv i32 %t1, 3
  ret i32 %r
}

define i32 @srem_non_negative(i32 %x, i32 %y) {
  %t1 = and i32 %x, 1023
  %t2 = and i32 %y, 255
  %r = srem i32 %t1, %t2
  ret i32 %r
}

define i32 @divide_smaller(i32 %x) {
  %t1 = and i32 %x, 7
  %r = urem i32 %t1, 9
  ret i32 %r
}

define i32 @divide_product(i32 %x, i32 %y) {
  %t1 = mul nuw i32 %y, %x
  %r = udiv i32 %t1, %y
  ret i32 %r
}

define i32 @remainder_twice(i32 %x, i32 %y) {
  %t1 = urem i32 %x, %y
  %r = urem i32 %t1, %y
  ret i32 %r
}
