; patc: -p std.amdgpu.peepholes.floats --cpu gfx942 --stats
target triple = "amdgcn-amd-amdhsa"

define i32 @converted_minimum(float %x, i32 %n) {
  %a = fmul float %x, %x
  %b = sitofp i32 %n to float
  %c = fcmp olt float %a, %b
  %s = select i1 %c, float %a, float %b
  %r = fptosi float %s to i32
  ret i32 %r
}

define i32 @converted_maximum(float %x, i32 %n) {
  %a = fmul float %x, %x
  %b = sitofp i32 %n to float
  %c = fcmp olt float %a, %b
  %s = select i1 %c, float %b, float %a
  %r = fptosi float %s to i32
  ret i32 %r
}

define i32 @converted_unordered(float %x, i32 %n) {
  %a = fmul float %x, %x
  %b = sitofp i32 %n to float
  %c = fcmp uge float %a, %b
  %s = select i1 %c, float %a, float %b
  %r = fptoui float %s to i32
  ret i32 %r
}

define i32 @keep_equality(float %x, i32 %n) {
  %a = fmul float %x, %x
  %b = sitofp i32 %n to float
  %c = fcmp oeq float %a, %b
  %s = select i1 %c, float %a, float %b
  %r = fptosi float %s to i32
  ret i32 %r
}

define i32 @keep_unquieted_operands(float %x, i32 %n) {
  %a = freeze float %x
  %b = bitcast i32 %n to float
  %c = fcmp olt float %a, %b
  %s = select i1 %c, float %a, float %b
  %r = fptosi float %s to i32
  ret i32 %r
}

define float @keep_minimum_as_a_float(float %x, i32 %n) {
  %a = fmul float %x, %x
  %b = sitofp i32 %n to float
  %c = fcmp olt float %a, %b
  %r = select i1 %c, float %a, float %b
  ret float %r
}

define float @round(float %x) {
  %r = call float @llvm.round.f32(float %x)
  ret float %r
}

define <2 x float> @round_lanes(<2 x float> %x) {
  %r = call <2 x float> @llvm.round.v2f32(<2 x float> %x)
  ret <2 x float> %r
}

define double @round_double(double %x) {
  %r = call double @llvm.round.f64(double %x)
  ret double %r
}

define float @keep_round_to_even(float %x) {
  %r = call float @llvm.roundeven.f32(float %x)
  ret float %r
}

define float @divide(float %x) {
  %r = fdiv float %x, 6.0, !fpmath !0
  ret float %r
}

define float @divide_by_a_negative(float %x) {
  %r = fdiv float %x, -1000.0, !fpmath !0
  ret float %r
}

define <2 x float> @divide_lanes(<2 x float> %x) {
  %r = fdiv <2 x float> %x, <float 3.0, float 7.0>, !fpmath !0
  ret <2 x float> %r
}

define <4 x float> @divide_three_of_four(<4 x float> %x) {
  %r = fdiv <4 x float> %x, <float 3.0, float 7.0, float 9.0, float poison>, !fpmath !0
  ret <4 x float> %r
}

define float @divide_by_a_count(float %x, i32 %n) {
  %y = sitofp i32 %n to float
  %r = fdiv float %x, %y, !fpmath !0
  ret float %r
}

define <2 x float> @divide_by_roots(<2 x float> %x, <2 x float> %z) {
  %y = call <2 x float> @llvm.sqrt.v2f32(<2 x float> %z), !fpmath !0
  %r = fdiv <2 x float> %x, %y, !fpmath !0
  ret <2 x float> %r
}

define float @divide_by_a_bounded_value(float %x, float %z) {
  %size = call float @llvm.fabs.f32(float %z)
  %raised = call float @llvm.maximum.f32(float %size, float 0.125)
  %y = call float @llvm.minimum.f32(float %raised, float 4096.0)
  %r = fdiv float %x, %y, !fpmath !0
  ret float %r
}

define float @divide_by_anything(float %x, float %y) {
  %r = fdiv float %x, %y, !fpmath !0
  ret float %r
}

define float @keep_flushing(float %x, float %y) "denormal-fp-math-f32"="preserve-sign,preserve-sign" {
  %r = fdiv float %x, %y, !fpmath !0
  ret float %r
}

define float @keep_exact_division_by_a_count(float %x, i32 %n) {
  %y = sitofp i32 %n to float
  %r = fdiv float %x, %y
  ret float %r
}

define float @keep_exact_division(float %x) {
  %r = fdiv float %x, 6.0
  ret float %r
}

define float @keep_one_ulp(float %x) {
  %r = fdiv float %x, 6.0, !fpmath !1
  ret float %r
}

define float @keep_huge_divisor(float %x) {
  %r = fdiv float %x, 0x47E8000000000000, !fpmath !0
  ret float %r
}

define float @keep_subnormal_divisor(float %x) {
  %r = fdiv float %x, 0x37D8000000000000, !fpmath !0
  ret float %r
}

define <2 x float> @keep_zero_divisor(<2 x float> %x) {
  %r = fdiv <2 x float> %x, <float 3.0, float 0.0>, !fpmath !0
  ret <2 x float> %r
}

!0 = !{float 2.5}
!1 = !{float 1.0}
