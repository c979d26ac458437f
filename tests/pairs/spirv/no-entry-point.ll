; With or without its leading zeros, each GEP gives one chain, whose index is the `i64` argument itself.
; patc: -p std.spirv --triple spirv-unknown-vulkan-compute --emit asm

%Words = type { [10 x i32] }
%Pair = type { i32, i32 }
%Pairs = type { { [10 x %Pair] }, i32 }
@words = internal addrspace(10) global %Words zeroinitializer
@pairs = internal addrspace(10) global %Pairs zeroinitializer

define spir_func i32 @word(i64 %i) {
  %p = getelementptr inbounds %Words, ptr addrspace(10) @words, i64 0, i32 0, i64 %i
  %v = load i32, ptr addrspace(10) %p
  ret i32 %v
}

define spir_func i32 @word_elided(i64 %i) {
  %p = getelementptr inbounds i32, ptr addrspace(10) @words, i64 %i
  %v = load i32, ptr addrspace(10) %p
  ret i32 %v
}

define spir_func i32 @pair(i64 %i) {
  %p = getelementptr inbounds %Pairs, ptr addrspace(10) @pairs, i64 0, i32 0, i32 0, i64 %i, i32 1
  %v = load i32, ptr addrspace(10) %p
  ret i32 %v
}

define spir_func i32 @pair_elided(i64 %i) {
  %p = getelementptr inbounds [10 x %Pair], ptr addrspace(10) @pairs, i64 0, i64 %i, i32 1
  %v = load i32, ptr addrspace(10) %p
  ret i32 %v
}

define spir_func i32 @pair_bare(i64 %i) {
  %p = getelementptr inbounds %Pair, ptr addrspace(10) @pairs, i64 %i, i32 1
  %v = load i32, ptr addrspace(10) %p
  ret i32 %v
}
