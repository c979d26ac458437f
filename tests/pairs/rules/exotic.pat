rule add_zero { add(x, 0) => x }
rule any_zero { x @ {and, or}(_, _) if max_unsigned(x) == 0 => 0 }
