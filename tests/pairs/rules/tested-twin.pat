// A guard builds the `and`, and learns what a branch found of the same `and`.
rule unaligned { icmp[eq](x, 16) if non_zero(and(x, 15)) => false }
