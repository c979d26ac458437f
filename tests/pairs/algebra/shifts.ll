; Each function fires the rule that it is named after.
; patc: -p std.algebra.shifts --stats

define i32 @shift_identity(i32 %x) {
  %r = lshr i32 %x, 0
  ret i32 %r
}

define i32 @ashr_all_ones(i32 %x) {
  %r = ashr i32 -1, %x
  ret i32 %r
}

define i32 @shift_twice(i32 %x) {
  %t1 = shl nuw nsw i32 %x, 3
  %r = shl nuw i32 %t1, 4
  ret i32 %r
}

define i32 @shift_everything_out(i32 %x) {
  %t1 = lshr i32 %x, 16
  %r = lshr i32 %t1, 16
  ret i32 %r
}

define i32 @ashr_down_to_sign(i32 %x) {
  %t1 = ashr i32 %x, 20
  %r = ashr i32 %t1, 20
  ret i32 %r
}

define i32 @shift_round_trip(i32 %x, i32 %y) {
  %t1 = shl nuw i32 %x, %y
  %r = lshr i32 %t1, %y
  ret i32 %r
}

define i32 @shift_up_then_down(i32 %x) {
  %t1 = and i32 %x, 7
  %t2 = shl i32 %t1, 4
  %r = lshr i32 %t2, 2
  ret i32 %r
}

define i32 @shift_up_then_down.further_down(i32 %x) {
  %t1 = shl nuw i32 %x, 1
  %r = lshr exact i32 %t1, 3
  ret i32 %r
}

define i32 @clear_high_bits(i32 %x) {
  %t1 = shl i32 %x, 8
  %r = lshr i32 %t1, 8
  ret i32 %r
}

define i32 @clear_low_bits(i32 %x) {
  %t1 = ashr i32 %x, 2
  %r = shl i32 %t1, 2
  ret i32 %r
}

define i32 @unscale_sum(i32 %x) {
  %t1 = and i32 %x, 3
  %t2 = shl i32 %t1, 2
  %t3 = add i32 %t2, 8
  %r = lshr i32 %t3, 2
  ret i32 %r
}

define i32 @unscale_sum.two_indices(i32 %x, i32 %y) {
  %t1 = and i32 %x, 1
  %t2 = shl i32 %t1, 4
  %t3 = and i32 %y, 3
  %t4 = shl i32 %t3, 2
  %t5 = add i32 %t2, %t4
  %r = lshr i32 %t5, 2
  ret i32 %r
}

define i32 @shift_constant_first(i32 %x) {
  %t1 = shl i32 1, %x
  %r = shl i32 %t1, 2
  ret i32 %r
}

define i32 @sign_bit_of_ashr(i32 %x, i32 %y) {
  %t1 = ashr i32 %x, %y
  %r = lshr i32 %t1, 31
  ret i32 %r
}

define i32 @negate_sign_bit(i32 %x) {
  %t1 = lshr i32 %x, 31
  %r = sub i32 0, %t1
  ret i32 %r
}

define i32 @low_bit_of_sign(i32 %x) {
  %t1 = ashr i32 %x, 31
  %r = and i32 %t1, 1
  ret i32 %r
}

define i32 @mask_after_shift(i32 %x) {
  %t1 = lshr i32 %x, 24
  %r = and i32 %t1, 255
  ret i32 %r
}

define i32 @mask_after_shift.keeps_nothing(i32 %x) {
  %t1 = shl i32 %x, 2
  %r = and i32 %t1, 3
  ret i32 %r
}

define i32 @mask_before_shift(i32 %x) {
  %t1 = and i32 %x, -4
  %r = lshr exact i32 %t1, 2
  ret i32 %r
}

define i32 @shift_discards_change(i32 %x) {
  %t1 = or i32 %x, 3
  %r = lshr i32 %t1, 2
  ret i32 %r
}

define i32 @complement_around_ashr(i32 %x, i32 %y) {
  %t1 = xor i32 %x, -1
  %t2 = ashr i32 %t1, %y
  %r = xor i32 %t2, -1
  ret i32 %r
}

define i32 @funnel_shift_by_zero(i32 %x, i32 %y) {
  %r = call i32 @llvm.fshr.i32(i32 %x, i32 %y, i32 0)
  ret i32 %r
}
