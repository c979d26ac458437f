define void @f(ptr %p) {
  %a = load i32, ptr %p
  store i32 7, ptr %p
  %b = load i32, ptr %p
  %d = sub i32 %a, %b
  store i32 %d, ptr %p
  ret void
}
define i32 @check() {
  %p = alloca i32
  store i32 10, ptr %p
  call void @f(ptr %p)
  %r = load i32, ptr %p
  ret i32 %r
}
define void @same(ptr %p) {
  %a = load i32, ptr %p
  %d = sub i32 %a, %a
  store i32 %d, ptr %p
  ret void
}
