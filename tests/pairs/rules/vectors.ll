define i32 @lanes(<2 x i32> %v, <4 x i32> %w) {
  %a = shufflevector <2 x i32> %v, <2 x i32> poison, <2 x i32> <i32 1, i32 0>
  %b = shufflevector <2 x i32> %a, <2 x i32> poison, <2 x i32> <i32 1, i32 0>
  %x = extractelement <2 x i32> %b, i32 0
  %c = call <4 x i32> @llvm.vector.reverse(<4 x i32> %w)
  %y = extractelement <4 x i32> %c, i64 1
  %pair = call { i32, i1 } @llvm.uadd.with.overflow(i32 %x, i32 %y)
  %r = extractvalue { i32, i1 } %pair, 0
  ret i32 %r
}

define <3 x i1> @lifted(<3 x i8> %a, <3 x i8> %b) {
  %m = mul <3 x i8> %a, %b
  %s = add <3 x i8> %b, %m
  %r = icmp ugt <3 x i8> %m, %s
  ret <3 x i1> %r
}
