; patc: --cpu gfx942
define void @f() {
  %slot = alloca i32, addrspace(0)
  ret void
}
