; LLVM 22 would take the first two for older intrinsics, rename the next two, and upgrade or refuse the last two.
target triple = "amdgpu12.50-amd-amdhsa"

define float @f(i32 %i, float %x, ptr addrspace(1) %p, ptr addrspace(3) %lds, <4 x i32> %a, <8 x i32> %b) {
  %m = mul i32 %i, 8
  %d = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1.i64(ptr addrspace(1) %p, i16 0, i64 64, i32 1)
  call void @llvm.amdgcn.raw.ptr.buffer.load.async.lds(ptr addrspace(8) %d, ptr addrspace(3) %lds, i32 4, i32 %m, i32 0, i32 0, i32 0)
  %r = call float @llvm.fabs.someday.f32(float %x)
  %back = call ptr @llvm.returnaddress.p0(i32 0)
  store ptr %back, ptr addrspace(1) %p, align 8
  %c = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1.i32(ptr addrspace(1) %p, i16 0, i32 64, i32 1)
  store ptr addrspace(8) %c, ptr addrspace(1) %p, align 16
  call void @llvm.amdgcn.tensor.load.to.lds(<4 x i32> %a, <8 x i32> %b, <4 x i32> %a, <4 x i32> %a, <8 x i32> %b, i32 0)
  ret float %r
}

declare void @llvm.amdgcn.raw.ptr.buffer.load.async.lds(ptr addrspace(8), ptr addrspace(3), i32 immarg, i32, i32, i32 immarg, i32 immarg)
declare float @llvm.fabs.someday.f32(float)
declare ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1.i64(ptr addrspace(1), i16, i64, i32)
declare ptr @llvm.returnaddress.p0(i32 immarg)
declare ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1.i32(ptr addrspace(1), i16, i32, i32)
declare void @llvm.amdgcn.tensor.load.to.lds(<4 x i32>, <8 x i32>, <4 x i32>, <4 x i32>, <8 x i32>, i32 immarg)
