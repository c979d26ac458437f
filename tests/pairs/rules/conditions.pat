rule small { udiv(x, 7) if max_unsigned(x) < 7 => 0 }
rule decided { c @ icmp[_](_, _) if known_one(c) == true => true }
rule needless { llvm.assume(c) if known_one(c) == true => erase }
rule other_lane { llvm.amdgcn.readlane(and(x, 255), lane) if max_unsigned(x) < 256 => llvm.amdgcn.readlane(x, lane) }
