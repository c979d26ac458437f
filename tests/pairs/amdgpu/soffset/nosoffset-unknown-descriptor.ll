; patc: --cpu gfx942 -p std.amdgpu.soffset
; Must not sink under LLVM's documented rule that soffset escapes the bounds check:
; nuw holds, but the descriptor is opaque and nothing is promised.
target triple = "amdgcn-amd-amdhsa"

define i32 @f(ptr addrspace(8) inreg %rsrc, i32 inreg %s, i32 %d) {
entry:
  %off = add nuw i32 %d, %s
  %x = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %rsrc, i32 %off, i32 0, i32 0)
  ret i32 %x
}

declare i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8), i32, i32, i32)
