rule sign { fcmp[olt](llvm.copysign(1.0, x), 0.0) => icmp[slt](bitcast(x), 0) }
rule negate { fneg(x) => bitcast(xor(bitcast(x), 1 << (width(x) - 1))) }
rule low_part { trunc(x) if little_endian() => extractelement(bitcast(x), 0) }
rule widen { zext(x) if little_endian() => bitcast(insertelement(0, x, 0)) }
