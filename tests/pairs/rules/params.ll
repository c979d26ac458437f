; patc: --set largest=4 --set largest=32 --set step=5 --set promise=given --assume given --set words_in_one_function=7
define void @f(i32 %x, ptr %p) {
  %within = mul i32 %x, 32
  %beyond = mul i32 %x, 64
  %half = udiv i32 %x, 16
  %old_half = udiv i32 %x, 4
  %five = lshr i32 %x, 5
  %three = lshr i32 %x, 3
  %set = and i32 %five, 0
  %unset = and i32 %three, 0
  %shadowed = xor i32 %x, 0
  %stays = or i32 %x, 1
  %goes = urem i32 %x, 1
  call void (...) @use(i32 %within, i32 %beyond, i32 %half, i32 %old_half, i32 %set, i32 %unset, i32 %shadowed, i32 %stays, i32 %goes)
  ret void
}

declare void @use(...)
