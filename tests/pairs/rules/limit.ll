; patc: --limit 2 --disable second --stats
define i32 @f(i32 %x) {
  %a = ashr i32 %x, 1
  %b = xor i32 %a, -1
  %c = xor i32 %b, -1
  %d = add i32 %c, %c
  %e = mul i32 %d, 2
  %f = mul i32 %e, 2
  ret i32 %f
}
