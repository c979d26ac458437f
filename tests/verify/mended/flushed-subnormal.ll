target triple = "amdgcn-amd-amdhsa"
define i1 @src(float %x) "denormal-fp-math-f32"="preserve-sign,preserve-sign" "denormal-fp-math"="preserve-sign,preserve-sign" {
  %r = fcmp oeq float %x, 0.0
  ret i1 %r
}
define i1 @check() "denormal-fp-math-f32"="preserve-sign,preserve-sign" "denormal-fp-math"="preserve-sign,preserve-sign" {
  %r = call i1 @src(float 0x36A0000000000000)
  ret i1 %r
}
define i1 @keeps(float %x) {
  %r = fcmp oeq float %x, 0.0
  ret i1 %r
}
