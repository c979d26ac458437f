; Only the last function is rewritten.
define i32 @bytes(i32 %i, ptr %p) {
  %b = load b32, ptr %p
  store b32 %b, ptr %p
  %m = mul i32 %i, 8
  ret i32 %m
}

define i32 @attribute(i32 %i) #0 {
  %m = mul i32 %i, 8
  ret i32 %m
}

define i32 @calls_attribute(i32 %i) {
  %m = mul i32 %i, 8
  %r = call i32 @attribute(i32 %m)
  ret i32 %r
}

define i32 @mode(i32 %i) denormal_fpenv(someday) {
  %m = mul i32 %i, 8
  ret i32 %m
}

define i32 @two_modes(i32 %i) denormal_fpenv(dynamic) "denormal-fp-math-f32"="ieee" {
  %m = mul i32 %i, 8
  ret i32 %m
}

define i32 @undeclared(i32 %i) {
  %m = mul i32 %i, 8
  %r = call i32 @llvm.ctpop.someday(i32 %m)
  ret i32 %r
}

define i32 @calls_bytes(i32 %i, ptr %p) {
  %m = mul i32 %i, 8
  %r = call i32 @bytes(i32 %m, ptr %p)
  ret i32 %r
}

attributes #0 = { nounwind someday(3) }
