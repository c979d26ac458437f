; The check does not rely on the last rules either.
; patc: -p std.spirv --disable separate_casts --emit asm

target triple = "spirv1.6-unknown-vulkan1.3-compute"

@word = internal addrspace(3) global i32 undef

define void @main() "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" {
  %id = call i32 @llvm.spv.flattened.thread.id.in.group()
  %narrow = trunc i32 %id to i8
  %wide = sext i8 %narrow to i32
  store i32 %wide, ptr addrspace(3) @word
  ret void
}
