; Each function narrowly misses the rule that it is named after, and stays as it is.
; patc: -p std.algebra.shifts --stats

define i32 @ashr_all_ones.logical(i32 %x) {
  %r = lshr i32 -1, %x
  ret i32 %r
}

define i32 @shift_round_trip.wrong_flag(i32 %x, i32 %y) {
  %t1 = shl nsw i32 %x, %y
  %r = lshr i32 %t1, %y
  ret i32 %r
}

define i32 @shift_up_then_down.may_lose_bits(i32 %x) {
  %t1 = shl i32 %x, 4
  %r = lshr i32 %t1, 2
  ret i32 %r
}

define i32 @clear_high_bits.shared(i32 %x) {
  %t1 = shl i32 %x, 8
  call void (...) @use(i32 %t1)
  %r = lshr i32 %t1, 8
  ret i32 %r
}

define i32 @unscale_sum.may_wrap(i32 %x) {
  %t1 = shl i32 %x, 2
  %t2 = add i32 %t1, 8
  %r = lshr i32 %t2, 2
  ret i32 %r
}

define i32 @sign_bit_of_ashr.two_bits(i32 %x, i32 %y) {
  %t1 = ashr i32 %x, %y
  %r = lshr i32 %t1, 30
  ret i32 %r
}

define i32 @low_bit_of_sign.another_bit(i32 %x) {
  %t1 = ashr i32 %x, 30
  %r = and i32 %t1, 1
  ret i32 %r
}

define i32 @mask_after_shift.clears_a_bit(i32 %x) {
  %t1 = lshr i32 %x, 23
  %r = and i32 %t1, 255
  ret i32 %r
}

define i32 @mask_before_shift.clears_more(i32 %x) {
  %t1 = and i32 %x, -8
  %r = lshr i32 %t1, 2
  ret i32 %r
}

define i32 @shift_discards_change.one_stays(i32 %x) {
  %t1 = or i32 %x, 7
  %r = lshr i32 %t1, 2
  ret i32 %r
}

define i32 @complement_around_ashr.logical(i32 %x, i32 %y) {
  %t1 = xor i32 %x, -1
  %t2 = lshr i32 %t1, %y
  %r = xor i32 %t2, -1
  ret i32 %r
}

declare void @use(...)
