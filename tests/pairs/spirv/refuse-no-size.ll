; Vulkan needs the size of a work-group.
; patc: --emit asm

target triple = "spirv1.6-unknown-vulkan1.3-compute"

define void @main() "hlsl.shader"="compute" {
  ret void
}
