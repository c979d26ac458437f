define float @f(ptr %p, i64 %x) {
  %same = getelementptr i32, ptr %p, i64 0
  %kept = load i32, ptr %same, align 16, !range !0
  %ordered = load volatile i32, ptr %same
  store atomic i32 %kept, ptr %same monotonic, align 4
  %row = getelementptr inbounds [3 x i16], ptr %p, i32 -2
  store i64 %x, ptr %row, align 4
  %old = atomicrmw or ptr %p, i32 -1 syncscope("agent") acquire
  %other = atomicrmw and ptr %p, i32 -1 acquire
  %r = load float, ptr %row, align 2
  ret float %r
}

!0 = !{i32 0, i32 10}

; `nusw` is part of `inbounds`, but is not copied for it.
define ptr @not_inbounds(ptr %p) {
  %r = getelementptr nusw [3 x i16], ptr %p, i32 1
  ret ptr %r
}
