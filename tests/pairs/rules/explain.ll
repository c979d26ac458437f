; patc: --explain shl_shl -o /dev/null
define i32 @f(i32 %x, i32 %n, ptr %out) {
  %1 = shl i32 %x, 2
  %fires = shl i32 %1, 3
  %2 = shl i32 %n, 1
  %taken = shl i32 %2, 1
  %3 = shl i32 %n, 20
  %too.far = shl i32 %3, 20
  %shared = shl i32 %x, 4
  %used.twice = shl i32 %shared, 5
  store i32 %shared, ptr %out
  %4 = shl i32 %x, %n
  %variable = shl i32 %4, 1
  ret i32 %fires
}
