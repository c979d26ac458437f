// patc: check
rule new_access { ptrtoint(p) => load(p) }
rule new_write { load(p) => store(0: i32, p); poison }
rule lost_write { store(x, p) => x }
rule reloads { store(add(load(p), 0), q) => store(load(p): i32, q) }
rule reconverges { add(llvm.amdgcn.readfirstlane(x), 0) => llvm.amdgcn.readfirstlane(x) }
rule acts_early { store(x, p) let gone = erase => gone }
