// patc: check std.algebra.arithmetic
// A user's rules are checked against those that load before them.

rule shift_to_multiply { shl(x, const n) => mul(x, shl(1, n)) }
rule already_there { sub(x, x) => 0 }
