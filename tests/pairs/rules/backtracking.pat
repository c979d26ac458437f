/// A failed clause goes back to the other order, of the pattern and of an `is`.
rule either_order { add(a, b) if b is mul(p, q) && q is const _ => sub(a, p) }
rule swapped_predicate { icmp[p](const c, x) if c == 5 => icmp[inverse(p)](x, 6) }
/// Its result is its source, so it never fires.
rule commutes { xor(a, b) => xor(b, a) }
