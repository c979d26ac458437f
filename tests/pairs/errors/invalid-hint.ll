; The verifier sees a rule's hint, though it sees no other metadata of a changed function.
define void @f(i32 %x) {
entry:
  br label %loop

loop:
  %y = add i32 %x, 1
  br label %loop
}
