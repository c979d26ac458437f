// patc: check
use std.prelude
rule class { add(x, y) => fadd(x, y) }
rule result { icmp[eq](x: i32, y) => x }
rule value_as_number { add(x, const c) if c < 8 => x }
rule variable_as_constant { add(x, y) if unsigned(y) == 0 => x }
rule unequal_values { sub(x, y) if x != y => 1 }
rule too_large { add(x: i8, 256) => x }
rule signed_too_large { sdiv(x: i8, y) => sdiv(x, 200) }
rule no_widths { zext(x) => x }
rule narrows { add(x: i64, y) => zext(zext(x): i32) }
rule undetermined { add(x, y) => zext(trunc(x)) }
rule sizes { add(x, y) if bitcast(x: vector(2, i32)): vector(3, i32) is _ => x }
rule too_wide { add(x: i256, 0) => x }
rule number_as_condition { add(x, const c) if unsigned(c) => x }
rule in_a_def { fadd(x, y) if never_wraps(x, y) => x }
rule either_way { add(x, y) | sub(x, y) => fneg(x) }
rule float_predicate { icmp[olt](x, y) => true }
rule root { const c => c }
