; Vulkan cannot give a Workgroup variable a value, and has no CrossWorkgroup storage.
; patc: -p std.spirv --emit asm

target triple = "spirv1.6-unknown-vulkan1.3-compute"

@tile = internal addrspace(3) global i32 7
@everyone = addrspace(1) global i32 0

define void @main() #0 {
  %id = call i32 @llvm.spv.flattened.thread.id.in.group()
  %v = load i32, ptr addrspace(3) @tile
  store i32 %v, ptr addrspace(1) @everyone
  ret void
}

attributes #0 = { "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" }
