; Each function fires the rule that it is named after.
; patc: -p std.algebra.vectors --stats

define i32 @read_written_lane(i32 %x, i32 %y, <4 x i32> %v) {
  %t1 = insertelement <4 x i32> %v, i32 %x, i32 %y
  %r = extractelement <4 x i32> %t1, i32 %y
  ret i32 %r
}

define i32 @read_past_other_lane(i32 %x, <4 x i32> %v) {
  %t1 = insertelement <4 x i32> %v, i32 %x, i32 1
  %r = extractelement <4 x i32> %t1, i32 2
  ret i32 %r
}

define i32 @read_past_other_lane.near(i32 %x, i32 %y, <4 x i32> %v) {
  %t1 = insertelement <4 x i32> %v, i32 %y, i32 2
  %t2 = insertelement <4 x i32> %t1, i32 %x, i32 1
  call void (...) @use(<4 x i32> %t2)
  %r = extractelement <4 x i32> %t2, i32 2
  ret i32 %r
}

define <4 x i32> @overwrite_lane(i32 %x, i32 %y, i32 %z, <4 x i32> %v) {
  %t1 = insertelement <4 x i32> %v, i32 %x, i32 %z
  %r = insertelement <4 x i32> %t1, i32 %y, i32 %z
  ret <4 x i32> %r
}

define <4 x i32> @write_lane_back(i32 %x, <4 x i32> %v) {
  %t1 = extractelement <4 x i32> %v, i32 %x
  %r = insertelement <4 x i32> %v, i32 %t1, i32 %x
  ret <4 x i32> %r
}

define i32 @read_constant_splat(i32 %x) {
  %r = extractelement <4 x i32> splat (i32 7), i32 %x
  ret i32 %r
}

define i32 @read_broadcast(i32 %x, i32 %y, <4 x i32> %v, <4 x i32> %u) {
  %t1 = insertelement <4 x i32> %v, i32 %x, i32 0
  %t2 = shufflevector <4 x i32> %t1, <4 x i32> %u, <4 x i32> zeroinitializer
  %r = extractelement <4 x i32> %t2, i32 %y
  ret i32 %r
}

define i32 @freeze_frozen_lane(<4 x i32> %v) {
  %t1 = freeze <4 x i32> %v
  %t2 = extractelement <4 x i32> %t1, i32 3
  %r = freeze i32 %t2
  ret i32 %r
}

declare void @use(...)
