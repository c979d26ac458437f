declare void @use(...)

define void @f(i32 %x, <2 x i8> %v, float %f) {
  %a = add i32 %x, 1
  %b = add i32 %a, 2
  %three = sub i32 %b, %x
  %no_sum = sub i32 %x, %x
  %becomes_xor = or i32 %x, 1
  %stays = or i32 %a, 1
  %thrice = mul i32 %x, 3
  %stays_too = mul i32 %x, 4
  %sign = icmp slt <2 x i8> %v, zeroinitializer
  %nan = fadd float %f, 0x7FF8000000000000
  call void (...) @use(i32 %three, i32 %no_sum, i32 %becomes_xor, i32 %stays, i32 %thrice, i32 %stays_too, <2 x i1> %sign, float %nan)
  ret void
}
