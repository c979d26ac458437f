; The first of each two stays, and the second is rewritten.
define void @f(i8 %x, i16 %w) {
  %add.0 = add i8 %x, 0
  %add.1 = add i8 %x, 1
  %sub.0 = sub i8 %x, 0
  %sub.5 = sub i8 %x, 5
  %xor.8 = xor i8 %x, 8
  %xor.7 = xor i8 %x, 7
  %or.56 = or i8 %x, 56
  %or.55 = or i8 %x, 55
  %mul.28 = mul i8 %x, 28
  %mul.27 = mul i8 %x, 27
  %narrow = call i8 @llvm.ctpop(i8 %x)
  %wide = call i16 @llvm.ctpop(i16 %w)
  %stays = call i8 @llvm.abs(i8 %x, i1 false)
  %stays.too = udiv i8 %x, 3
  ret void
}
