// patc: check
// In each group, the later rules can never fire.

rule add_zero { add(x, 0) => x }
rule commuted_and_flagged for amdgpu { add[nuw](0, y) => y }
rule deeper { add(mul(x, y), 0) => mul(y, x) }

rule power_of_two { mul(x, const c) if is_power_of_two(c) => shl(x, log2(c)) }
rule guard_holds_of_literal { mul(x, 2) => add(x, x) }
rule more_guards { mul(v, const k) if uniform(v) && is_power_of_two(k) => shl(v, log2(k)) }

rule and_self { and(x, x) => x }
rule or_self { or(x, x) => x }
rule covered_by_two { {and, or}(x, x) => x }

rule small_shift { lshr(shl[nuw](x, const n), n) if unsigned(n) < 16 => x }
rule smaller_shift { lshr(shl[nuw](x, const n), n) if unsigned(n) <= 7 => x }

rule below_zero { icmp[ult](_, 0) => false }
rule predicate_swapped { icmp[ugt](0, _: i64) => false }

rule typed { sub(x: i32, y) if y is zext(narrow) && one_use(narrow) => x }
rule typed_again { sub(a: i32, b) if b is zext(small) && one_use(small) => a }

// A type or a flag in the earlier pattern does not hide it.
rule wide_first { urem(x: i64, 77) => x }
rule wide_again { urem(x: i64, 77) => x }
rule exact_first { sdiv[exact](x, 77) => x }
rule exact_again { sdiv[exact](x, 77) => x }
