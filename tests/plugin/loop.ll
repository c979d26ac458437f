define i32 @wait(ptr %flag) {
entry:
  br label %loop

loop:
  %seen = load i32, ptr %flag
  %again = icmp eq i32 %seen, 0
  br i1 %again, label %loop, label %done

done:
  %twice = shl i32 %seen, 1
  ret i32 %twice
}
