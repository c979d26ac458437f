rule divides { add(x, const c) if !(10 / unsigned(c) == 99) || true => x }
rule logarithm { sub(x, const c) => shl(x, log2(c)) }
rule poisonous { xor(x, const c) => and(x, shl(1, c)) }
rule unfit { or(x, const c) => and(x, unsigned(c) + 200) }
rule signed_unfit { mul(x, const c) => sdiv(x, unsigned(c) + 100) }
rule ill_typed { llvm.ctpop(x) => llvm.bswap(x) }
rule immediate { llvm.abs(x, _) => llvm.ctlz(x, icmp[eq](x, 0)) }
rule no_cpu { udiv(x, _) if !feature("dpp") => x }
