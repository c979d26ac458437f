; Each function fires the rule that it is named after.
; patc: -p std.algebra.casts --stats

define i64 @extend_twice(i8 %a) {
  %t1 = zext nneg i8 %a to i16
  %r = zext i16 %t1 to i64
  ret i64 %r
}

define i32 @sext_of_zext(i8 %a) {
  %t1 = zext i8 %a to i16
  %r = sext i16 %t1 to i32
  ret i32 %r
}

define i64 @sext_non_negative(i32 %x) {
  %t1 = lshr i32 %x, 1
  %r = sext i32 %t1 to i64
  ret i64 %r
}

define i8 @trunc_twice(i64 %w) {
  %t1 = trunc nuw nsw i64 %w to i32
  %r = trunc nuw i32 %t1 to i8
  ret i8 %r
}

define i32 @trunc_of_extension(i32 %x) {
  %t1 = zext i32 %x to i64
  %r = trunc i64 %t1 to i32
  ret i32 %r
}

define i32 @trunc_of_extension.widens(i8 %a) {
  %t1 = sext i8 %a to i64
  %r = trunc i64 %t1 to i32
  ret i32 %r
}

define i8 @trunc_of_extension.narrows(i32 %x) {
  %t1 = sext i32 %x to i64
  %r = trunc i64 %t1 to i8
  ret i8 %r
}

define i32 @extend_lossless_trunc(i32 %x) {
  %t1 = trunc nuw i32 %x to i8
  %r = zext i8 %t1 to i32
  ret i32 %r
}

define i32 @zext_of_trunc(i32 %x) {
  %t1 = trunc i32 %x to i8
  %r = zext i8 %t1 to i32
  ret i32 %r
}

define i32 @sext_from_shifts(i8 %a) {
  %t1 = zext i8 %a to i32
  %t2 = shl i32 %t1, 24
  %r = ashr i32 %t2, 24
  ret i32 %r
}

define i32 @mask_of_extension(i8 %a) {
  %t1 = sext i8 %a to i32
  %r = and i32 %t1, 255
  ret i32 %r
}

define i64 @shift_out_zext(i32 %x) {
  %t1 = zext i32 %x to i64
  %r = lshr i64 %t1, 32
  ret i64 %r
}

define i8 @trunc_of_mask(i32 %x) {
  %t1 = and i32 %x, 255
  %r = trunc nuw i32 %t1 to i8
  ret i8 %r
}

define i32 @trunc_of_packed(i32 %x, i64 %w) {
  %t1 = shl i64 %w, 32
  %t2 = zext i32 %x to i64
  %t3 = or i64 %t1, %t2
  %r = trunc i64 %t3 to i32
  ret i32 %r
}

define i32 @narrow_bitwise(i1 %c, i1 %d) {
  %t1 = zext i1 %c to i32
  %t2 = zext i1 %d to i32
  %r = and i32 %t1, %t2
  ret i32 %r
}

define i32 @narrow_arithmetic(i32 %x, i32 %y) {
  %t1 = zext i32 %x to i64
  %t2 = sext i32 %y to i64
  %t3 = add i64 %t1, %t2
  %r = trunc i64 %t3 to i32
  ret i32 %r
}

define i32 @narrow_constant_step(i32 %x) {
  %t1 = sext i32 %x to i64
  %t2 = add i64 %t1, 5
  %r = trunc i64 %t2 to i32
  ret i32 %r
}

define i32 @cast_of_constant_choice(i1 %c) {
  %t1 = select i1 %c, i8 3, i8 -4
  %r = zext i8 %t1 to i32
  ret i32 %r
}

define i32 @bitcast_round_trip(i32 %x) {
  %t1 = bitcast i32 %x to float
  %r = bitcast float %t1 to i32
  ret i32 %r
}
