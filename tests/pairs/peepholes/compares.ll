; patc: -p std.amdgpu.peepholes.compares --cpu gfx942 --stats
target triple = "amdgcn-amd-amdhsa"

define i32 @below(i64 %x, i32 %a, i32 %b) {
  %c = icmp ult i64 %x, 21474836480
  %r = select i1 %c, i32 %a, i32 %b
  ret i32 %r
}

define i32 @above(i64 %x, i32 %a, i32 %b) {
  %c = icmp ugt i64 %x, 21474836479
  %r = select i1 %c, i32 %a, i32 %b
  ret i32 %r
}

define i32 @at_least_signed(i64 %x, i32 %a, i32 %b) {
  %c = icmp sge i64 %x, -21474836480
  %r = select i1 %c, i32 %a, i32 %b
  ret i32 %r
}

define i32 @at_most_signed(i64 %x, i32 %a, i32 %b) {
  %c = icmp sle i64 %x, 21474836479
  %r = select i1 %c, i32 %a, i32 %b
  ret i32 %r
}

define i32 @constant_first(i64 %x, i32 %a, i32 %b) {
  %c = icmp ugt i64 21474836480, %x
  %r = select i1 %c, i32 %a, i32 %b
  ret i32 %r
}

define i32 @uniform_operand(i64 inreg %x, i32 %a, i32 %b) {
  %c = icmp slt i64 %x, 21474836480
  %r = select i1 %c, i32 %a, i32 %b
  ret i32 %r
}

define i32 @shifted_bound(i64 %x, i64 %h, i32 %a, i32 %b) {
  %y = shl i64 %h, 32
  %c = icmp ult i64 %x, %y
  %r = select i1 %c, i32 %a, i32 %b
  ret i32 %r
}

define i32 @masked_equality(i64 %x, i32 %a, i32 %b) {
  %y = and i64 %x, -4294967296
  %c = icmp eq i64 %y, 21474836480
  %r = select i1 %c, i32 %a, i32 %b
  ret i32 %r
}

define i32 @low_bit_set(i64 %x, i32 %a, i32 %b) {
  %y = or i64 %x, 1
  %c = icmp ult i64 %y, 21474836481
  %r = select i1 %c, i32 %a, i32 %b
  ret i32 %r
}

define i32 @low_half_smaller(i64 %x, i32 %a, i32 %b) {
  %y = and i64 %x, -4294967041
  %c = icmp slt i64 %y, 21474836736
  %r = select i1 %c, i32 %a, i32 %b
  ret i32 %r
}

define i32 @keep_low_bit(i64 %x, i32 %a, i32 %b) {
  %c = icmp ult i64 %x, 21474836481
  %r = select i1 %c, i32 %a, i32 %b
  ret i32 %r
}

define i32 @keep_above_a_multiple(i64 %x, i32 %a, i32 %b) {
  %c = icmp ugt i64 %x, 21474836480
  %r = select i1 %c, i32 %a, i32 %b
  ret i32 %r
}

define i32 @keep_at_most_a_multiple(i64 %x, i32 %a, i32 %b) {
  %c = icmp sle i64 %x, 21474836480
  %r = select i1 %c, i32 %a, i32 %b
  ret i32 %r
}

define i32 @keep_below_low_ones(i64 %x, i32 %a, i32 %b) {
  %c = icmp ult i64 %x, 21474836479
  %r = select i1 %c, i32 %a, i32 %b
  ret i32 %r
}

define i32 @keep_equality(i64 %x, i32 %a, i32 %b) {
  %c = icmp eq i64 %x, 21474836480
  %r = select i1 %c, i32 %a, i32 %b
  ret i32 %r
}

define i32 @keep_sign_test(i64 %x, i32 %a, i32 %b) {
  %c = icmp slt i64 %x, 0
  %r = select i1 %c, i32 %a, i32 %b
  ret i32 %r
}

define i32 @in_range(i32 %x, i32 inreg %n, i32 %a, i32 %b) {
  %low = icmp sgt i32 %x, -1
  %high = icmp slt i32 %x, %n
  %c = and i1 %low, %high
  %r = select i1 %c, i32 %a, i32 %b
  ret i32 %r
}

define i32 @in_range_by_select(i32 %x, i32 inreg %n, i32 %a, i32 %b) {
  %low = icmp sge i32 %x, 0
  %high = icmp sgt i32 %n, %x
  %c = select i1 %low, i1 %high, i1 false
  %r = select i1 %c, i32 %a, i32 %b
  ret i32 %r
}

define i32 @in_closed_range(i32 %x, i32 inreg %n, i32 %a, i32 %b) {
  %low = icmp sgt i32 %x, -1
  %high = icmp sle i32 %x, %n
  %c = and i1 %low, %high
  %r = select i1 %c, i32 %a, i32 %b
  ret i32 %r
}

