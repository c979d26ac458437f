; The rule takes a number away, so the blocks get new ones.
@targets = constant [2 x ptr] [ptr blockaddress(@f, %4), ptr blockaddress(@f, %5)]

define float @f(i32 %0, ptr %1) {
  %3 = mul i32 %0, 1
  store i32 %3, ptr %1, align 4
  indirectbr ptr %1, [label %4, label %5]
4:
  ret float +inf
5:
  ret float -inf
}
