rule shift { mul(x, 8) => shl(x, 3) }
rule sees_descriptor { d @ llvm.amdgcn.make.buffer.rsrc(p, 0, n, 1) => llvm.amdgcn.make.buffer.rsrc(p, 0, n, 2) }
rule never_taken_for_fabs { llvm.fabs(x) => x }
