rule swap_twice { shufflevector(shufflevector(v: vector(2, _), _, [1, 0]), _, [1, 0]) => v }
rule first_lane { extractelement(shufflevector(v, _, mask), const i) => extractelement(v, extractelement(mask, i)) }
rule reverse { llvm.vector.reverse(v: vector(4, _)) => shufflevector(v, poison, [3, 2, 1, 0]) }
/// `i8` and `i32` stand for vectors of them too.
rule widen { mul(a: i8, b) => trunc(mul(zext(a): i32, zext(b))) }
rule sum_only { extractvalue(llvm.uadd.with.overflow(a, b), 0) => add(a, b) }
rule carry { icmp[ult](add(a, b), a) => extractvalue(llvm.uadd.with.overflow(a, b), 1) }
