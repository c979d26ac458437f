// patc: check
use std.prelude
rule suffix { llvm.umin.i32(x, x) => x }
rule prefix { umin(x, x) => x }
rule misspelt { llvm.amdgcn.readfirstlan(x) => x }
rule in_a_set { llvm.{umin, umix}(x, x) => x }
rule guard_as_pattern { add(uniform(x), 0) => x }
rule view_as_function { load(p) if address(p, 0) => poison }
rule misspelt_guard { add(x, 0) if is_power_of_2(x) => x }
rule guard_arity { add(x, 0) if multiple_of(x) => x }
rule set_result { add(x, x) => {shl, mul}(x, 1) }
rule no_predicate { icmp(x, x) => true }
rule unbuildable { load(p) => atomicrmw[add](p, 0) }
rule arithmetic { add(x, 1 + 2) => x }
