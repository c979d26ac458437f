// What is built on an edge must exist there, and be harmless if the root is never reached.
rule divide { udiv(x, p @ phi(..)) => phi(v in p, udiv(x, v)) }
rule subtract { sub(x, p @ phi(..)) => phi(v in p, sub(x, v)) }
rule decided { icmp[pred](p @ phi(..), x) if all(v in p, max_unsigned(icmp[pred](v, x)) == 0) => false }
