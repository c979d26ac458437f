rule to_shift { mul(x, 2) => shl(x, 1) }
rule to_sum { shl(x, 1) => add(x, x) }
rule to_product { add(x, x) => mul(x, 2) }
