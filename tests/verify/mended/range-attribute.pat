// The call is poison at 0 by its `range`, and the select hid that.
rule wrong { select(icmp[eq](x, 0), 0, c @ llvm.ctpop(x)) => c }

rule mended { select(icmp[eq](x, 0), 0, llvm.ctpop(x)) => llvm.ctpop(x) }
