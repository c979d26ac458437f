@table = global [4 x { i8, i32 }] zeroinitializer

define i64 @walks(ptr %p, i16 %n, i1 %c) {
entry:
  %start = getelementptr { i8, [3 x i32] }, ptr %p, i64 1, i32 1, i16 %n
  br label %loop
loop:
  %at = phi ptr [ %start, %entry ], [ %next, %loop ]
  %next = getelementptr i32, ptr %at, i64 -1
  br i1 %c, label %loop, label %done
done:
  %a = ptrtoint ptr %next to i64
  %b = ptrtoint ptr %p to i64
  %r = sub i64 %a, %b
  ret i64 %r
}

define i1 @objects(i1 %c, ptr %unknown, ptr %out) {
  %slot = alloca i32
  %inside = load i32, ptr getelementptr (i8, ptr @table, i64 28)
  %outside = load i32, ptr getelementptr (i8, ptr @table, i64 32)
  store i32 %outside, ptr %out
  %known = select i1 %c, ptr %slot, ptr @table
  %mixed = select i1 %c, ptr %slot, ptr %unknown
  %a = icmp eq ptr %known, null
  %b = icmp eq ptr %mixed, null
  %r = or i1 %a, %b
  ret i1 %r
}
