target triple = "spirv-unknown-vulkan1.3-compute"

@words = internal addrspace(3) global [4 x i32] poison

define void @main() "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" {
  %second = getelementptr i8, ptr addrspace(3) @words, i32 4
  %word = load i32, ptr addrspace(3) %second
  %twice = shl i32 %word, 1
  store i32 %twice, ptr addrspace(3) %second
  ret void
}
