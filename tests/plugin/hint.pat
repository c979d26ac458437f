rule unroll_every_loop {
    access @ load(_)
    let l = loop_of(access)
    if !has_hint(l, "llvm.loop.unroll.")
    => hint(l, "llvm.loop.unroll.enable")
}
