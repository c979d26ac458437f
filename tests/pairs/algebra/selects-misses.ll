; Each function narrowly misses the rule that it is named after, and stays as it is.
; patc: -p std.algebra.selects --stats

define i32 @select_poison.undef(i32 %x, i1 %c) {
  %r = select i1 %c, i32 undef, i32 %x
  ret i32 %r
}

define i1 @select_own_condition.logical_or(i1 %c, i1 %d) {
  %r = select i1 %c, i1 true, i1 %d
  ret i1 %r
}

define i32 @select_negated.shared(i32 %x, i32 %y, i1 %c) {
  %t1 = xor i1 %c, true
  call void (...) @use(i1 %t1)
  %r = select i1 %t1, i32 %x, i32 %y
  ret i32 %r
}

define i32 @select_again_in_true_arm.another_condition(i32 %x, i32 %y, i32 %z, i1 %c, i1 %d) {
  %t1 = select i1 %d, i32 %x, i32 %y
  %r = select i1 %c, i32 %t1, i32 %z
  ret i32 %r
}

define ptr addrspace(1) @select_between_equals.pointers(ptr addrspace(1) %p, ptr addrspace(1) %q) {
  %t1 = icmp eq ptr addrspace(1) %p, %q
  %r = select i1 %t1, ptr addrspace(1) %p, ptr addrspace(1) %q
  ret ptr addrspace(1) %r
}

define i32 @select_skips_step_by_zero.mask(i32 %x, i32 %y) {
  %t1 = icmp eq i32 %y, 0
  %t2 = and i32 %x, %y
  %r = select i1 %t1, i32 %x, i32 %t2
  ret i32 %r
}

define i32 @step_after_constant_choice.shared(i1 %c) {
  %t1 = select i1 %c, i32 1, i32 3
  call void (...) @use(i32 %t1)
  %r = add i32 %t1, 2
  ret i32 %r
}

define i64 @select_before_extension.shared(i32 %x, i32 %y, i1 %c) {
  %t1 = zext i32 %x to i64
  call void (...) @use(i64 %t1)
  %t2 = zext i32 %y to i64
  %r = select i1 %c, i64 %t1, i64 %t2
  ret i64 %r
}

define i32 @select_spreads_sign.another_width(i64 %w) {
  %t1 = icmp slt i64 %w, 0
  %r = select i1 %t1, i32 -1, i32 0
  ret i32 %r
}

define i32 @select_copies_bit.two_bits(i32 %x) {
  %t1 = and i32 %x, 12
  %t2 = icmp eq i32 %t1, 0
  %r = select i1 %t2, i32 0, i32 12
  ret i32 %r
}

declare void @use(...)
