// A rebuilt load is spelt as both of these, and equals neither.
rule wrong {
    store(sub(a, b), p)
    if (load(p): i32) == a && (load(p): i32) == b && type_of(a) == i32
    => store(0: i32, p)
}

rule mended { store(sub(a, b), p) if a == b && type_of(a) == i32 => store(0: i32, p) }
