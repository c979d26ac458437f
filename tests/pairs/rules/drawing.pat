// patc: compile --emit dot
rule add_zero { add(x, 0) => x }
rule never_below { icmp[ult](_, 0) => false }
