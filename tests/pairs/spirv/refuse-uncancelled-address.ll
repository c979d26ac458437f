; An address cancels out only against another of the same variable, and only before anything else is done with it.
; patc: -p std.spirv --emit asm

target triple = "spirv1.6-unknown-vulkan1.3-compute"

@result = internal addrspace(3) global i32 undef

define void @main() #0 {
  %a = alloca [2 x i32]
  %b = alloca i32
  %c = alloca i32
  %first = ptrtoint ptr %a to i32
  %low = and i32 %first, 255
  %nearly = sub i32 %low, %first
  %second = ptrtoint ptr %b to i32
  %third = ptrtoint ptr %c to i32
  %apart = sub i32 %second, %third
  %both = add i32 %nearly, %apart
  store i32 %both, ptr addrspace(3) @result
  ret void
}

attributes #0 = { "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" }
