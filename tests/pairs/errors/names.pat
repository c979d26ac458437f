// patc: check
use std.prelud
rule predicate { icmp[utl](x, 0) => false }
rule flag { add[nwu](x, 0) => x }
rule wrong_flag { and[nuw](x, x) => x }
rule arity { add(x) => x }
rule alternatives { add(x, 0) | sub(y, 0) => x }
rule shadows { add(select, 0) => select }
rule reserved { add(exact, 0) => exact }
rule scope { add(x, y) if !(y is sub(a, _)) => a }
rule target for amdgup { add(x, 0) => x }
rule target { add(X, 0) => X }
rule type_name { fadd(x: flaot, -0.0) => x }
rule rebinds { add(x, y) let x = y => x }
rule with_inner { add(inner @ sub(a, b), c) => inner with { a: b } }
rule with_deep_key { r @ add(sub(a, b), c) => r with { a: c } }
rule assigns { add(x, y) if x = y => x }
pattern loops(x) = add(loops(x), 1)
pattern forgets(x, y) = add(x, 1)
def add(a, b) = a
