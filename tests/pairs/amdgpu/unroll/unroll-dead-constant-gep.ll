; patc: --cpu gfx942 -p std.amdgpu.unroll
; Must be runtime-unrolled: the only LDS GEP is dead, has all-zero indices, and is based on
; a constant-expression GEP of the global.
target triple = "amdgcn-amd-amdhsa"

@pool = external addrspace(3) global { [2 x i32], [256 x i32] }

define amdgpu_kernel void @f(ptr addrspace(1) %out, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  %unused = getelementptr [256 x i32], ptr addrspace(3) getelementptr inbounds (i8, ptr addrspace(3) @pool, i32 8), i32 0, i32 0
  %old = load i32, ptr addrspace(1) %out, align 4
  %new = xor i32 %old, %i
  store i32 %new, ptr addrspace(1) %out, align 4
  %i.next = add i32 %i, 1
  %last = icmp eq i32 %i, %n
  br i1 %last, label %done, label %loop
done:
  ret void
}
