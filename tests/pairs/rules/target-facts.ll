; patc: -mcpu=gfx900 -mtriple amdgcn-amd-amdhsa
define i32 @from_the_flag(i32 %x) {
  %f = freeze i32 %x
  %r = add i32 %f, %x
  ret i32 %r
}

define i32 @own_cpu(i32 %x) "target-cpu"="gfx1100" "patc-so" {
  %r = freeze i32 %x
  ret i32 %r
}

define i32 @own_features(i32 %x) "target-cpu"="gfx1030" "target-features"="+wavefrontsize64" {
  %r = freeze i32 %x
  ret i32 %r
}

define i32 @left_alone(i32 %x) noinline optnone {
  %r = freeze i32 %x
  ret i32 %r
}
