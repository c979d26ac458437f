; patc: --explain pair_to_selects
define i32 @f(i64 %i, i32 %x, i1 %c) {
entry:
  %t = alloca [2 x i32]
  store i32 7, ptr %t
  %p = getelementptr i32, ptr %t, i64 %i
  br i1 %c, label %then, label %join
then:
  store i32 %x, ptr %p
  br label %join
join:
  %r = load i32, ptr %p
  ret i32 %r
}

define i32 @half_aligned(i64 %i) {
  %t = alloca [2 x i32]
  %p = getelementptr i16, ptr %t, i64 %i
  %r = load i32, ptr %p
  ret i32 %r
}

declare void @sink(ptr)

define void @escapes() {
  %t = alloca [2 x i32]
  call void @sink(ptr %t)
  ret void
}
