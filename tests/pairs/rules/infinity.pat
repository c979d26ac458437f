rule is_infinite { fcmp[oeq](x, inf) => llvm.is.fpclass(x, 512) }
rule floor_at_nothing { llvm.maximum(x, -inf) => x }
rule largest { llvm.maxnum[nnan](_, inf) => inf }
