; patc: --set largest=32

; CHECK-LABEL: @within(
; CHECK: shl i32 %x, 4
define i32 @within(i32 %x) {
  %r = mul i32 %x, 16
  ret i32 %r
}

; CHECK-LABEL: @beyond(
; CHECK: mul i32 %x, 32
define i32 @beyond(i32 %x) {
  %r = mul i32 %x, 32
  ret i32 %r
}
