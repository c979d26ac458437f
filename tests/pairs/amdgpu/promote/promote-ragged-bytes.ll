; patc: --cpu gfx942 -p std.amdgpu.promote
; Bytes that share words: a copy out that ends inside one, a vector across two, and a part of a lane.
target triple = "amdgcn-amd-amdhsa"

define i16 @f(ptr addrspace(1) %out, <2 x i16> %pair, i32 %i) {
  %t = alloca [6 x i16], addrspace(5)
  %across = getelementptr i8, ptr addrspace(5) %t, i32 2
  store <2 x i16> %pair, ptr addrspace(5) %across, align 2
  call void @llvm.memcpy.p1.p5.i32(ptr addrspace(1) %out, ptr addrspace(5) %across, i32 3, i1 false)
  %again = load <2 x i16>, ptr addrspace(5) %across, align 2
  store <2 x i16> %again, ptr addrspace(1) %out
  %p = getelementptr i16, ptr addrspace(5) %t, i32 %i
  %r = load i16, ptr addrspace(5) %p
  ret i16 %r
}
