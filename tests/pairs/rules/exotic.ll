; Only what rules can express is rewritten; the rest goes through.
declare i32 @personality(...)
declare i32 @may_throw(i32)

define i32 @f(i256 %wide, <vscale x 2 x i32> %scalable, fp128 %quad, i32 %x, ptr %out) personality ptr @personality {
entry:
  %w = add i256 %wide, 0
  %s = add <vscale x 2 x i32> %scalable, zeroinitializer
  %q = fadd fp128 %quad, %quad
  %t = trunc i256 %w to i32
  %low = and i32 %t, 0
  %a = add i32 %x, 0
  %asm = call i32 asm "mov $1, $0", "=r,r"(i32 %a)
  call void @llvm.assume(i1 true) [ "align"(ptr %out, i32 %a) ]
  %r = invoke i32 @may_throw(i32 %low) [ "deopt"(i32 %a) ] to label %fine unwind label %caught
fine:
  %b = add i32 %r, 0
  ret i32 %b
caught:
  %pad = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %pad
nowhere:
  %self = add i32 %self, 0
  %also = or i32 %also, %a
  br label %nowhere
}
