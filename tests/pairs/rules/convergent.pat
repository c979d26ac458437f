rule inner_in_block { add(llvm.amdgcn.readfirstlane(x), y) => x }
rule keeps_attributes { call @ llvm.amdgcn.readlane(x, lane @ and(n, 63)) => call with { lane: n } }
