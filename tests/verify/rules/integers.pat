// The first word of each rule's name is its verdict.

use std.prelude

rule proved_cancelled_factor { udiv(mul[nuw](x, const a), a) => x }
rule proved_redundant_mask { and(x, const m) if or(known_zero(x), m) == -1 => x }
rule refuted_mask_by_known_ones { and(x, const m) if or(known_one(x), m) == -1 => x }
rule refuted_negated_divisor { sub(0, sdiv(x, const c)) => sdiv(x, sub(0, c)) }
rule refuted_select_to_or { select(c: i1, true, b: i1) => or(c, b) }
rule proved_select_to_frozen_or { select(c: i1, true, b: i1) => or(c, freeze(b)) }
rule refuted_signed_shift { mul[nsw](x, const c) if is_power_of_two(c) => shl[nsw](x, log2(c)) }
rule refuted_wrapping_divisor { udiv(lshr(x, const a), const b) => udiv(x, shl(b, a)) }

// These need more than a circuit. Each wrong one is right at the widths where a circuit would do.
rule proved_signed_factor { sdiv(mul[nsw](x, y), y) => x }
rule refuted_signed_factor { sdiv(mul[nuw](x: int(16), y), y) => x }
rule proved_narrowed_product { trunc(mul(x: i64, y)): i32 => mul(trunc(x), trunc(y)) }
rule refuted_narrowed_product { trunc(lshr(mul(x: int(32), y), 1)): i16 => lshr(mul(trunc(x): i16, trunc(y)), 1) }
rule proved_two_amounts { lshr(shl[nuw](x: i32, const a), const b) => lshr(shl[nuw](x, sub[nuw](a, 1)), sub[nuw](b, 1)) }
rule refuted_two_amounts {
    ashr(ashr(x: int(64), const a), const b)
    if unsigned(a) + unsigned(b) < 64
    => if a == 37 && b == 19 then lshr(x, 56) else ashr(x, add(a, b))
}
rule proved_variable_power { urem(x, y) if is_power_of_two(y) => and(x, add(y, -1)) }
rule proved_one_past_a_power { mul(x, const c) if is_power_of_two(unsigned(c) - 1) => add(shl(x, log2(sub(c, 1))), x) }
rule refuted_by_what_a_guard_saw { and(x: i8, 1) if x is shl(_, 1) || x is lshr(_, 1) => 0 }
rule proved_by_what_a_guard_saw { and(x: i8, 1) if x is shl(_, 1) || x is mul(_, 6) => 0 }

// A width that only the rule names, and one that only a wide type reaches.
rule refuted_past_64_bits { lshr(x, const c) if unsigned(c) >= 64 => 0 }
rule refuted_between_the_widths { and(x, 0xffff) if width(x) < 32 => x }
rule refuted_at_a_bound_width { add(x: int(N), 1) if N == 1 || 13 == N => xor(x, 1) }
rule refuted_at_an_odd_width { add(x: i24, 1) => x }
rule refuted_at_a_guarded_width { add(x, 1) if width(x) == 13 => x }
rule refuted_only_when_wide { add(x, 0) => if width(x) > 64 then 0 else x }
rule refuted_only_for_vectors { add(x, 0) => if lanes(x) > 1 then 0 else x }

// A fact holds unless the value is poison, and a false one says nothing.
rule refuted_new_division { mul(x, y) if non_zero(y) => add(mul(x, y), urem(0, y)) }
rule refuted_fact_through_freeze { and(freeze(x), 1) if multiple_of(x, 2) => and(freeze(x), 0) }
rule refuted_false_guard { llvm.umin(x, 1) if !non_zero(x) => 0 }
rule proved_false_guard_on_constant { llvm.umin(const c, 1) if !non_zero(c) => 0 }
rule proved_sign_bits { ashr(shl(x, 1), 1) if sign_bits(x) > 1 => x }
rule refuted_sign_bits { ashr(shl(x, 2), 2) if sign_bits(x) > 1 => x }

// A source has flags that its pattern does not name, and `with` keeps them.
rule refuted_kept_flags { a @ add(x, const c) if c == 0 => a with { x: sub(x, 1), c: 1 } }
rule refuted_reused_flags { select(_, a @ add(x, y), add(x, y)) => a }
rule refuted_copied_flags { outer @ add(add(x: i8, y), z) => add[nsw from outer](x, add(y, z)) }

// An attempt is abandoned by a number that does not fit, and by a fold to poison.
rule proved_by_not_fitting { icmp[ult](zext(x: i4), const c) => icmp[ult](x, unsigned(c)) }
rule refuted_by_fitting_as_unsigned { icmp[eq](sext(x: i4), const c) => icmp[eq](x, signed(c)) }
rule proved_by_fitting_as_signed { icmp[slt](sext(x: i4), const c) => icmp[slt](x, signed(c)) }
rule proved_by_folding_to_poison { add[nuw](add[nuw](x: i8, const a), const b) => add[nuw](x, add[nuw](a, b)) }
rule proved_abandoned_under_not { or(x: i8, const c) if !(8 / unsigned(c) >= 0) || c == 1 => or(1, x) }

// Either order of operands may be the real one.
rule refuted_order { whole @ and(x: i8, 0) if whole is and(a, _) => a }
rule refuted_order_in_a_branch { whole @ and(x: i8, 0) => if whole is and(a, _) then a else 0 }
rule proved_other_branch { whole @ {add, sub}(x: i8, y) => if whole is add(_, _) then add(y, x) else add(x, neg(y)) }

// The source may pick what `freeze` gives, unless someone else has seen it.
rule proved_frozen_poison { freeze(poison: i8) => 7 }
rule refuted_dropped_freeze { freeze(x) => x }
rule proved_private_freeze { add(f @ freeze(x: i8), 1) if one_use(f) => freeze(add(x, 1)) }
rule refuted_shared_freeze { add(freeze(x: i8), 1) => freeze(add(x, 1)) }
rule refuted_odd_double { shl(f @ freeze(x: i4), 1) if one_use(f) => freeze(shl(x, 1)) }

rule proved_overflow_bit { extractvalue(llvm.uadd.with.overflow(x: i8, y), 1) => icmp[ult](add(x, y), x) }
rule refuted_overflow_bit { extractvalue(llvm.sadd.with.overflow(x: i8, y), 1) => icmp[ult](add(x, y), x) }
rule proved_rotate { or(shl(x: i8, 3), lshr(x, 5)) => llvm.fshl(x, x, 3) }
rule proved_count { icmp[eq](llvm.ctpop(x: i16), 0) => icmp[eq](x, 0) }

rule unknown_never_fires { add(x, const c) if unsigned(c) > 3 && unsigned(c) < 2 => x }
rule unknown_promise { add(x, y) if assumed("y-is-zero") => x }
rule trusted_promise trusted "the user says so" { add(x, y) if assumed("y-is-zero") => x }
rule refuted_though_trusted trusted "it looked right" { add(x, y) => x }
rule proved_though_trusted trusted "no need" { add(x, 0) => x }
rule proved_only_an_error { sdiv(_, 0) => error("a division by zero") }
