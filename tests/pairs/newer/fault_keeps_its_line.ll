define b8 @bytes(b8 %b) {
  ret b8 %b
}

define float @f() {
  ret float %missing
}
