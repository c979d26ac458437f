// patc: check --canonical
// InstCombine changes the first two patterns, and leaves the third.

rule subtract_a_constant { udiv(sub(x, const c), y) if c != 0 => udiv(add(x, sub(0, c)), y) }
rule at_least { icmp[uge](x, const c) if c != 0 => icmp[ugt](x, sub(c, 1)) }
rule remainder { urem(x, y) => sub(x, mul(udiv(x, y), y)) }
