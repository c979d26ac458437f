; `inf` is a constant of every format, and no name.

define i1 @infinite(half %x) {
  %r = fcmp oeq half %x, 0xH7C00
  ret i1 %r
}

define i1 @finite(float %x) {
  %r = fcmp oeq float %x, 3.0
  ret i1 %r
}

define <2 x double> @negative(<2 x double> %x) {
  %wrong_sign = call <2 x double> @llvm.maximum(<2 x double> %x, <2 x double> splat (double 0x7FF0000000000000))
  %r = call <2 x double> @llvm.maximum(<2 x double> %wrong_sign, <2 x double> splat (double 0xFFF0000000000000))
  ret <2 x double> %r
}

define float @built(float %x) {
  %r = call nnan float @llvm.maxnum(float %x, float 0x7FF0000000000000)
  ret float %r
}
