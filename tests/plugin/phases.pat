param factor = 5

rule under_assume phase early { mul(x, factor) if max_unsigned(x) < 1000 => sub(shl(x, 3), x) }

rule among_peepholes phase peephole { mul(xor(x, 12), y) if one_use(y) => add(xor(x, 12), 12) }

rule never { add(xor(x, const c), _) if unsigned(c) > 100 => x }
