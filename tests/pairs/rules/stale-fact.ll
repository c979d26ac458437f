; `ask` learns that %i is not 0, which rests on a flag that `drop` then removes. The comparison must stay.
define i1 @f(i8 %step, i1 %c) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 1, %entry ], [ %next, %loop ]
  %asked = freeze i8 %i
  %next = add nuw i8 %i, %step
  br i1 %c, label %loop, label %done
done:
  %r = icmp eq i8 %i, 0
  ret i1 %r
}
