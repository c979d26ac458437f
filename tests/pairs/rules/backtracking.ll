define i1 @f(i32 %x, i32 %y) {
  %m = mul i32 3, %y
  %s = add i32 %m, %x
  %t = xor i32 %s, %y
  %c = icmp ult i32 %t, 5
  ret i1 %c
}
