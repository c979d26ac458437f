rule skip_zero_step { access @ (load(p @ getelementptr(base, 0)) | store(_, p @ getelementptr(base, 0))) => access with { p: base } }
rule bytes { g @ getelementptr[T @ array(_, _)](p, const i) => getelementptr[i8, inbounds from g](p, signed(i) * size_of(T)) }
rule as_bits { l @ load(p): float => bitcast(load[align(alignment(l))](p): i32) }
rule in_halves {
    store(x: i64, p) => store[align(4)](trunc(x): i32, p); store[align(4)](trunc(lshr(x, 32)): i32, getelementptr[i8](p, 4))
}
rule exchange_zero { update @ atomicrmw[or](p, v @ -1) => update with { v: 255 } }
