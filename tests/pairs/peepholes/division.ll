; patc: -p std.amdgpu.peepholes.division --cpu gfx942 --stats
target triple = "amdgcn-amd-amdhsa"

define i32 @quotient(i32 %x, i32 %y) {
  %r = udiv i32 %x, %y
  ret i32 %r
}

define i32 @signed_remainder(i32 %x, i32 inreg %y) {
  %r = srem i32 %x, %y
  ret i32 %r
}

define i64 @word_by_two_words(i32 %a, i64 %y) {
  %x = zext i32 %a to i64
  %r = udiv i64 %x, %y
  ret i64 %r
}

define i64 @two_words(i64 %x, i64 inreg %y) {
  %r = udiv i64 %x, %y
  ret i64 %r
}

define i64 @signed_two_words(i64 %x, i64 %y) {
  %r = sdiv i64 %x, %y
  ret i64 %r
}

define i32 @twenty_four_bits(i32 %a, i32 %b) {
  %x = lshr i32 %a, 8
  %y = lshr i32 %b, 16
  %r = udiv i32 %x, %y
  ret i32 %r
}

define i32 @keep_constant_divisor(i32 %x) {
  %r = udiv i32 %x, 7
  ret i32 %r
}

define i32 @keep_uniform(i32 inreg %x, i32 inreg %y) {
  %r = udiv i32 %x, %y
  ret i32 %r
}

define i32 @keep_power_of_two(i32 %x, i32 %n) {
  %y = shl nuw i32 1, %n
  %r = udiv i32 %x, %y
  ret i32 %r
}

define <64 x i32> @keep_few_registers(i32 %x, i32 %y, <64 x i32> %held) {
  %q = udiv i32 %x, %y
  %r = insertelement <64 x i32> %held, i32 %q, i32 0
  ret <64 x i32> %r
}
