declare void @use(...)

define void @f(float %f, <2 x double> %v, i32 %i, i16 %s, i24 %odd) {
  %unit = call float @llvm.copysign(float 1.0, float %f)
  %sign = fcmp olt float %unit, 0.0
  %negated = fneg <2 x double> %v
  %low = trunc i32 %i to i8
  %wide = zext i16 %s to i64
  %no_lanes_fit = zext i24 %odd to i32
  call void (...) @use(i1 %sign, <2 x double> %negated, i8 %low, i64 %wide, i32 %no_lanes_fit)
  ret void
}
