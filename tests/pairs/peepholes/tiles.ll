; patc: -p std.amdgpu.peepholes.tiles --cpu gfx942 --stats
target triple = "amdgcn-amd-amdhsa"

define <4 x float> @causal_mask(i32 %row, i32 inreg %first, <4 x i32> %any, <4 x float> %scores) {
  %columns = lshr <4 x i32> %any, splat (i32 26)
  %row.0 = insertelement <4 x i32> poison, i32 %row, i64 0
  %rows = shufflevector <4 x i32> %row.0, <4 x i32> poison, <4 x i32> zeroinitializer
  %first.0 = insertelement <4 x i32> poison, i32 %first, i64 0
  %firsts = shufflevector <4 x i32> %first.0, <4 x i32> poison, <4 x i32> zeroinitializer
  %keys = or disjoint <4 x i32> %firsts, %columns
  %later = icmp slt <4 x i32> %rows, %keys
  %masked = select <4 x i1> %later, <4 x float> zeroinitializer, <4 x float> %scores
  ret <4 x float> %masked
}

define float @causal_mask_of_scalars(i32 %row, i32 inreg %first, i32 %a, i32 %b, float %x, float %y) {
  %column.a = lshr i32 %a, 26
  %column.b = lshr i32 %b, 26
  %key.a = or disjoint i32 %first, %column.a
  %key.b = or disjoint i32 %column.b, %first
  %later.a = icmp slt i32 %row, %key.a
  %seen.b = icmp sle i32 %key.b, %row
  %masked = select i1 %later.a, float 0.0, float %x
  %r = select i1 %seen.b, float %y, float %masked
  ret float %r
}

define <4 x float> @constant_columns(i32 %row, i32 inreg %first, i32 %lane, <4 x float> %scores) {
  %row.0 = insertelement <4 x i32> poison, i32 %row, i64 0
  %rows = shufflevector <4 x i32> %row.0, <4 x i32> poison, <4 x i32> zeroinitializer
  %first.0 = insertelement <4 x i32> poison, i32 %first, i64 0
  %firsts = shufflevector <4 x i32> %first.0, <4 x i32> poison, <4 x i32> zeroinitializer
  %lane.0 = insertelement <4 x i32> poison, i32 %lane, i64 0
  %lanes = shufflevector <4 x i32> %lane.0, <4 x i32> poison, <4 x i32> zeroinitializer
  %distances = call <4 x i32> @llvm.ssub.sat.v4i32(<4 x i32> %rows, <4 x i32> %firsts)
  %columns = or disjoint <4 x i32> %lanes, <i32 8, i32 9, i32 10, i32 11>
  %later = icmp slt <4 x i32> %distances, %columns
  %masked = select <4 x i1> %later, <4 x float> zeroinitializer, <4 x float> %scores
  ret <4 x float> %masked
}

define i1 @keep_one_column(i32 %row, i32 inreg %first, i32 %a) {
  %column = lshr i32 %a, 26
  %key = or disjoint i32 %first, %column
  %later = icmp slt i32 %row, %key
  ret i1 %later
}

define <2 x i1> @keep_columns_of_any_sign(<2 x i32> %rows, <2 x i32> inreg %firsts, <2 x i32> %columns) {
  %keys = or disjoint <2 x i32> %firsts, %columns
  %later = icmp slt <2 x i32> %rows, %keys
  ret <2 x i1> %later
}

define i32 @philox_round(i32 %counter, i32 %key) {
  %x = xor i32 %counter, %key
  %wide = zext i32 %x to i64
  %product = mul nuw i64 %wide, 3449720151
  %shifted = lshr i64 %product, 32
  %high = trunc nuw i64 %shifted to i32
  %low = mul i32 %x, -845247145
  %r = xor i32 %high, %low
  ret i32 %r
}

define i32 @keep_low_half_alone(i32 %counter, i32 %key) {
  %x = xor i32 %counter, %key
  %low = mul i32 %x, -845247145
  ret i32 %low
}
