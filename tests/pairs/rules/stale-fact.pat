rule ask { freeze(x) if min_unsigned(x) > max_unsigned(x) => x }
rule drop { add[nuw](a, b) => add(a, b) }
rule never_zero { icmp[eq](x, 0) if non_zero(x) => false }
