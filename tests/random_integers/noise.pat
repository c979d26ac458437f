// The shapes of the code that grows around the library's patterns. Only the patterns are read.

rule arithmetic { {add, sub, mul}(_, _ | const _) => poison }
rule division { {udiv, sdiv, urem, srem}(_, _ | const _) => poison }
rule bitwise { {and, or, xor}(_, _ | const _) => poison }
rule shift { {shl, lshr, ashr}(_, _ | const _) => poison }
rule narrowed { {and, lshr, urem}(_, const _) | or(and(_, const _), const _) => poison }
rule comparison { icmp[_](_, _ | const _) => poison }
rule choice { select(_, _, _) => poison }
rule cast { {zext, sext, trunc}(_) => poison }
rule min_max { llvm.{umin, umax, smin, smax}(_, _ | const _) => poison }
rule saturating { llvm.{uadd, sadd, usub, ssub}.sat(_, _) => poison }
rule counting { llvm.{ctpop, bswap, bitreverse}(_) | llvm.{abs, ctlz, cttz}(_, _) => poison }
rule funnel { llvm.{fshl, fshr}(_, _, _) => poison }
rule frozen { freeze(_) => poison }
