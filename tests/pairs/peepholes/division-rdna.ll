; patc: -p std.amdgpu.peepholes.division --cpu gfx1100 --stats
; Doubles are slow here, so only a division that LLVM would get wrong uses them.
target triple = "amdgcn-amd-amdhsa"

define i32 @twenty_four_bits(i32 %a, i32 %b) {
  %x = ashr i32 %a, 8
  %y = ashr i32 %b, 16
  %r = sdiv i32 %x, %y
  ret i32 %r
}

define i32 @keep_twenty_two_bits(i32 %a, i32 %b) {
  %x = lshr i32 %a, 10
  %y = lshr i32 %b, 16
  %r = udiv i32 %x, %y
  ret i32 %r
}

define i32 @keep_word(i32 %x, i32 %y) {
  %r = udiv i32 %x, %y
  ret i32 %r
}
