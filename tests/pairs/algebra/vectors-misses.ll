; Each function narrowly misses the rule that it is named after, and stays as it is.
; patc: -p std.algebra.vectors --stats

define i32 @read_written_lane.maybe_another(i32 %x, i32 %y, i32 %z, <4 x i32> %v) {
  %t1 = insertelement <4 x i32> %v, i32 %x, i32 %y
  %r = extractelement <4 x i32> %t1, i32 %z
  ret i32 %r
}

define i32 @read_past_other_lane.shared(i32 %x, <4 x i32> %v) {
  %t1 = insertelement <4 x i32> %v, i32 %x, i32 1
  call void (...) @use(<4 x i32> %t1)
  %r = extractelement <4 x i32> %t1, i32 2
  ret i32 %r
}

define <4 x i32> @overwrite_lane.another_lane(i32 %x, i32 %y, <4 x i32> %v) {
  %t1 = insertelement <4 x i32> %v, i32 %x, i32 0
  %r = insertelement <4 x i32> %t1, i32 %y, i32 1
  ret <4 x i32> %r
}

define <4 x i32> @write_lane_back.moved(<4 x i32> %v) {
  %t1 = extractelement <4 x i32> %v, i32 0
  %r = insertelement <4 x i32> %v, i32 %t1, i32 1
  ret <4 x i32> %r
}

define i32 @read_broadcast.of_another_lane(i32 %x, i32 %y, <4 x i32> %v, <4 x i32> %u) {
  %t1 = insertelement <4 x i32> %v, i32 %x, i32 0
  %t2 = shufflevector <4 x i32> %t1, <4 x i32> %u, <4 x i32> splat (i32 1)
  %r = extractelement <4 x i32> %t2, i32 %y
  ret i32 %r
}

define i32 @freeze_frozen_lane.past_the_end(<4 x i32> %v) {
  %t1 = freeze <4 x i32> %v
  %t2 = extractelement <4 x i32> %t1, i32 4
  %r = freeze i32 %t2
  ret i32 %r
}

declare void @use(...)
