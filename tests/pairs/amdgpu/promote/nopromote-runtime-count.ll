; patc: --cpu gfx942 -p std.amdgpu.promote
; Must not be promoted: the alloca holds a run-time number (1 to 256) of [4 x i32].
; A vector sized from the allocated type alone would be indexed out of range.
target triple = "amdgcn-amd-amdhsa"

declare void @llvm.memset.p5.i32(ptr addrspace(5), i8, i32, i1)

define i32 @f(i32 %a, i32 %b, i32 %c) {
entry:
  %last = and i32 %a, 255
  %count = add nuw nsw i32 %last, 1
  %t = alloca [4 x i32], i32 %count, align 4, addrspace(5)
  %bytes = shl nuw nsw i32 %count, 4
  call void @llvm.memset.p5.i32(ptr addrspace(5) %t, i8 9, i32 %bytes, i1 false)
  %tail = getelementptr inbounds [4 x i32], ptr addrspace(5) %t, i32 %last, i32 1
  store i32 %c, ptr addrspace(5) %tail, align 4
  %j = urem i32 %b, %count
  %pick = getelementptr inbounds [4 x i32], ptr addrspace(5) %t, i32 %j, i32 1
  %r = load i32, ptr addrspace(5) %pick, align 4
  ret i32 %r
}
