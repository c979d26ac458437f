rule earlier { shl(shl(x, 1), 1) => mul(x, 4) }
rule shl_shl {
    shl(inner @ shl(x, const a), const b)
    if one_use(inner)
    let total = unsigned(a) + unsigned(b)
    if total < width(x)
    => shl(x, total)
}
