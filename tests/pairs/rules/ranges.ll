target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @f(ptr %p, i32 %n) !reqd_work_group_size !1 {
entry:
  %y = call i32 @llvm.amdgcn.workitem.id.y()
  %id = freeze i32 %y
  %loaded = load i32, ptr %p, !range !0
  %declared = freeze i32 %loaded
  %limit = and i32 %n, 63
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  %i.next = add i32 %i, 4
  %counts.to.equal = freeze i32 %i
  %last = icmp eq i32 %i.next, 100
  br i1 %last, label %second, label %loop
second:
  %j = phi i32 [ 1, %loop ], [ %j.next, %second ]
  %j.next = add nsw i32 %j, 1
  %counts.below = freeze i32 %j
  %more = icmp slt i32 %j.next, %limit
  br i1 %more, label %second, label %third
third:
  %k = phi i32 [ 50, %second ], [ %k.next, %third ]
  %k.next = add i32 %k, -1
  %counts.down = freeze i32 %k
  %zero = icmp eq i32 %k.next, 0
  br i1 %zero, label %done, label %third
done:
  ret void
}

!0 = !{i32 -5, i32 10}
!1 = !{i32 64, i32 4, i32 1}
