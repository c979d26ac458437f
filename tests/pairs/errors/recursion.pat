def forever(n) = forever(n + 1)
rule deep { add(x, y) if forever(0) > 0 => x }
