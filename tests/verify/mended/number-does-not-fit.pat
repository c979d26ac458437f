// A repeated name that holds a number which does not fit is no match, and the attempt goes on.
rule wrong {
    add(x, const c)
    let n = unsigned(c) + 1
    if c == -1 || c == 0
    => if c is n then x else if c == 0 then x else 42
}

rule mended {
    add(x, const c)
    let n = unsigned(c) + 1
    if c == -1
    => if c is n then 42 else sub(x, 1)
}
