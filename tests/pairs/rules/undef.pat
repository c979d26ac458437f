rule double { shl(x, 1) => add(x, x) }
