; patc: --explain count_complement
define i32 @f(i8 %b) {
  %x = zext i8 %b to i32
  %y = xor i32 %x, -1
  %c = call range(i32 24, 33) i32 @llvm.ctpop.i32(i32 %y)
  ret i32 %c
}
