; patc: -p std.amdgpu.peepholes.addresses --cpu gfx942 --stats
target triple = "amdgcn-amd-amdhsa"

define i32 @masked_index(ptr addrspace(1) inreg %p, i64 %key) {
  %i = and i64 %key, 1048575
  %at = getelementptr inbounds [3 x i32], ptr addrspace(1) %p, i64 %i
  %x = load i32, ptr addrspace(1) %at
  ret i32 %x
}

define i32 @shifted_words(ptr addrspace(1) inreg %p, i64 %key) {
  %i = lshr i64 %key, 36
  %at = getelementptr inbounds i32, ptr addrspace(1) %p, i64 %i
  %x = load i32, ptr addrspace(1) %at
  ret i32 %x
}

define i32 @keep_masked_bytes(ptr addrspace(1) inreg %p, i64 %key) {
  %i = and i64 %key, 1048575
  %at = getelementptr inbounds i8, ptr addrspace(1) %p, i64 %i
  %x = load i32, ptr addrspace(1) %at
  ret i32 %x
}

define i32 @constant_memory(ptr addrspace(4) inreg %p, i64 %key) {
  %i = and i64 %key, 1048575
  %at = getelementptr inbounds [3 x i32], ptr addrspace(4) %p, i64 %i
  %x = load i32, ptr addrspace(4) %at
  ret i32 %x
}

define i32 @array_spelling(ptr addrspace(1) inreg %p, i64 %key) {
  %i = and i64 %key, 1048575
  %at = getelementptr inbounds [0 x [5 x i32]], ptr addrspace(1) %p, i64 0, i64 %i
  %x = load i32, ptr addrspace(1) %at
  ret i32 %x
}

define i32 @shifted_index(ptr addrspace(1) inreg %p, i64 %key) {
  %i = lshr i64 %key, 40
  %at = getelementptr inbounds [3 x i32], ptr addrspace(1) %p, i64 %i
  %x = load i32, ptr addrspace(1) %at
  ret i32 %x
}

define i32 @scaled_by_hand(ptr addrspace(1) inreg %p, i64 %key) {
  %s = and i64 %key, 1048575
  %i = mul nuw nsw i64 %s, 12
  %at = getelementptr inbounds i8, ptr addrspace(1) %p, i64 %i
  %x = load i32, ptr addrspace(1) %at
  ret i32 %x
}

define i32 @extended_index(ptr addrspace(1) inreg %p, i16 %key) {
  %i = zext i16 %key to i64
  %at = getelementptr inbounds [3 x i32], ptr addrspace(1) %p, i64 %i
  %x = load i32, ptr addrspace(1) %at
  ret i32 %x
}

define i32 @narrow_index(ptr addrspace(1) inreg %p, i32 %key) {
  %i = and i32 %key, 65535
  %at = getelementptr inbounds [3 x i32], ptr addrspace(1) %p, i32 %i
  %x = load i32, ptr addrspace(1) %at
  ret i32 %x
}

define i32 @past_two_gigabytes(ptr addrspace(1) inreg %p, i32 %key) {
  %w = and i32 %key, 268435455
  %i = sext i32 %w to i64
  %at = getelementptr inbounds [3 x i32], ptr addrspace(1) %p, i64 %i
  %x = load i32, ptr addrspace(1) %at
  ret i32 %x
}

define i32 @small_signed_index(ptr addrspace(1) inreg %p, i32 %key) {
  %r = srem i32 %key, 6
  %i = sext i32 %r to i64
  %at = getelementptr inbounds i32, ptr addrspace(1) %p, i64 %i
  %x = load i32, ptr addrspace(1) %at
  ret i32 %x
}

define i32 @keep_far_below_the_base(ptr addrspace(1) inreg %p, i16 %key) {
  %at = getelementptr inbounds i32, ptr addrspace(1) %p, i16 %key
  %x = load i32, ptr addrspace(1) %at
  ret i32 %x
}

define i8 @two_small_indices(ptr addrspace(1) inreg %p, i32 %x, i32 %y) {
  %r = srem i32 %y, 6
  %row = sext i32 %r to i64
  %c = srem i32 %x, 6
  %column = sext i32 %c to i64
  %line = getelementptr inbounds [6 x i8], ptr addrspace(1) %p, i64 %row
  %at = getelementptr inbounds i8, ptr addrspace(1) %line, i64 %column
  %v = load i8, ptr addrspace(1) %at
  ret i8 %v
}

define i32 @keep_past_four_gigabytes(ptr addrspace(1) inreg %p, i64 %key) {
  %i = and i64 %key, 536870911
  %at = getelementptr inbounds [3 x i32], ptr addrspace(1) %p, i64 %i
  %x = load i32, ptr addrspace(1) %at
  ret i32 %x
}

define i32 @keep_any_signed_word(ptr addrspace(1) inreg %p, i32 %key) {
  %at = getelementptr inbounds i32, ptr addrspace(1) %p, i32 %key
  %x = load i32, ptr addrspace(1) %at
  ret i32 %x
}

define i32 @keep_what_llvm_narrows(ptr addrspace(1) inreg %p, i16 %key) {
  %i = zext i16 %key to i64
  %at = getelementptr inbounds i32, ptr addrspace(1) %p, i64 %i
  %x = load i32, ptr addrspace(1) %at
  ret i32 %x
}

define i32 @keep_divergent_base(ptr addrspace(1) %p, i64 %key) {
  %i = and i64 %key, 1048575
  %at = getelementptr inbounds [3 x i32], ptr addrspace(1) %p, i64 %i
  %x = load i32, ptr addrspace(1) %at
  ret i32 %x
}

