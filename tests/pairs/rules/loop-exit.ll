; patc: --explain already_uniform
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @f(ptr addrspace(1) %out) {
entry:
  %tid = call i32 @llvm.amdgcn.workitem.id.x()
  %low = icmp ult i32 %tid, 16
  br i1 %low, label %then, label %join
then:
  br label %join
join:
  %joined = phi i32 [ 1, %entry ], [ 2, %then ]
  %twice = shl i32 %joined, 1
  %merged = call i32 @llvm.amdgcn.readfirstlane(i32 %twice)
  br label %loop
loop:
  %i = phi i32 [ 0, %join ], [ %next, %loop ]
  %inside = call i32 @llvm.amdgcn.readfirstlane(i32 %i)
  %next = add i32 %inside, 1
  %more = icmp ult i32 %next, %tid
  br i1 %more, label %loop, label %done
done:
  %outside = call i32 @llvm.amdgcn.readfirstlane(i32 %next)
  ret void
}
