define i32 @f(i32 %x, i32 %n) {
entry:
  %first = call i32 @llvm.amdgcn.readfirstlane(i32 %x)
  %here = add i32 %first, 1
  br label %next
next:
  %elsewhere = add i32 %first, %here
  %lane = and i32 %n, 63
  %r = tail call noundef i32 @llvm.amdgcn.readlane(i32 noundef %elsewhere, i32 range(i32 0, 64) %lane), !note !0
  ret i32 %r
}

!0 = !{!"kept"}
