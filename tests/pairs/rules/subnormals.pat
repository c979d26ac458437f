rule by_one { fmul(x, 1.0) => x }
rule by_two { fmul(x, 2.0) => fadd(x, x) }
