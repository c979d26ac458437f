// patc: check std.algebra.arithmetic
param idle = 1
rule mul_power_of_two { urem(_, 1) => 0 }
