rule shift { mul(x, 8) => shl(x, 3) }
rule negate { fsub(x, const c) => fadd(x, fneg(c)) }
