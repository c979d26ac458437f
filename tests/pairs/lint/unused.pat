// patc: check
use std.prelude
use "helpers.pat"

def never_called(x) = if x == 0 then 0 else never_called(x - 1)
def ignores(x, spare) = x
def _kept_for_later(_x) = 0
pattern never_matched(x) = sub(0, x)
pattern doubled(x) = add(x, x)
pattern masked(x) = and(x, private)

rule operand { mul(x, 0) => 0 }
rule whole { product @ mul(x, 1) => ignores(x, 0) }
rule label_and_type { {op: or, xor}(x: T, 0) => x }
rule binding { shl(x, const n) let total = unsigned(n) + 1 if x is not(inner) => x }

// These use all their names.
rule compared_by_a_pattern { and(doubled(x), 1) => 0 }
rule flags_and_changes { choice @ select(c, arm @ select(c, x, _), _other) => choice with { arm: x } }
rule private_name { outer @ lshr(masked(x), 0) => shl[all from outer](x, 0) }
