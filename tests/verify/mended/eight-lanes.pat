// Wrong for a vector of more than four lanes.
rule wrong { extractelement(v, i: i32) if !(i is and(_, 3)) && !(i is const _) => extractelement(v, and(i, 3)) }

rule mended {
    extractelement(v, i: i32)
    if is_power_of_two(lanes(v)) && !(i is and(_, _)) && !(i is const _)
    => extractelement(v, and(i, lanes(v) - 1))
}
