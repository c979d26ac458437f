; A store of one lane would write the whole texel.
; patc: -p std.spirv --emit asm

target triple = "spirv1.6-unknown-vulkan1.3-compute"

@name = private constant [2 x i8] c"t\00"

define void @main() #0 {
  %id = call i32 @llvm.spv.flattened.thread.id.in.group()
  %image = call target("spirv.Image", float, 5, 2, 0, 0, 2, 1) @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @name)
  %texel = call dereferenceable(16) ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.Image", float, 5, 2, 0, 0, 2, 1) %image, i32 %id)
  store float 1.0, ptr addrspace(11) %texel
  ret void
}

attributes #0 = { "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" }
