// Lanes that are written and read back, as after an array has become a vector.

/// A lane that was just written holds what was written.
rule read_written_lane { extractelement(insertelement(_, x, i), i) => x }

/// A read looks past a write to another lane. So that a long chain of writes is not walked once for each read,
/// the write must then die, or the lane's own write must be near.
rule read_past_other_lane {
    extractelement(write @ insertelement(v, _, const j), const i)
    if unsigned(i) != unsigned(j)
    if one_use(write) || v is (insertelement(_, _, i) | insertelement(insertelement(_, _, i), _, const _))
    => extractelement(v, i)
}

/// A write that is overwritten at once is not needed.
rule overwrite_lane { insertelement(insertelement(v, _, i), x, i) => insertelement(v, x, i) }

/// Writing back what a lane holds changes nothing.
rule write_lane_back { insertelement(v, extractelement(v, i), i) => v }

/// Every lane of a constant splat is the same, so the index is not needed.
rule read_constant_splat { extractelement(const splat, _) => extractelement(splat, 0) }

/// Every lane of a broadcast is the value that was broadcast.
rule read_broadcast { extractelement(shufflevector(insertelement(_, x, 0), _, 0), _) => x }

/// A lane of a frozen vector is frozen already.
rule freeze_frozen_lane {
    freeze(lane @ extractelement(v @ freeze(_), const i))
    if unsigned(i) < lanes(v)
    => lane
}
