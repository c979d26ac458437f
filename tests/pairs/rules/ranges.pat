/// Shows the bounds of each frozen value.
rule bounds { freeze(x: i32) => llvm.fshl(min_signed(x), max_signed(x), add(x, known_zero(x))) }
