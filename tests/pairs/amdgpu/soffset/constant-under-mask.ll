; patc: -p std.amdgpu.soffset --cpu gfx942 --stats
target triple = "amdgcn-amd-amdhsa"

define float @proven(ptr addrspace(1) %p, i32 %any, i1 %mask) {
  %d = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %p, i16 0, i64 2147483646, i32 159744)
  %lane = and i32 %any, 63
  %element = or disjoint i32 %lane, 128
  %offset = shl i32 %element, 2
  %masked = select i1 %mask, i32 %offset, i32 -2147483648
  %r = call float @llvm.amdgcn.raw.ptr.buffer.load.f32(ptr addrspace(8) %d, i32 %masked, i32 0, i32 0)
  ret float %r
}

define float @keep_rest_that_may_be_negative(ptr addrspace(1) %p, i32 %any, i1 %mask) {
  %d = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %p, i16 0, i64 2147483646, i32 159744)
  %offset = add i32 %any, 512
  %masked = select i1 %mask, i32 %offset, i32 -2147483648
  %r = call float @llvm.amdgcn.raw.ptr.buffer.load.f32(ptr addrspace(8) %d, i32 %masked, i32 0, i32 0)
  ret float %r
}

; The start of the wave stays where it is, although it is uniform.
define amdgpu_kernel void @promised(ptr addrspace(1) %p, i32 %first, i32 %count) "patc-buffer-in-bounds" "patc-buffer-offsets-non-negative" {
  %d = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %p, i16 0, i64 2147483646, i32 159744)
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %leader = call i32 @llvm.amdgcn.readfirstlane.i32(i32 %id)
  %wave = and i32 %leader, 192
  %lane = and i32 %id, 63
  %item = or disjoint i32 %wave, %lane
  %column = or disjoint i32 %item, 256
  %element = add i32 %column, %first
  %mask = icmp slt i32 %column, %count
  %offset = shl i32 %element, 2
  %masked = select i1 %mask, i32 %offset, i32 -2147483648
  call void @llvm.amdgcn.raw.ptr.buffer.store.f32(float 0.0, ptr addrspace(8) %d, i32 %masked, i32 0, i32 0)
  ret void
}
