// Right only where the first lane is the low half.
rule wrong { trunc(bitcast(v: vector(2, i32)): i64): i32 => extractelement(v, 0) }

rule mended {
    trunc(bitcast(v: vector(2, i32)): i64): i32 => extractelement(v, if little_endian() then 0 else 1)
}
