; patc: --diff
; The loop has two latches and an entry of its own already.
define void @f(i32 %x, i1 %c, i1 %d) {
entry:
  %outside = sdiv i32 %x, 3
  br label %loop
loop:
  %inside = sdiv i32 %x, 5
  br i1 %c, label %loop, label %other, !llvm.loop !0
other:
  br i1 %d, label %loop, label %done, !llvm.loop !0
done:
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.mustprogress"}
