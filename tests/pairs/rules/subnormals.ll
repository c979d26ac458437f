; Where subnormals are flushed only arithmetic replaces arithmetic, and where they lose their sign nothing does.

define float @kept(float %x) "denormal-fp-math-f32"="ieee,ieee" {
  %a = fmul float %x, 1.0
  %b = fmul float %a, 2.0
  ret float %b
}

define float @flushed(float %x) "denormal-fp-math-f32"="preserve-sign,preserve-sign" {
  %a = fmul float %x, 1.0
  %b = fmul float %a, 2.0
  ret float %b
}

define float @unsigned(float %x) "denormal-fp-math-f32"="positive-zero,positive-zero" {
  %a = fmul float %x, 1.0
  %b = fmul float %a, 2.0
  ret float %b
}
