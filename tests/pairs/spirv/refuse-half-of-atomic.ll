; This index may reach the word that is updated atomically, so the variable cannot be declared as half-words.
; patc: -p std.spirv --emit asm

target triple = "spirv1.6-unknown-vulkan1.3-compute"

@tile = internal addrspace(3) global { [2 x i16], i32 } undef

define void @main() #0 {
  %id = atomicrmw add ptr addrspace(3) getelementptr inbounds (i8, ptr addrspace(3) @tile, i32 4), i32 1 monotonic
  %p = getelementptr inbounds i16, ptr addrspace(3) @tile, i32 %id
  store i16 1, ptr addrspace(3) %p
  ret void
}

attributes #0 = { "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" }
