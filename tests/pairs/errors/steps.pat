def twice(n) = if n == 0 then 1 else twice(n - 1) + twice(n - 1)
rule slow { add(x, y) if twice(64) > 0 => x }
