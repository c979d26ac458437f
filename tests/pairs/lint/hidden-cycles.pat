// patc: check
// No plain example of one rule shows these.

// It needs a constant where its pattern takes anything.
rule constant_outward { xor(xor(x, const c), y) => xor(xor(x, y), c) }

// Each takes away the flag that the other adds.
rule gain_nuw { add(x, y) if max_unsigned(x) < 8 && max_unsigned(y) < 8 && width(x) > 5 => add[nuw](x, y) }
rule gain_nsw { add(x, y) if max_unsigned(x) < 8 && max_unsigned(y) < 8 && width(x) > 5 => add[nsw](x, y) }

// The input must suit both: the first asks nothing of `x`, and the second nothing of `z`.
rule spread { mul(x, sub(0, z)) => sub(0, mul(x, z)) }
rule gather { sub(0, mul(udiv(a, b), w)) => mul(udiv(a, b), sub(0, w)) }

// It never comes back to the same code.
rule grow { llvm.smin(x, y) => llvm.smin(llvm.smin(x, y), y) }

// Only constants that share no bit go round.
rule mask_last { or(and(x, const m), const c) if and(m, c) == 0 => and(or(x, c), or(m, c)) }
rule mask_first { and(or(x, const c), const m) => or(and(x, and(m, xor(c, -1))), and(m, c)) }
