; patc: --cpu gfx942 -p std.amdgpu.soffset
target triple = "amdgcn-amd-amdhsa"

; The addend lies under a sum and a shift, and ranges prove everything.
define i32 @proved(ptr addrspace(1) inreg %base, i8 inreg %row, i8 %a, i8 %b) {
  %rsrc = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc(ptr addrspace(1) %base, i16 0, i64 4096, i32 0)
  %u = zext i8 %row to i32
  %d = zext i8 %a to i32
  %e = zext i8 %b to i32
  %inner = add i32 %u, %d
  %outer = add i32 %inner, %e
  %offset = shl i32 %outer, 2
  %r = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %rsrc, i32 %offset, i32 0, i32 0)
  ret i32 %r
}

; With the whole sum checked, no bound is needed.
define i32 @checked_whole(ptr addrspace(8) inreg %rsrc, i32 inreg %u, i32 %d) "patc-soffset-is-bounds-checked" {
  %offset = add nuw i32 %u, %d
  %r = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %rsrc, i32 %offset, i32 0, i32 0)
  ret i32 %r
}

; Only the first store changes. The others have a negative addend, a mask of -4, and a mask inside the buffer.
define void @masks(ptr addrspace(1) inreg %base, i32 inreg %u, i32 %d, i1 %on) #0 {
  %rsrc = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc(ptr addrspace(1) %base, i16 0, i64 65536, i32 0)
  %sum = add i32 %u, %d
  %fine = select i1 %on, i32 -2147483648, i32 %sum
  call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 0, ptr addrspace(8) %rsrc, i32 %fine, i32 0, i32 0)
  %back = add i32 %sum, -16
  call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 1, ptr addrspace(8) %rsrc, i32 %back, i32 0, i32 0)
  %wraps = select i1 %on, i32 %sum, i32 -4
  call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 2, ptr addrspace(8) %rsrc, i32 %wraps, i32 0, i32 0)
  %inside = select i1 %on, i32 %sum, i32 0
  call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 3, ptr addrspace(8) %rsrc, i32 %inside, i32 0, i32 0)
  ret void
}

attributes #0 = { "patc-buffer-in-bounds" "patc-buffer-offsets-non-negative" }

; The shift is in a loop that lanes leave at different times, so only its operand is known to be uniform.
define i32 @all_of_it_moves(ptr addrspace(8) inreg %rsrc, i32 inreg %u, i1 %again) #0 {
entry:
  br label %loop
loop:
  %offset = shl i32 %u, 2
  br i1 %again, label %loop, label %done
done:
  %r = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %rsrc, i32 %offset, i32 0, i32 0)
  ret i32 %r
}
