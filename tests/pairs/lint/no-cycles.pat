// patc: check
// Each group only looks like a cycle.

rule uniform_to_shift { add(x, x) if uniform(x) => shl(x, 1) }
rule divergent_to_add { shl(x, 1) if divergent(x) => add(x, x) }

rule small_to_shift { udiv(x, const c) if is_power_of_two(c) && unsigned(c) < 16 => lshr(x, log2(c)) }
rule large_to_divide { lshr(x, const n) if unsigned(n) >= 4 => udiv(x, shl(1, n)) }

rule on_amdgpu for amdgpu { xor(x, -1) => sub(-1, x) }
rule on_spirv for spirv { sub(-1, x) => xor(x, -1) }

// A commuted result is no match.
rule commute { or(x, y) => or(y, x) }

// The flag that the first needs does not come back.
rule needs_flag { mul[nsw](x, -1) => sub(0, x) }
rule loses_flag { sub(0, x) => mul(x, -1) }

// The instruction that is built has one use.
rule unshare { ashr(inner @ and(x, y), n) if !one_use(inner) => ashr(and(x, y), n) }

// The order of the operands makes progress.
rule uniform_last { and(and(x, u), d) if uniform(u) && divergent(d) && divergent(x) => and(and(x, d), u) }
