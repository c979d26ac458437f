; patc: --cpu gfx942 -p std.amdgpu.soffset
; Must not sink, even with the in-bounds promise: aux bit 3 marks a swizzled buffer
; (before gfx12; bit 6 from then on). voffset is swizzled and soffset is added afterwards.
target triple = "amdgcn-amd-amdhsa"

define i32 @f(ptr addrspace(8) inreg %rsrc, i32 inreg %s, i32 %d) "patc-buffer-in-bounds" {
entry:
  %off = add nuw i32 %d, %s
  %x = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %rsrc, i32 %off, i32 0, i32 8)
  ret i32 %x
}

declare i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8), i32, i32, i32)
