; Each function fires the rule that it is named after.
; patc: -p std.algebra.constants --stats

define i32 @fold_arithmetic() {
  %t1 = add i32 3, 4
  %r = mul i32 %t1, -2
  ret i32 %r
}

define i32 @fold_division() {
  %r = sdiv i32 -7, 2
  ret i32 %r
}

define i32 @fold_bitwise() {
  %r = xor i32 12, 10
  ret i32 %r
}

define i32 @fold_shift() {
  %r = ashr i32 -64, 3
  ret i32 %r
}

define i1 @fold_comparison() {
  %r = icmp ult i32 -1, 2
  ret i1 %r
}

define i32 @fold_cast() {
  %r = sext i8 -3 to i32
  ret i32 %r
}

define i32 @fold_min_max() {
  %r = call i32 @llvm.smin.i32(i32 -5, i32 3)
  ret i32 %r
}

define i32 @fold_freeze() {
  %r = freeze i32 7
  ret i32 %r
}
