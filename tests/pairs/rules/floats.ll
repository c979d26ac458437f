define <2 x half> @zeros(<2 x half> %x) {
  %gone = fadd <2 x half> %x, splat (half -0.0)
  %stays = fadd <2 x half> %gone, zeroinitializer
  %r = fdiv arcp nnan <2 x half> %stays, splat (half 2.0)
  ret <2 x half> %r
}

define i1 @others(float %a, float %b, float %c) {
  %m = fmul contract nnan nsz float %a, %b
  %s = fadd contract nnan ninf float %c, %m
  %t = fsub float %s, 1.5
  %u = fsub float %t, 0.25
  %less = fcmp nnan ninf olt float %u, %a
  %r = xor i1 %less, true
  ret i1 %r
}
