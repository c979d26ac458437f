; Code that the engine does not model goes through, and what is around it is still rewritten.
; patc: --triple amdgcn-amd-amdhsa --cpu gfx942
declare i32 @personality(...)
declare void @may_throw(i32)
declare i32 @gives()
declare token @llvm.experimental.convergence.entry()
declare i32 @llvm.umin.i32(i32, i32)

define i32 @exceptions(i32 %x) personality ptr @personality {
  %a = add i32 %x, 0
  %got = invoke i32 @gives() to label %fine unwind label %caught
fine:
  %b = mul i32 %got, 8
  invoke void @may_throw(i32 %b) to label %done unwind label %caught
caught:
  %seen = phi i32 [ %a, %0 ], [ %b, %fine ]
  %pad = landingpad { ptr, i32 } cleanup
  %selector = extractvalue { ptr, i32 } %pad, 1
  %c = xor i32 %selector, 0
  %d = add i32 %c, %seen
  ret i32 %d
done:
  ret i32 %b
}

define void @funclets(i32 %x) personality ptr @personality {
  invoke void @may_throw(i32 %x) to label %done unwind label %dispatch
dispatch:
  %switch = catchswitch within none [label %handler] unwind to caller
handler:
  %pad = catchpad within %switch [ptr null]
  %a = mul i32 %x, 4
  call void @may_throw(i32 %a) [ "funclet"(token %pad) ]
  catchret from %pad to label %done
done:
  ret void
}

define <vscale x 4 x i32> @scalable(<vscale x 4 x i32> %v, ptr %p) {
  %slot = alloca <vscale x 4 x i32>, addrspace(5)
  store <vscale x 4 x i32> %v, ptr addrspace(5) %slot
  %a = add <vscale x 4 x i32> %v, zeroinitializer
  %b = mul <vscale x 4 x i32> %a, splat (i32 8)
  %next = getelementptr <vscale x 4 x i32>, ptr %p, i64 1
  %again = getelementptr <vscale x 4 x i32>, ptr %next, i64 1
  store <vscale x 4 x i32> %b, ptr %again
  %all = shufflevector <vscale x 4 x i32> %b, <vscale x 4 x i32> poison, <vscale x 4 x i32> zeroinitializer
  ret <vscale x 4 x i32> %all
}

define i8 @wide(i256 %x, i8 %y, fp128 %f) {
  %z = zext i8 %y to i256
  %a = add i256 %x, 0
  %b = and i256 %a, %z
  %n = fptoui fp128 %f to i8
  %t = trunc i256 %b to i8
  %r = or i8 %t, 0
  %s = add i8 %r, %n
  ret i8 %s
}

define i32 @tokens(i32 %x) convergent {
  %token = call token @llvm.experimental.convergence.entry()
  %a = call i32 @llvm.amdgcn.readfirstlane(i32 %x) [ "convergencectrl"(token %token) ]
  %b = call i32 @llvm.amdgcn.readfirstlane(i32 %a) [ "convergencectrl"(token %token) ]
  %c = sub i32 %b, 0
  ret i32 %c
}

define i32 @assembly(i32 %x) {
  %a = add i32 %x, 0
  %b = call i32 asm "", "=r,r"(i32 %a)
  %c = callbr i32 asm "", "=r,r,!i"(i32 %b) to label %next [label %other]
next:
  %d = mul i32 %c, 2
  ret i32 %d
other:
  indirectbr ptr blockaddress(@assembly, %next), [label %next]
}

define i32 @bundles(i32 %x, ptr %p) {
  %a = shl i32 %x, 0
  call void @llvm.assume(i1 true) [ "align"(ptr %p, i32 %a) ]
  %b = call i32 @llvm.umin.i32(i32 %a, i32 %a) [ "deopt"(i32 %a) ]
  ret i32 %b
}

define i32 @unreachable(i32 %x) {
entry:
  %slot = alloca [4 x i32], addrspace(5)
  br label %join
nowhere:
  %self = add i32 %self, 0
  %ping = xor i32 %pong, -1
  %pong = xor i32 %ping, -1
  %walk = getelementptr i32, ptr addrspace(5) %walk, i32 1
  %either = select i1 true, ptr addrspace(5) %either, ptr addrspace(5) %slot
  store i32 %self, ptr addrspace(5) %either
  br label %join
join:
  %v = phi i32 [ %x, %entry ], [ %ping, %nowhere ]
  %q = phi ptr addrspace(5) [ %slot, %entry ], [ %walk, %nowhere ]
  store i32 %v, ptr addrspace(5) %q
  %w = load i32, ptr addrspace(5) %slot
  %r = and i32 %w, -1
  ret i32 %r
}
