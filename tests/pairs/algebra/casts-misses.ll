; Each function narrowly misses the rule that it is named after, and stays as it is.
; patc: -p std.algebra.casts --stats

define i64 @extend_twice.zext_of_sext(i8 %a) {
  %t1 = sext i8 %a to i16
  %r = zext i16 %t1 to i64
  ret i64 %r
}

define i64 @sext_non_negative.may_be_negative(i32 %x) {
  %t1 = ashr i32 %x, 1
  %r = sext i32 %t1 to i64
  ret i64 %r
}

define i32 @extend_lossless_trunc.wrong_flag(i32 %x) {
  %t1 = trunc nuw i32 %x to i8
  %r = sext i8 %t1 to i32
  ret i32 %r
}

define i64 @extend_lossless_trunc.two_words(i64 %w) {
  %t1 = trunc nuw i64 %w to i32
  %r = zext i32 %t1 to i64
  ret i64 %r
}

define i32 @zext_of_trunc.shared(i32 %x) {
  %t1 = trunc i32 %x to i8
  call void (...) @use(i8 %t1)
  %r = zext i8 %t1 to i32
  ret i32 %r
}

define i32 @sext_from_shifts.short_of_the_top(i8 %a) {
  %t1 = zext i8 %a to i32
  %t2 = shl i32 %t1, 23
  %r = ashr i32 %t2, 23
  ret i32 %r
}

define i32 @mask_of_extension.fewer_bits(i8 %a) {
  %t1 = zext i8 %a to i32
  %r = and i32 %t1, 127
  ret i32 %r
}

define i64 @shift_out_zext.one_bit_left(i32 %x) {
  %t1 = zext i32 %x to i64
  %r = lshr i64 %t1, 31
  ret i64 %r
}

define i8 @trunc_of_mask.clears_a_bit(i32 %x) {
  %t1 = and i32 %x, 127
  %r = trunc i32 %t1 to i8
  ret i8 %r
}

define i32 @trunc_of_packed.overlapping(i32 %x, i64 %w) {
  %t1 = shl i64 %w, 31
  %t2 = zext i32 %x to i64
  %t3 = or i64 %t1, %t2
  %r = trunc i64 %t3 to i32
  ret i32 %r
}

define i32 @narrow_bitwise.of_two_kinds(i8 %a, i8 %b) {
  %t1 = zext i8 %a to i32
  %t2 = sext i8 %b to i32
  %r = and i32 %t1, %t2
  ret i32 %r
}

define i32 @narrow_arithmetic.shared(i32 %x, i32 %y) {
  %t1 = zext i32 %x to i64
  %t2 = sext i32 %y to i64
  %t3 = add i64 %t1, %t2
  call void (...) @use(i64 %t3)
  %r = trunc i64 %t3 to i32
  ret i32 %r
}

define i64 @cast_of_constant_choice.to_two_words(i1 %c) {
  %t1 = select i1 %c, i32 3, i32 -4
  %r = sext i32 %t1 to i64
  ret i64 %r
}

declare void @use(...)