define i32 @keep_uniform_index(ptr addrspace(1) inreg %p, i64 inreg %key) {
  %i = and i64 %key, 1048575
  %at = getelementptr inbounds [3 x i32], ptr addrspace(1) %p, i64 %i
  %x = load i32, ptr addrspace(1) %at
  ret i32 %x
}

define i32 @keep_flat_pointer(ptr addrspace(0) inreg %p, i64 %key) {
  %i = and i64 %key, 1048575
  %at = getelementptr inbounds [3 x i32], ptr addrspace(0) %p, i64 %i
  %x = load i32, ptr addrspace(0) %at
  ret i32 %x
}

define i32 @uniform_row(ptr addrspace(1) inreg %p, i16 %lane, i64 inreg %u) {
  %d = zext i16 %lane to i64
  %column = getelementptr inbounds i32, ptr addrspace(1) %p, i64 %d
  %at = getelementptr inbounds [256 x i32], ptr addrspace(1) %column, i64 %u
  %x = load i32, ptr addrspace(1) %at
  ret i32 %x
}

define i32 @uniform_column(ptr addrspace(1) inreg %p, i16 %lane, i64 inreg %u) {
  %d = zext i16 %lane to i64
  %column = getelementptr inbounds i32, ptr addrspace(1) %p, i64 %d
  %at = getelementptr inbounds i32, ptr addrspace(1) %column, i64 %u
  %x = load i32, ptr addrspace(1) %at
  ret i32 %x
}

define i32 @uniform_row_of_arrays(ptr addrspace(4) inreg %p, i16 %lane, i64 inreg %u) {
  %d = zext i16 %lane to i64
  %column = getelementptr inbounds [256 x i32], ptr addrspace(4) %p, i64 0, i64 %d
  %at = getelementptr inbounds [4 x [256 x i32]], ptr addrspace(4) %column, i64 0, i64 %u
  %x = load i32, ptr addrspace(4) %at
  ret i32 %x
}

define i32 @uniform_narrow_row(ptr addrspace(1) inreg %p, i16 %lane, i32 inreg %u) {
  %d = zext i16 %lane to i64
  %column = getelementptr inbounds i32, ptr addrspace(1) %p, i64 %d
  %at = getelementptr inbounds [256 x i32], ptr addrspace(1) %column, i32 %u
  %x = load i32, ptr addrspace(1) %at
  ret i32 %x
}

define i32 @uniform_row_by_flat_pointer(ptr addrspace(0) inreg %p, i16 %lane, i64 inreg %u) {
  %d = zext i16 %lane to i64
  %column = getelementptr inbounds i32, ptr addrspace(0) %p, i64 %d
  %at = getelementptr inbounds [256 x i32], ptr addrspace(0) %column, i64 %u
  %x = load i32, ptr addrspace(0) %at
  ret i32 %x
}

define i32 @keep_lds_row(ptr addrspace(3) inreg %p, i16 %lane, i64 inreg %u) {
  %d = zext i16 %lane to i64
  %column = getelementptr inbounds i32, ptr addrspace(3) %p, i64 %d
  %at = getelementptr inbounds [256 x i32], ptr addrspace(3) %column, i64 %u
  %x = load i32, ptr addrspace(3) %at
  ret i32 %x
}

define i32 @uniform_addend(ptr addrspace(1) inreg %p, i16 %lane, i64 inreg %u) {
  %d = zext i16 %lane to i64
  %i = add i64 %u, %d
  %at = getelementptr inbounds i32, ptr addrspace(1) %p, i64 %i
  %x = load i32, ptr addrspace(1) %at
  ret i32 %x
}

define i32 @keep_wide_addends(ptr addrspace(1) inreg %p, i64 %d, i64 inreg %u) {
  %i = add i64 %u, %d
  %at = getelementptr inbounds i32, ptr addrspace(1) %p, i64 %i
  %x = load i32, ptr addrspace(1) %at
  ret i32 %x
}

define i32 @keep_constant_step(ptr addrspace(1) inreg %p, i16 %lane, i64 inreg %u) {
  %d = zext i16 %lane to i64
  %column = getelementptr inbounds i32, ptr addrspace(1) %p, i64 %d
  %at = getelementptr inbounds i32, ptr addrspace(1) %column, i64 7
  %x = load i32, ptr addrspace(1) %at
  ret i32 %x
}

define i32 @keep_divergent_row(ptr addrspace(1) inreg %p, i16 %lane, i64 %u) {
  %d = zext i16 %lane to i64
  %column = getelementptr inbounds i32, ptr addrspace(1) %p, i64 %d
  %at = getelementptr inbounds [256 x i32], ptr addrspace(1) %column, i64 %u
  %x = load i32, ptr addrspace(1) %at
  ret i32 %x
}

define i32 @keep_divergent_pointer(ptr addrspace(1) %p, i16 %lane, i64 inreg %u) {
  %d = zext i16 %lane to i64
  %column = getelementptr inbounds i32, ptr addrspace(1) %p, i64 %d
  %at = getelementptr inbounds [256 x i32], ptr addrspace(1) %column, i64 %u
  %x = load i32, ptr addrspace(1) %at
  ret i32 %x
}

define i32 @keep_shared_column(ptr addrspace(1) inreg %p, i16 %lane, i64 inreg %u) {
  %d = zext i16 %lane to i64
  %column = getelementptr inbounds i32, ptr addrspace(1) %p, i64 %d
  %at = getelementptr inbounds [256 x i32], ptr addrspace(1) %column, i64 %u
  %x = load i32, ptr addrspace(1) %at
  store i32 %x, ptr addrspace(1) %column
  ret i32 %x
}
