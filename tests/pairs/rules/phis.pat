/// An operation on a phi of constants is a phi of constants.
rule phi_of_constants {
    {op: add, mul, xor}(p @ phi(..), const c)
    if one_use(p) && all(v in p, v is const _)
    => phi(v in p, op(v, c))
}

def is_widened(v, k) = v is zext(k) || v is const c && min_unsigned(k) == unsigned(c) && max_unsigned(k) == unsigned(c)

/// A phi whose every input is the switch's key on its edge is that key.
rule phi_of_key {
    p @ phi(..)
    let k = branch_key(p)
    if width(k) < width(p) && all(v in p, is_widened(v, k))
    => zext(k)
}

/// A 64-bit counter that stays small is a 32-bit one.
rule narrow_counter {
    p @ phi(..): i64
    if max_unsigned(p) < 1 << 32 && any(v in p, v is add(p, const _))
    => zext(phi(v in p, if v is add(from, const step) then add(trunc(from): i32, trunc(step)) else trunc(v): i32))
}

rule trunc_of_zext { trunc(zext(x: T)): T => x }

/// A load of which only some bytes are used reads only those.
rule narrow_load {
    trunc(lshr(l @ load(_): int(_), const by)): T
    if one_use(l) && little_endian() && multiple_of(unsigned(by), 8)
    => load_part(l, unsigned(by) / 8, T)
}
