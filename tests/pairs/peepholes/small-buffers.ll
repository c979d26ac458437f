; patc: -p std.amdgpu.peepholes.addresses --cpu gfx942 --stats
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @strided(ptr addrspace(1) %p, i64 %row, i64 %stride, i32 %shift) #0 {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %i = sub i32 %t, %shift
  %wide = sext i32 %i to i64
  %offset = mul i64 %wide, %stride
  %first = getelementptr inbounds i8, ptr addrspace(1) %p, i64 %row
  %element = getelementptr inbounds i8, ptr addrspace(1) %first, i64 %offset
  %field = getelementptr inbounds i8, ptr addrspace(1) %element, i64 8
  store i32 %t, ptr addrspace(1) %field
  ret void
}

define amdgpu_kernel void @keep_with_no_promise(ptr addrspace(1) %p, i64 %row, i64 %stride, i32 %shift) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %i = sub i32 %t, %shift
  %wide = sext i32 %i to i64
  %offset = mul i64 %wide, %stride
  %first = getelementptr inbounds i8, ptr addrspace(1) %p, i64 %row
  %element = getelementptr inbounds i8, ptr addrspace(1) %first, i64 %offset
  %field = getelementptr inbounds i8, ptr addrspace(1) %element, i64 8
  store i32 %t, ptr addrspace(1) %field
  ret void
}

define amdgpu_kernel void @keep_element_outside_the_buffer(ptr addrspace(1) %p, i64 %row, i64 %stride, i32 %shift) #0 {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %i = sub i32 %t, %shift
  %wide = sext i32 %i to i64
  %offset = mul i64 %wide, %stride
  %first = getelementptr i8, ptr addrspace(1) %p, i64 %row
  %element = getelementptr i8, ptr addrspace(1) %first, i64 %offset
  %field = getelementptr i8, ptr addrspace(1) %element, i64 8
  store i32 %t, ptr addrspace(1) %field
  ret void
}

define amdgpu_kernel void @keep_pointer_from_memory(ptr addrspace(1) %p, i64 %row, i64 %stride, i32 %shift) #0 {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %i = sub i32 %t, %shift
  %wide = sext i32 %i to i64
  %offset = mul i64 %wide, %stride
  %held = load ptr addrspace(1), ptr addrspace(1) %p
  %first = getelementptr inbounds i8, ptr addrspace(1) %held, i64 %row
  %element = getelementptr inbounds i8, ptr addrspace(1) %first, i64 %offset
  %field = getelementptr inbounds i8, ptr addrspace(1) %element, i64 8
  store i32 %t, ptr addrspace(1) %field
  ret void
}

define void @keep_callable(ptr addrspace(1) inreg %p, i64 %row, i64 %stride, i32 %shift) #0 {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %i = sub i32 %t, %shift
  %wide = sext i32 %i to i64
  %offset = mul i64 %wide, %stride
  %first = getelementptr inbounds i8, ptr addrspace(1) %p, i64 %row
  %element = getelementptr inbounds i8, ptr addrspace(1) %first, i64 %offset
  %field = getelementptr inbounds i8, ptr addrspace(1) %element, i64 8
  store i32 %t, ptr addrspace(1) %field
  ret void
}

attributes #0 = { "patc-buffers-under-4gib" }
