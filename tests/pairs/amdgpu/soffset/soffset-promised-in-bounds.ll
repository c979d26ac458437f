; patc: --cpu gfx942 -p std.amdgpu.soffset
; Must sink %s only because of the function attribute, which
; promises in-bounds accesses: the <4 x i32> descriptor is opaque. nuw rules out wrap
; and the inreg argument is uniform.
target triple = "amdgcn-amd-amdhsa"

define i32 @f(<4 x i32> inreg %desc, i32 inreg %s, i32 %d) "patc-buffer-in-bounds" {
entry:
  %off = add nuw i32 %d, %s
  %x = call i32 @llvm.amdgcn.raw.buffer.load.i32(<4 x i32> %desc, i32 %off, i32 0, i32 0)
  ret i32 %x
}

declare i32 @llvm.amdgcn.raw.buffer.load.i32(<4 x i32>, i32, i32, i32)
