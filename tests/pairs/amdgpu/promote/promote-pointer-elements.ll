; patc: --cpu gfx942 -p std.amdgpu.promote
; Must be promoted: the elements are pointers to other memory.
; Storing a pointer in the array is not an escape of the array.
target triple = "amdgcn-amd-amdhsa"

@north = addrspace(1) global i32 100
@south = addrspace(1) global i32 2000
@west = addrspace(1) global i32 30000

define i32 @f(i32 %a, i32 %b, i32 %c) {
entry:
  %t = alloca [3 x ptr addrspace(1)], align 8, addrspace(5)
  store ptr addrspace(1) @north, ptr addrspace(5) %t, align 8
  %t.1 = getelementptr inbounds ptr addrspace(1), ptr addrspace(5) %t, i32 1
  store ptr addrspace(1) @south, ptr addrspace(5) %t.1, align 8
  %t.2 = getelementptr inbounds ptr addrspace(1), ptr addrspace(5) %t, i32 2
  store ptr addrspace(1) @north, ptr addrspace(5) %t.2, align 8
  %i = urem i32 %a, 3
  %slot = getelementptr inbounds ptr addrspace(1), ptr addrspace(5) %t, i32 %i
  store ptr addrspace(1) @west, ptr addrspace(5) %slot, align 8
  %j = urem i32 %b, 3
  %pick = getelementptr inbounds ptr addrspace(1), ptr addrspace(5) %t, i32 %j
  %target = load ptr addrspace(1), ptr addrspace(5) %pick, align 8
  %x = load i32, ptr addrspace(1) %target, align 4
  %r = add i32 %x, %c
  ret i32 %r
}
