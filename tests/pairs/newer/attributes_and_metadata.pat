rule shift { mul(x, 8) => shl(x, 3) }
rule smaller { select(icmp[ult](a, b), a, b) => llvm.umin(a, b) }
