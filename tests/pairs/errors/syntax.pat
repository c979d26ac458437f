// patc: check
rule missing_paren { add(x, 0 => x }
rule missing_arrow { add(x, 0) -> x }
rule spaced_call { add (x, 0) => x }
rule chained { add(x, const c) if 0 < unsigned(c) < 8 => x }
rule bits { add(x, const c) if unsigned(c) & 1 => x }
rule llvm_names { add(%x, 0) => %x }
rule bad_number { add(x, 0x1g) => x }
rul typo { add(x, 0) => x }
def broken(x) = add(x,
rule calls_broken { add(x, 0) => broken(x) }
rule unfinished { add(x, 0) => x
