; `llvm-as-14` made typed-pointers.bc from this.
target triple = "amdgcn-amd-amdhsa"

define i32 @f(i32 addrspace(1)* %p, i32 %x) {
  %loaded = load i32, i32 addrspace(1)* %p
  %r = add i32 %loaded, 0
  ret i32 %r
}
