; A rule of the last phase sees the mask that stands for an `i24`, and is enough to run the back end.
; patc: --explain mask_by_shifts

target triple = "spirv1.6-unknown-vulkan1.3-compute"

@word = internal addrspace(3) global i32 undef

define void @main() "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" {
  %id = call i32 @llvm.spv.flattened.thread.id.in.group()
  %narrow = trunc i32 %id to i24
  %wide = zext i24 %narrow to i32
  store i32 %wide, ptr addrspace(3) @word
  ret void
}
