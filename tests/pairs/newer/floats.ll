; Constants keep their spelling, and one that a rule makes has the new syntax.
@table = global { float, [2 x half], x86_fp80, fp128 } { float 1.000000e-01, [2 x half] [half +snan(0x1), half -qnan], x86_fp80 1.100000e+00, fp128 -inf }
@words = constant [22 x i8] c"float 0.1 f0x3C00 -inf"

define float @changed(i32 %i, float %x, <2 x bfloat> %v, ptr %out) {
f0x3C00:
  %m = mul i32 %i, 8
  store i32 %m, ptr %out
  %a = fmul float %x, f0x3FB8AA3B
  %b = call nofpclass(nan) float @llvm.maxnum.f32(float noundef nofpclass(nan inf) 3.000000e-01, float %a), !fpmath !7
  %c = fsub float %b, 1.000000e-01
  %w = fadd <2 x bfloat> %v, splat (bfloat 1.000980e-01)
  %u = fmul <2 x bfloat> %w, <bfloat +nan(0x3), bfloat -0x1.8p1>
  store <2 x bfloat> %u, ptr %out
  %d = fpext float %c to double
  %e = fcmp olt double %d, -snan(0x7FFFFFFFFFFFF)
  br i1 %e, label %-inf, label %end
-inf:
  br label %end
end:
  %p = phi float [ %c, %f0x3C00 ], [ +snan(0x1), %-inf ]
  ret float %p
}

define   float @untouched(float %x) {   ; even its spaces stay
  %r = fadd float %x,    0.1
  ret float %r
}

declare float @llvm.maxnum.f32(float, float)

!7 = !{float 2.600000e+00}
