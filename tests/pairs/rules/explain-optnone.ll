; patc: --explain add_zero -o /dev/null

define i32 @unoptimised(i32 %x) noinline optnone {
  %r = add i32 %x, 0
  ret i32 %r
}
