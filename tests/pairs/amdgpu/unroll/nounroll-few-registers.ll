; patc: --cpu gfx942 -p std.amdgpu.unroll
; Eight copies of the loop would need registers that this kernel cannot spare.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @f(ptr addrspace(1) %out, ptr addrspace(3) %tile, i32 %n) {
entry:
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %mine = getelementptr <48 x i32>, ptr addrspace(1) %out, i32 %t
  %held = load <48 x i32>, ptr addrspace(1) %mine
  br label %loop
loop:
  %i = phi i32 [ %t, %entry ], [ %next, %loop ]
  %cell = getelementptr i32, ptr addrspace(3) %tile, i32 %i
  %x = load i32, ptr addrspace(3) %cell
  store volatile i32 %x, ptr addrspace(1) %out
  %next = add nuw i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  store <48 x i32> %held, ptr addrspace(1) %mine
  ret void
}
