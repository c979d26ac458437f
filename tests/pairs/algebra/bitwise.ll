; Each function fires the rule that it is named after.
; patc: -p std.algebra.bitwise --stats

define i32 @bitwise_identity(i32 %x) {
  %r = and i32 %x, -1
  ret i32 %r
}

define <4 x i32> @bitwise_absorbing(<4 x i32> %v) {
  %r = or <4 x i32> %v, splat (i32 -1)
  ret <4 x i32> %r
}

define i32 @bitwise_self(i32 %x) {
  %r = or i32 %x, %x
  ret i32 %r
}

define i32 @xor_self(i32 %x) {
  %r = xor i32 %x, %x
  ret i32 %r
}

define i32 @and_complement(i32 %x) {
  %t1 = xor i32 %x, -1
  %r = and i32 %t1, %x
  ret i32 %r
}

define i32 @join_complement(i32 %x) {
  %t1 = xor i32 %x, -1
  %r = add i32 %x, %t1
  ret i32 %r
}

define i32 @bitwise_constant_twice(i32 %x) {
  %t1 = or disjoint i32 %x, 1
  %r = or disjoint i32 %t1, 4
  ret i32 %r
}

define i32 @bitwise_repeated(i32 %x, i32 %y) {
  %t1 = and i32 %x, %y
  %r = and i32 %y, %t1
  ret i32 %r
}

define i32 @xor_cancels(i32 %x, i32 %y) {
  %t1 = xor i32 %y, %x
  %r = xor i32 %y, %t1
  ret i32 %r
}

define i32 @xor_common_term(i32 %x, i32 %y, i32 %z) {
  %t1 = xor i32 %z, %x
  %t2 = xor i32 %y, %z
  %r = xor i32 %t1, %t2
  ret i32 %r
}

define i32 @bitwise_absorption(i32 %x, i32 %y) {
  %t1 = and i32 %y, %x
  %r = or i32 %t1, %x
  ret i32 %r
}

define i32 @and_drops_complement(i32 %x, i32 %y) {
  %t1 = xor i32 %x, -1
  %t2 = or i32 %y, %t1
  %r = and i32 %x, %t2
  ret i32 %r
}

define i32 @or_drops_own_term(i32 %x, i32 %y) {
  %t1 = xor i32 %x, %y
  %r = or i32 %t1, %x
  ret i32 %r
}

define i32 @join_complementary_parts(i32 %x, i32 %y) {
  %t1 = and i32 %x, %y
  %t2 = xor i32 %y, -1
  %t3 = and i32 %x, %t2
  %r = or i32 %t1, %t3
  ret i32 %r
}

define i32 @join_shared_and_differing(i32 %x, i32 %y) {
  %t1 = and i32 %x, %y
  %t2 = xor i32 %y, %x
  %r = add i32 %t1, %t2
  ret i32 %r
}

define i32 @shared_and_differing(i32 %x, i32 %y) {
  %t1 = and i32 %x, %y
  %t2 = xor i32 %x, %y
  %r = and i32 %t1, %t2
  ret i32 %r
}

define i32 @xor_from_halves(i32 %x, i32 %y) {
  %t1 = xor i32 %y, -1
  %t2 = and i32 %x, %t1
  %t3 = xor i32 %x, -1
  %t4 = and i32 %t3, %y
  %r = or i32 %t2, %t4
  ret i32 %r
}

define i32 @xor_from_union(i32 %x, i32 %y) {
  %t1 = or i32 %x, %y
  %t2 = and i32 %x, %y
  %t3 = xor i32 %t2, -1
  %r = and i32 %t1, %t3
  ret i32 %r
}

define i32 @xor_of_two_complements(i32 %x, i32 %y) {
  %t1 = xor i32 %x, -1
  %t2 = xor i32 %t1, %y
  %r = xor i32 %t2, -1
  ret i32 %r
}

define i32 @and_of_complements(i32 %x, i32 %y) {
  %t1 = xor i32 %x, -1
  %t2 = xor i32 %y, -1
  %r = and i32 %t1, %t2
  ret i32 %r
}

define i1 @or_of_complements(i1 %c, i1 %d) {
  %t1 = xor i1 %c, true
  %t2 = xor i1 %d, true
  %r = or i1 %t1, %t2
  ret i1 %r
}

define i32 @merge_masks(i32 %x) {
  %t1 = and i32 %x, 15
  %t2 = and i32 %x, 240
  %r = or i32 %t1, %t2
  ret i32 %r
}

define i32 @factor_and(i32 %x, i32 %y, i32 %z) {
  %t1 = and i32 %x, %y
  %t2 = and i32 %z, %x
  %r = xor i32 %t1, %t2
  ret i32 %r
}

define i32 @factor_or(i32 %x, i32 %y, i32 %z) {
  %t1 = or i32 %x, %y
  %t2 = or i32 %x, %z
  %r = and i32 %t1, %t2
  ret i32 %r
}

define i32 @mask_discards_change(i32 %x) {
  %t1 = or i32 %x, 256
  %r = and i32 %t1, 255
  ret i32 %r
}

define i32 @mask_of_set_bits(i32 %x) {
  %t1 = or i32 %x, 255
  %r = and i32 %t1, 15
  ret i32 %r
}

define i32 @set_overwrites_mask(i32 %x) {
  %t1 = and i32 %x, -8
  %r = or disjoint i32 %t1, 7
  ret i32 %r
}

define i32 @mask_discards_addend(i32 %x) {
  %t1 = add i32 %x, 64
  %r = and i32 %t1, 63
  ret i32 %r
}

define i32 @parity_of_negation(i32 %x) {
  %t1 = sub i32 0, %x
  %r = and i32 %t1, 1
  ret i32 %r
}

define i32 @reverse_twice(i32 %x) {
  %t1 = call i32 @llvm.bswap.i32(i32 %x)
  %r = call i32 @llvm.bswap.i32(i32 %t1)
  ret i32 %r
}

define i32 @freeze_twice(i32 %x) {
  %t1 = freeze i32 %x
  %r = freeze i32 %t1
  ret i32 %r
}
