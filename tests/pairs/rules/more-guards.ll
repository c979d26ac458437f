target triple = "amdgcn-amd-amdhsa"
declare void @use(...)

define void @poison(i32 noundef %x, i32 %y) {
  %sum = add i32 %x, 1
  %wraps = add nsw i32 %x, 1
  %shift = shl i32 1, %x
  %goes = freeze i32 %sum
  %flag = freeze i32 %wraps
  %amount = freeze i32 %shift
  %argument = freeze i32 %y
  %run = and i32 %shift, 48
  %two_runs = and i32 %shift, 80
  call void (...) @use(i32 %goes, i32 %flag, i32 %amount, i32 %argument, i32 %run, i32 %two_runs)
  ret void
}

define void @floats(i8 %n, float %x) {
  %f = uitofp i8 %n to float
  %minus = fneg float %f
  %plus_one = fadd float %f, 1.0
  %goes = fadd float %f, 0.0
  %stays = fadd float %minus, 0.0
  %abs = call float @llvm.fabs(float %plus_one)
  %below = fcmp olt float %minus, 256.0
  %may_be_equal = fcmp olt float %f, 255.0
  %zero = fcmp oeq float %plus_one, 0.0
  %unknown = fsub float %x, %x
  call void (...) @use(float %goes, float %stays, float %abs, i1 %below, i1 %may_be_equal, i1 %zero, float %unknown)
  %size = call float @llvm.fabs(float %x)
  %is_finite = fcmp one float %size, 0x7FF0000000000000
  br i1 %is_finite, label %finite, label %exit
finite:
  %known = fsub float %x, %x
  call void (...) @use(float %known)
  br label %exit
exit:
  ret void
}

define amdgpu_kernel void @context(i32 %x, i1 %c) nounwind "mine" !reqd_work_group_size !{i32 8, i32 4, i32 2} {
entry:
  %four = urem i32 %x, 1
  br label %loop
loop:
  %one = urem i32 %x, 1
  call void (...) @use(i32 %four, i32 %one)
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
