define i1 @f(i64 %length) {
entry:
  %rest = and i64 %length, 15
  %is_aligned = icmp eq i64 %rest, 0
  br i1 %is_aligned, label %aligned, label %unaligned

aligned:
  %may_be = icmp eq i64 %length, 16
  ret i1 %may_be

unaligned:
  %is_not = icmp eq i64 %length, 16
  ret i1 %is_not
}
