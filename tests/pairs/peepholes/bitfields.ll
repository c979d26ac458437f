; patc: -p std.amdgpu.peepholes.bitfields --cpu gfx942 --stats
target triple = "amdgcn-amd-amdhsa"

define i32 @masked_width(i32 %x, i32 %n) {
  %w = and i32 %n, 31
  %high = shl i32 -1, %w
  %mask = xor i32 %high, -1
  %r = and i32 %mask, %x
  ret i32 %r
}

define i32 @masked_width_by_decrement(i32 %x, i32 %n) {
  %w = and i32 %n, 31
  %bit = shl nuw i32 1, %w
  %mask = add i32 %bit, -1
  %r = and i32 %x, %mask
  ret i32 %r
}

define i32 @masked_width_and_offset(i32 %x, i32 %n, i32 %o) {
  %w = and i32 %n, 31
  %high = shl i32 -1, %w
  %mask = xor i32 %high, -1
  %at = and i32 %o, 31
  %down = lshr i32 %x, %at
  %r = and i32 %down, %mask
  ret i32 %r
}

define i32 @masked_width_from_the_top(i32 %x, i32 %n) {
  %w = and i32 %n, 31
  %by = sub i32 32, %w
  %mask = lshr i32 -1, %by
  %r = and i32 %x, %mask
  ret i32 %r
}

define i32 @masked_width_signed(i32 %x, i32 %n) {
  %w = and i32 %n, 31
  %by = sub i32 32, %w
  %up = shl i32 %x, %by
  %r = ashr i32 %up, %by
  ret i32 %r
}

define i32 @keep_width_of_32(i32 %x, i32 %n) {
  %w = and i32 %n, 63
  %by = sub i32 32, %w
  %mask = lshr i32 -1, %by
  %r = and i32 %x, %mask
  ret i32 %r
}

define i32 @keep_narrower_width(i32 %x, i32 %n) {
  %w = and i32 %n, 15
  %high = shl i32 -1, %w
  %mask = xor i32 %high, -1
  %r = and i32 %mask, %x
  ret i32 %r
}

define i32 @keep_unmasked_width(i32 %x, i32 %n) {
  %high = shl i32 -1, %n
  %mask = xor i32 %high, -1
  %r = and i32 %mask, %x
  ret i32 %r
}

define i32 @masked_operands(i32 %x, i32 %n, i32 %o) {
  %w = and i32 %n, 31
  %at = and i32 %o, 63
  %r = call i32 @llvm.amdgcn.sbfe.i32(i32 %x, i32 %at, i32 %w)
  ret i32 %r
}

define i32 @keep_uniform_field(i32 inreg %x, i32 inreg %n) {
  %w = and i32 %n, 31
  %high = shl i32 -1, %w
  %mask = xor i32 %high, -1
  %r = and i32 %mask, %x
  ret i32 %r
}

define i32 @uniform_width(i32 %x, i32 inreg %n) {
  %w = and i32 %n, 31
  %high = shl i32 -1, %w
  %mask = xor i32 %high, -1
  %r = and i32 %mask, %x
  ret i32 %r
}

define i32 @masked_offset(i32 %x, i32 %n) {
  %w = and i32 %n, 31
  %down = lshr i32 %x, %w
  %r = and i32 %down, 7
  ret i32 %r
}

define i64 @keep_double_word(i64 %x, i64 %n) {
  %w = and i64 %n, 31
  %high = shl i64 -1, %w
  %mask = xor i64 %high, -1
  %r = and i64 %mask, %x
  ret i64 %r
}

define <2 x i32> @keep_vector(<2 x i32> %x, <2 x i32> %n) {
  %w = and <2 x i32> %n, splat (i32 31)
  %high = shl <2 x i32> splat (i32 -1), %w
  %mask = xor <2 x i32> %high, splat (i32 -1)
  %r = and <2 x i32> %mask, %x
  ret <2 x i32> %r
}

define i16 @half_word(i16 %x) {
  %t = lshr i16 %x, 5
  %r = and i16 %t, 63
  ret i16 %r
}

define i16 @half_word_by_signed_shift(i16 %x) {
  %t = ashr i16 %x, 3
  %r = and i16 %t, 511
  ret i16 %r
}

define i8 @byte(i8 %x) {
  %t = lshr i8 %x, 3
  %r = and i8 %t, 7
  ret i8 %r
}

define i16 @mask_first(i16 %x) {
  %t = and i16 %x, 2016
  %r = lshr i16 %t, 5
  ret i16 %r
}

define i16 @two_shifts(i16 %x) {
  %t = shl i16 %x, 3
  %r = lshr i16 %t, 9
  ret i16 %r
}

define i16 @two_shifts_signed(i16 %x) {
  %t = shl i16 %x, 3
  %r = ashr i16 %t, 9
  ret i16 %r
}

define i8 @two_shifts_signed_byte(i8 %x) {
  %t = shl i8 %x, 2
  %r = ashr i8 %t, 5
  ret i8 %r
}

define i16 @keep_copies_of_the_sign(i16 %x) {
  %t = ashr i16 %x, 12
  %r = and i16 %t, 63
  ret i16 %r
}

define i16 @keep_mask_with_a_hole(i16 %x) {
  %t = lshr i16 %x, 5
  %r = and i16 %t, 59
  ret i16 %r
}

define i16 @keep_shift_back_up(i16 %x) {
  %t = shl i16 %x, 9
  %r = lshr i16 %t, 3
  ret i16 %r
}

define i16 @keep_uniform_half_word(i16 inreg %x) {
  %t = lshr i16 %x, 5
  %r = and i16 %t, 63
  ret i16 %r
}

define <2 x i16> @keep_packed_halves(<2 x i16> %x) {
  %t = lshr <2 x i16> %x, splat (i16 5)
  %r = and <2 x i16> %t, splat (i16 63)
  ret <2 x i16> %r
}
