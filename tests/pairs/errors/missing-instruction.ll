; patc: --cpu gfx900 --emit asm
target triple = "amdgcn-amd-amdhsa"

define i32 @f(i32 %a, i32 %b) {
  %r = call i32 @llvm.amdgcn.udot4(i32 %a, i32 %b, i32 0, i1 false)
  ret i32 %r
}
