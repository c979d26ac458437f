// patc: check

rule double_to_shift { add(x, x) => shl(x, 1) }
rule shift_to_double { shl(x, 1) => add(x, x) }

// The constants are computed, and the guard must be tried on them.
rule divide_to_shift { udiv(x, const c) if is_power_of_two(c) => lshr(x, log2(c)) }
rule shift_to_divide { lshr(x, const n) => udiv(x, 1 << unsigned(n)) }

rule exchange { and(and(x, y), z) => and(and(x, z), y) }

rule first_of_three { xor(x, -1) => sub(-1, x) }
rule second_of_three { sub(-1, x) => add(sub(0, x), -1) }
rule third_of_three for spirv { add(sub(0, x), -1) => xor(x, -1) }

// The guards differ, but both can hold.
rule expand { llvm.umin(x, y) if uniform(x) => select(icmp[ult](x, y), x, y) }
rule contract { select(test @ icmp[ult](x, y), x, y) if one_use(test) && divergent(y) => llvm.umin(x, y) }
