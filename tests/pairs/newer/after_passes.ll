; patc: --llvm-passes dce
target triple = "amdgpu9.42-amd-amdhsa"

define float @f(float %x) noipa {
  %unused = fadd float %x, %x
  call void @llvm.amdgcn.asyncmark()
  %r = fmul float %x, 1.000000e-01, !fpmath !0
  ret float %r
}

declare void @llvm.amdgcn.asyncmark()

!0 = !{float 2.500000e+00}
