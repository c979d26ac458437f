declare void @use(...)
declare i32 @make()
declare i32 @personality(...)

define void @f(i1 %c, i32 %x, i32 %y) {
entry:
  br i1 %c, label %other, label %join
other:
  %more = icmp sgt i32 %y, %x
  br i1 %more, label %exit, label %join
join:
  %p = phi i32 [ %x, %entry ], [ %y, %other ]
  %late = call i32 @make()
  %may_trap = udiv i32 %x, %p
  %moves = sub i32 %x, %p
  %too_late = sub i32 %late, %p
  %never = icmp sgt i32 %p, %x
  call void (...) @use(i32 %may_trap, i32 %moves, i32 %too_late, i1 %never)
  br label %exit
exit:
  ret void
}

define i32 @after_an_invoke(i32 %x) personality ptr @personality {
entry:
  %made = invoke i32 @make() to label %join unwind label %caught
caught:
  %pad = landingpad { ptr, i32 } cleanup
  br label %join
join:
  %p = phi i32 [ %made, %entry ], [ 0, %caught ]
  %stays = sub i32 %x, %p
  ret i32 %stays
}
