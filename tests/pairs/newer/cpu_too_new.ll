; patc: --cpu gfx1170 --stats
target triple = "amdgpu11.70-amd-amdhsa"

; LLVM 22 lacks this CPU, so only rules that ask nothing of it fire.
define i32 @f(i32 %i) {
  %m = mul i32 %i, 8
  %r = mul i32 %m, 4
  ret i32 %r
}
