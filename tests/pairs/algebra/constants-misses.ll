; Each function narrowly misses the rule that it is named after, and stays as it is.
; patc: -p std.algebra.constants --stats

define i32 @fold_division.by_zero() {
  %r = udiv i32 7, 0
  ret i32 %r
}

define i32 @fold_division.overflows() {
  %r = sdiv i32 -2147483648, -1
  ret i32 %r
}

define i32 @fold_shift.too_far() {
  %r = shl i32 1, 32
  ret i32 %r
}

define i32 @fold_freeze.poison() {
  %r = freeze i32 poison
  ret i32 %r
}
