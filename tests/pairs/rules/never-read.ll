define void @f(i64 %i, ptr %out) {
  %written = alloca [4 x i32]
  %stored.into.itself = alloca ptr
  %p = getelementptr i32, ptr %written, i64 %i
  store i32 1, ptr %p
  store ptr %stored.into.itself, ptr %stored.into.itself
  ret void
}
