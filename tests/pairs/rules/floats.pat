rule add_zero { fadd(x, -0.0) => x }
rule halve { d @ fdiv(x, 2) => fmul[all from d](x, 0.5) }
rule fuse { s @ fadd[contract](m @ fmul[contract](a, b), c) if one_use(m) => llvm.fma[all from s & m](a, b, c) }
rule constants { fsub(fsub(x, const a), const b) => fsub(x, fadd(a, b)) }
rule negated { xor(c @ fcmp[p](a, b), true) => fcmp[inverse(p), nnan from c](a, b) }
