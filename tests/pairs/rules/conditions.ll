declare void @use(...)

define void @joined(i32 %x, i32 %y, i1 %other) {
  %before = add i32 %x, 1
  %low = icmp ult i32 %x, 5
  %lower = icmp ult i32 %y, %x
  %both = select i1 %low, i1 %lower, i1 false
  br i1 %both, label %inside, label %outside
inside:
  %goes = udiv i32 %before, 7
  %goes_too = udiv i32 %y, 7
  %known = icmp ule i32 %y, %x
  call void (...) @use(i32 %goes, i32 %goes_too, i1 %known)
  ret void
outside:
  %stays = udiv i32 %before, 7
  call void (...) @use(i32 %stays)
  ret void
}

define void @cases(i32 %k) {
  switch i32 %k, label %default [ i32 1, label %few
                                  i32 6, label %few
                                  i32 2, label %mixed
                                  i32 9, label %mixed ]
few:
  %goes = udiv i32 %k, 7
  call void (...) @use(i32 %goes)
  ret void
mixed:
  %stays = udiv i32 %k, 7
  call void (...) @use(i32 %stays)
  ret void
default:
  ret void
}

define void @an_assumption_does_not_remove_itself(i32 %x) {
  %goes = udiv i32 %x, 7
  %stays = icmp ult i32 %x, 5
  call void @llvm.assume(i1 %stays)
  %repeated = icmp ult i32 %x, 5
  call void @llvm.assume(i1 %repeated)
  call void (...) @use(i32 %goes)
  ret void
}

define void @counter_tested_in_the_header() {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %goes = udiv i32 %i, 7
  call void (...) @use(i32 %goes)
  %done = icmp eq i32 %i, 6
  br i1 %done, label %exit, label %body
body:
  %next = add i32 %i, 1
  br label %head
exit:
  ret void
}

define void @a_lane_that_failed_the_test_can_be_read(i32 %x) {
  %masked = and i32 %x, 255
  %small = icmp ult i32 %x, 256
  br i1 %small, label %inside, label %exit
inside:
  %stays = call i32 @llvm.amdgcn.readlane(i32 %masked, i32 3)
  call void (...) @use(i32 %stays)
  br label %exit
exit:
  ret void
}
