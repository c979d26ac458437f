; Each function narrowly misses the rule that it is named after, and stays as it is.
; patc: -p std.algebra.bitwise --stats

define i32 @bitwise_identity.almost_all(i32 %x) {
  %r = and i32 %x, -2
  ret i32 %r
}

define i32 @join_complement.of_another(i32 %x, i32 %y) {
  %t1 = xor i32 %y, -1
  %r = or i32 %x, %t1
  ret i32 %r
}

define i32 @and_of_complements.shared(i32 %x, i32 %y) {
  %t1 = xor i32 %x, -1
  call void (...) @use(i32 %t1)
  %t2 = xor i32 %y, -1
  %r = and i32 %t1, %t2
  ret i32 %r
}

define i32 @merge_masks.of_two_values(i32 %x, i32 %y) {
  %t1 = and i32 %x, 15
  %t2 = and i32 %y, 240
  %r = or i32 %t1, %t2
  ret i32 %r
}

define i32 @factor_and.shared(i32 %x, i32 %y, i32 %z) {
  %t1 = and i32 %x, %y
  call void (...) @use(i32 %t1)
  %t2 = and i32 %z, %x
  %r = xor i32 %t1, %t2
  ret i32 %r
}

define i32 @mask_discards_change.overlapping(i32 %x) {
  %t1 = or i32 %x, 384
  %r = and i32 %t1, 255
  ret i32 %r
}

define i32 @set_overwrites_mask.leaves_a_bit(i32 %x) {
  %t1 = and i32 %x, -8
  %r = or i32 %t1, 3
  ret i32 %r
}

define i32 @mask_discards_addend.reaches(i32 %x) {
  %t1 = add i32 %x, 32
  %r = and i32 %t1, 63
  ret i32 %r
}

define i32 @parity_of_negation.two_bits(i32 %x) {
  %t1 = sub i32 0, %x
  %r = and i32 %t1, 3
  ret i32 %r
}

define i32 @reverse_twice.of_two_kinds(i32 %x) {
  %t1 = call i32 @llvm.bitreverse.i32(i32 %x)
  %r = call i32 @llvm.bswap.i32(i32 %t1)
  ret i32 %r
}

declare void @use(...)
