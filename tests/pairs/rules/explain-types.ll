; patc: --explain r
define i64 @f(i32 %x) {
  %sum = add i32 %x, 1
  %wide = zext i32 %sum to i64
  ret i64 %wide
}
