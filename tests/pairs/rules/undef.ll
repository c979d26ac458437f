; Each use of an `undef` may see another value, so twice it is even and its sum with itself need not be.

define i32 @keep_reached_by_undef(i1 %c, i32 %y) {
  %x = select i1 %c, i32 undef, i32 %y
  %r = shl i32 %x, 1
  ret i32 %r
}

define i32 @frozen(i1 %c, i32 %y) {
  %x = select i1 %c, i32 undef, i32 %y
  %f = freeze i32 %x
  %r = shl i32 %f, 1
  ret i32 %r
}
