; patc: -p std.amdgpu.peepholes.uniform --cpu gfx942 --stats
target triple = "amdgcn-amd-amdhsa"

define i32 @factors(i32 %d, i32 inreg %a, i32 inreg %b) {
  %t = mul nsw i32 %d, %a
  %r = mul nsw i32 %t, %b
  ret i32 %r
}

define i64 @wide_factors(i64 %d, i64 inreg %a, i64 inreg %b) {
  %t = mul i64 %d, %a
  %r = mul i64 %t, %b
  ret i64 %r
}

define i16 @narrow_factors(i16 %d, i16 inreg %a, i16 inreg %b) {
  %t = mul i16 %d, %a
  %r = mul i16 %t, %b
  ret i16 %r
}

define <2 x i32> @lanes_of_factors(<2 x i32> %d, <2 x i32> inreg %a, <2 x i32> inreg %b) {
  %t = mul <2 x i32> %d, %a
  %r = mul <2 x i32> %t, %b
  ret <2 x i32> %r
}

define i32 @constant_factor(i32 %d, i32 inreg %a, i32 inreg %b) {
  %t = mul i32 %d, %a
  %r = mul i32 %t, 12
  ret i32 %r
}

define i128 @wide_addends(i128 %d, i128 inreg %a, i128 inreg %b) {
  %t = add nuw nsw i128 %d, %a
  %r = add nuw nsw i128 %t, %b
  ret i128 %r
}

define i32 @bits_in_two_blocks(i32 %d, i32 inreg %a, i32 inreg %b, i1 %c) {
  %t = or disjoint i32 %a, %d
  br i1 %c, label %then, label %else
else:
  ret i32 0
then:
  %r = or disjoint i32 %b, %t
  ret i32 %r
}

define i32 @masks_in_two_blocks(i32 %d, i32 inreg %a, i32 inreg %b, i1 %c) {
  %t = and i32 %a, %d
  br i1 %c, label %then, label %else
else:
  ret i32 0
then:
  %r = and i32 %b, %t
  ret i32 %r
}

define i32 @shifted_product(i32 %d, i32 inreg %a, i32 inreg %b) {
  %t = mul i32 %d, %a
  %r = shl i32 %t, %b
  ret i32 %r
}

define i32 @product_of_a_shift(i32 %d, i32 inreg %a, i32 inreg %b) {
  %t = shl i32 %d, %a
  %r = mul i32 %t, %b
  ret i32 %r
}

define i32 @subtracted_product(i32 %x, i32 %d, i32 inreg %u) {
  %t = mul i32 %u, %d
  %r = sub i32 %x, %t
  ret i32 %r
}

define i32 @keep_under_the_promise(i32 %x, i32 %d, i32 inreg %u) "patc-buffer-offsets-non-negative" {
  %t = mul i32 %u, %d
  %r = sub i32 %x, %t
  ret i32 %r
}

define i32 @keep_divergent_factor(i32 %d, i32 %a, i32 inreg %b) {
  %t = mul i32 %d, %a
  %r = mul i32 %t, %b
  ret i32 %r
}

define i32 @keep_constant_addend(i32 %d, i32 inreg %a, i32 inreg %b) {
  %t = add i32 %d, %a
  %r = add i32 %t, -4
  ret i32 %r
}

define i32 @keep_two_operations(i32 %d, i32 inreg %a, i32 inreg %b) {
  %t = mul i32 %d, %a
  %r = xor i32 %t, %b
  ret i32 %r
}

define i32 @keep_shared_product(i32 %d, i32 inreg %a, i32 inreg %b) {
  %t = mul i32 %d, %a
  store i32 %t, ptr addrspace(3) null
  %r = mul i32 %t, %b
  ret i32 %r
}

define float @keep_float_factors(float %d, float inreg %a, float inreg %b) {
  %t = fmul float %d, %a
  %r = fmul float %t, %b
  ret float %r
}
