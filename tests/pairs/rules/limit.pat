use "helpers/shapes.pat"
use std.prelude

rule first { doubled(x) => shl(x, 1) }
rule second { not(not(x)) => x }
rule third { neg(neg(x)) => x }
