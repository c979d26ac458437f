@a = constant [2 x [3 x i32]] [[3 x i32] [i32 10, i32 11, i32 12], [3 x i32] zeroinitializer]
define i32 @check() {
  %p = getelementptr [2 x [3 x i32]], ptr @a, i64 0, i64 0, i64 2
  %r = load i32, ptr %p
  ret i32 %r
}
define ptr @two(ptr %p) {
  %q = getelementptr [3 x i32], ptr %p, i64 0, i64 0
  ret ptr %q
}