define i32 @in_range_after_another_test(i32 %x, i32 inreg %n, i32 %a, i32 %b) {
  %low = icmp sgt i32 %x, -1
  %high = icmp slt i32 %x, %n
  %other = icmp ne i32 %a, 7
  %first = select i1 %other, i1 %low, i1 false
  %c = select i1 %first, i1 %high, i1 false
  %r = select i1 %c, i32 %a, i32 %b
  ret i32 %r
}

define i32 @out_of_range(i32 %x, i32 inreg %n, i32 %a, i32 %b) {
  %low = icmp slt i32 %x, 0
  %high = icmp sge i32 %x, %n
  %c = or i1 %high, %low
  %r = select i1 %c, i32 %a, i32 %b
  ret i32 %r
}

define i32 @out_of_closed_range(i32 %x, i32 inreg %n, i32 %a, i32 %b) {
  %low = icmp slt i32 %x, 0
  %high = icmp sgt i32 %x, %n
  %c = select i1 %low, i1 true, i1 %high
  %r = select i1 %c, i32 %a, i32 %b
  ret i32 %r
}

define i32 @keep_divergent_bound(i32 %x, i32 %n, i32 %a, i32 %b) {
  %low = icmp sgt i32 %x, -1
  %high = icmp slt i32 %x, %n
  %c = and i1 %low, %high
  %r = select i1 %c, i32 %a, i32 %b
  ret i32 %r
}

define i32 @keep_positive(i32 %x, i32 inreg %n, i32 %a, i32 %b) {
  %low = icmp sgt i32 %x, 0
  %high = icmp slt i32 %x, %n
  %c = and i1 %low, %high
  %r = select i1 %c, i32 %a, i32 %b
  ret i32 %r
}

define i32 @keep_either_side(i32 %x, i32 inreg %n, i32 %a, i32 %b) {
  %low = icmp sgt i32 %x, -1
  %high = icmp slt i32 %x, %n
  %c = or i1 %low, %high
  %r = select i1 %c, i32 %a, i32 %b
  ret i32 %r
}

define i32 @uniform_addend(i32 %d, i32 inreg %u, i32 inreg %n, i32 %a, i32 %b) {
  %lane = lshr i32 %d, 22
  %s = add nsw i32 %u, %lane
  %c = icmp slt i32 %s, %n
  %r = select i1 %c, i32 %a, i32 %b
  ret i32 %r
}

define i32 @uniform_high_bits(i32 %d, i32 inreg %u, i32 inreg %n, i32 %a, i32 %b) {
  %lane = lshr i32 %d, 22
  %s = or disjoint i32 %lane, %u
  %c = icmp sle i32 %n, %s
  %r = select i1 %c, i32 %a, i32 %b
  ret i32 %r
}

define i32 @keep_wrapping_sum(i32 %d, i32 inreg %u, i32 inreg %n, i32 %a, i32 %b) {
  %lane = lshr i32 %d, 22
  %s = add i32 %u, %lane
  %c = icmp slt i32 %s, %n
  %r = select i1 %c, i32 %a, i32 %b
  ret i32 %r
}

define i32 @keep_negative_lane(i32 %d, i32 inreg %u, i32 inreg %n, i32 %a, i32 %b) {
  %s = add nsw i32 %u, %d
  %c = icmp slt i32 %s, %n
  %r = select i1 %c, i32 %a, i32 %b
  ret i32 %r
}

define i32 @any_condition(<4 x float> %x, i32 %a, i32 %b) {
  %m = fcmp ogt <4 x float> %x, zeroinitializer
  %bits = bitcast <4 x i1> %m to i4
  %c = icmp ne i4 %bits, 0
  %r = select i1 %c, i32 %a, i32 %b
  ret i32 %r
}

define i32 @no_condition(<8 x float> %x, i32 %a, i32 %b) {
  %m = fcmp ogt <8 x float> %x, zeroinitializer
  %bits = bitcast <8 x i1> %m to i8
  %c = icmp eq i8 %bits, 0
  %r = select i1 %c, i32 %a, i32 %b
  ret i32 %r
}

define i32 @all_conditions(<3 x float> %x, i32 %a, i32 %b) {
  %m = fcmp ogt <3 x float> %x, zeroinitializer
  %bits = bitcast <3 x i1> %m to i3
  %c = icmp eq i3 %bits, -1
  %r = select i1 %c, i32 %a, i32 %b
  ret i32 %r
}

define i32 @not_all_conditions(<4 x float> %x, i32 %a, i32 %b) {
  %m = fcmp ogt <4 x float> %x, zeroinitializer
  %bits = bitcast <4 x i1> %m to i4
  %c = icmp ne i4 %bits, -1
  %r = select i1 %c, i32 %a, i32 %b
  ret i32 %r
}

define i32 @keep_some_conditions(<4 x float> %x, i32 %a, i32 %b) {
  %m = fcmp ogt <4 x float> %x, zeroinitializer
  %bits = bitcast <4 x i1> %m to i4
  %c = icmp eq i4 %bits, 5
  %r = select i1 %c, i32 %a, i32 %b
  ret i32 %r
}
