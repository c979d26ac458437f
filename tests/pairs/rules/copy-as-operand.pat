// The checker cannot tell which branch is taken. The copy would keep a `range` that is untrue of its new value.
rule count_complement {
    c @ llvm.ctpop(y @ xor(x, -1))
    => sub(width(x), if width(x) > 1 then c with { y: x } else x)
}
