; One value of %once serves every round, so no choice of it makes each sum zero.

declare i1 @see(i8, i8)

define void @f() {
entry:
  %once = freeze i8 poison
  br label %loop

loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %each = freeze i8 poison
  %kept = add i8 %once, %i
  %chosen = add i8 %each, %i
  %more = call i1 @see(i8 %kept, i8 %chosen)
  %next = add i8 %i, 1
  br i1 %more, label %loop, label %exit

exit:
  ret void
}
