declare void @use(...)

define i32 @constants(i32 %k) {
entry:
  switch i32 %k, label %other [ i32 0, label %join
                                i32 1, label %join ]
other:
  br label %join
dead:
  br label %join
join:
  %p = phi i32 [ 1, %entry ], [ 1, %entry ], [ 2, %other ], [ %k, %dead ]
  %r = mul i32 %p, 10
  ret i32 %r
}

define i32 @not_all_constants(i1 %c, i32 %x) {
entry:
  br i1 %c, label %other, label %join
other:
  br label %join
join:
  %p = phi i32 [ 1, %entry ], [ %x, %other ]
  %stays = mul i32 %p, 10
  ret i32 %stays
}

define i64 @key(i16 %k) {
entry:
  switch i16 %k, label %default [ i16 3, label %join
                                  i16 -1, label %last ]
default:
  %wide = zext i16 %k to i64
  br label %join
last:
  br label %join
join:
  %p = phi i64 [ 3, %entry ], [ 65535, %last ], [ %wide, %default ]
  %stays = phi i64 [ 3, %entry ], [ 3, %last ], [ %wide, %default ]
  call void (...) @use(i64 %stays)
  ret i64 %p
}

define void @counter(i32 %n, i64 %any) {
entry:
  %end = zext i32 %n to i64
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %stays = phi i64 [ %any, %entry ], [ %step, %loop ]
  call void (...) @use(i64 %i, i64 %stays)
  %step = add i64 %stays, 1
  %next = add i64 %i, 1
  %again = icmp ult i64 %next, %end
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

define i16 @load_stays_before_the_store(ptr %p) {
  %whole = load i64, ptr %p, align 8
  store i64 0, ptr %p
  %high = lshr i64 %whole, 48
  %part = trunc i64 %high to i16
  ret i16 %part
}

define i16 @part_past_the_end(ptr %p) {
  %whole = load i64, ptr %p, align 8
  %high = lshr i64 %whole, 56
  %stays = trunc i64 %high to i16
  ret i16 %stays
}
