rule keep_division_loops_scalar {
    d @ sdiv(_, _)
    let l = loop_of(d)
    if depth(l) == 1 && size(l) < 10
    => hint(l, "llvm.loop.licm_versioning.disable")
}
