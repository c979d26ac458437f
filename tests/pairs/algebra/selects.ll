; Each function fires the rule that it is named after.
; patc: -p std.algebra.selects --stats

define i32 @select_decided(i32 %x, i32 %y) {
  %r = select i1 false, i32 %x, i32 %y
  ret i32 %r
}

define float @select_same(i1 %c, float %f) {
  %r = select i1 %c, float %f, float %f
  ret float %r
}

define i32 @select_poison(i32 %x, i1 %c) {
  %r = select i1 %c, i32 poison, i32 %x
  ret i32 %r
}

define i1 @select_own_condition(i1 %c) {
  %r = select i1 %c, i1 true, i1 false
  ret i1 %r
}

define i1 @select_opposite_condition(i1 %c) {
  %r = select i1 %c, i1 false, i1 true
  ret i1 %r
}

define i32 @select_negated(i32 %x, i32 %y, i1 %c) {
  %t1 = xor i1 %c, true
  %r = select i1 %t1, i32 %x, i32 %y
  ret i32 %r
}

define i32 @select_again_in_true_arm(i32 %x, i32 %y, i32 %z, i1 %c) {
  %t1 = select i1 %c, i32 %x, i32 %y
  %r = select i1 %c, i32 %t1, i32 %z
  ret i32 %r
}

define i32 @select_again_in_false_arm(i32 %x, i32 %y, i32 %z, i1 %c) {
  %t1 = select i1 %c, i32 %x, i32 %y
  %r = select i1 %c, i32 %z, i32 %t1
  ret i32 %r
}

define i32 @select_between_equals(i32 %x) {
  %t1 = icmp eq i32 %x, 0
  %r = select i1 %t1, i32 0, i32 %x
  ret i32 %r
}

define i32 @select_skips_step_by_zero(i32 %x, i32 %y) {
  %t1 = icmp eq i32 %y, 0
  %t2 = shl i32 %x, %y
  %r = select i1 %t1, i32 %x, i32 %t2
  ret i32 %r
}

define i32 @step_after_constant_choice(i1 %c) {
  %t1 = select i1 %c, i32 1, i32 3
  %r = add i32 %t1, 2
  ret i32 %r
}

define i32 @combine_constant_choices(i1 %c) {
  %t1 = select i1 %c, i32 1, i32 2
  %t2 = select i1 %c, i32 10, i32 20
  %r = add i32 %t1, %t2
  ret i32 %r
}

define i64 @select_before_extension(i32 %x, i32 %y, i1 %c) {
  %t1 = zext i32 %x to i64
  %t2 = zext i32 %y to i64
  %r = select i1 %c, i64 %t1, i64 %t2
  ret i64 %r
}

define i32 @select_from_mask(i32 %x, i1 %c) {
  %t1 = sext i1 %c to i32
  %r = and i32 %t1, %x
  ret i32 %r
}

define i32 @select_spreads_sign(i32 %x) {
  %t1 = icmp slt i32 %x, 0
  %r = select i1 %t1, i32 -1, i32 0
  ret i32 %r
}

define i32 @select_copies_bit(i32 %x) {
  %t1 = and i32 %x, 8
  %t2 = icmp eq i32 %t1, 0
  %r = select i1 %t2, i32 0, i32 8
  ret i32 %r
}
