target triple = "amdgpu11.00-amd-amdhsa"

define i32 @f(i32 %i) {
  %m = mul i32 %i, 8
  ret i32 %m
}
