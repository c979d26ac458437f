define i32 @f(i32 %n) {
  %m = add i32 %n, 16777216
  %x = trunc i32 %m to i31
  %f = uitofp i31 %x to float
  %r = fptoui float %f to i31
  %z = zext i31 %r to i32
  ret i32 %z
}
define i32 @check() {
  %r = call i32 @f(i32 1)
  ret i32 %r
}
define i24 @narrow(i24 %x) {
  %f = uitofp i24 %x to float
  %r = fptoui float %f to i24
  ret i24 %r
}
