// patc: check
// In each group, the later rule has code of its own to fire on.

rule special_first { add(0, 0) => 0 }
rule general_second { add(x, 0) => x }

rule one_target for amdgpu { or(x, 0) => x }
rule every_target { or(x, 0) => x }

rule needs_flag { lshr(shl[nuw](x, n), n) => x }
rule without_flag { lshr(shl(x, n), n) => and(x, lshr(-1, n)) }

rule one_value_twice { sub(x, x) => 0 }
rule two_alike { sub(mul(x, y), mul(x, y)) => 0 }

rule guarded { and(x, const c) if is_power_of_two(c) => x }
rule guard_fails { and(x, 6) => x }

rule narrow_range { ashr(x, const n) if unsigned(n) < 8 => x }
rule wider_range { ashr(x, const n) if unsigned(n) <= 8 => x }

rule one_type { xor(x: i32, 0) => x }
rule another_type { xor(x: i64, 0) => x }

// The first is abandoned where its result would be ill typed.
rule same_width { trunc(zext(x)) => x }
rule other_widths { trunc(zext(x)) => trunc(x) }

// The first is abandoned where 2 does not fit.
rule double { add(x, x) => mul(x, 2) }
rule double_bit { add(x: i1, x) => false }

// The first is no match once the flag is there.
rule add_flag { udiv(x, 1) => udiv[exact](x, 1) }
rule has_flag { udiv[exact](x, 1) => x }

// A plain pattern does not match a volatile access, nor a fixed count of operands any count.
rule plain_load { load(null) => poison }
rule volatile_load { load[volatile](null) => poison }
rule one_index { getelementptr(p, 0) => p }
rule more_indices { getelementptr(p, 0, ..) => p }

// Only one of the alternatives is taken.
rule umin_self { llvm.umin(x, x) => x }
rule either_self { llvm.{umin, umax}(x, x) => x }

// The first is abandoned where its result is what is there already.
rule narrow_mask { lshr(x, const c) => lshr(x, and(c, 63)) }
rule any_mask { lshr(x, const c) => udiv(x, shl(1, c)) }
