// The first word of each rule's name is its verdict.

rule proved_read_back { extractelement(insertelement(_, x: i8, i), i) => x }
rule refuted_read_another { extractelement(insertelement(v, _: i8, _), j) => extractelement(v, j) }
rule proved_high_half { trunc(lshr(x: int(64), 32)): i32 if little_endian() => extractelement(bitcast(x): vector(2, i32), 1) }
rule refuted_low_half { trunc(lshr(x: int(64), 32)): i32 => extractelement(bitcast(x): vector(2, i32), 0) }
rule refuted_poison_next_door { extractelement(v: vector(2, i32), 0) => trunc(bitcast(v): i64) }
rule proved_identity_shuffle { shufflevector(v: vector(2, i8), _, [0, 1]) => v }
rule refuted_swapping_shuffle { shufflevector(v: vector(2, i8), _, [1, 0]) => v }

rule proved_double_negation { fneg(fneg(x)) => x }
rule proved_negative_zero { fadd(x: half, -0.0) => x }
rule refuted_positive_zero { fadd(x, 0.0) => x }
rule proved_positive_zero { fadd[nsz](x: half, 0.0) => x }
rule refuted_self_difference { fsub(x, x) => 0.0 }
rule proved_self_difference { fsub[nnan](x: half, x) => 0.0 }
rule proved_subtraction_to_negation { fsub(-0.0, x: half) => fneg(x) }
rule refuted_negation_to_subtraction { fneg(x) => fsub(-0.0, x) }
rule refuted_new_promise { fmul(x: half, 2.0) => fadd[ninf](x, x) }
rule refuted_new_licence { fmul(x: half, 2.0) => fadd[reassoc](x, x) }
rule proved_kept_licence { m @ fmul(x: half, 2.0) => fadd[all from m](x, x) }
rule refuted_self_comparison { fcmp[oeq](x, x) => true }
rule proved_round_trip { fptosi(sitofp(x: i8): half): i8 => x }
rule refuted_round_trip { fptosi(sitofp(x: i16): half): i16 => x }
rule proved_wider_and_back { fptrunc(fpext(x: T)): T => x }
rule refuted_narrower_and_back { fpext(fptrunc(x: float): half): float => x }
rule proved_subtracted_negation { fsub(x, fneg(y)) => fadd(x, y) }
rule proved_cancelled_signs { {op: fmul, fdiv}(fneg(x), fneg(y)) => op(x, y) }
rule refuted_lost_sign { fdiv(fneg(x: half), y) => fdiv(x, y) }
rule refuted_minimum { select(fcmp[olt](a: half, b), a, b) => llvm.minnum(a, b) }
rule unknown_reciprocal { fdiv[arcp](x: half, 3.0) => fmul(x, fdiv(1.0: type_of(x), 3.0)) }
rule unknown_sine { llvm.sin(fneg(x: half)) => fneg(llvm.sin(x)) }

rule proved_negated_product { fneg(fmul(x: half, y)) => fmul(fneg(x), y) }
rule unknown_wrong_licence { fneg[afn](fdiv(a: half, b)) => fneg(fdiv[afn](a, b)) }
rule refuted_unfolded_nan { fadd(x: half, const c) => if fmul(c, 2.0) is const _ then fadd(c, x) else x }
rule unknown_wrong_first_lane { add(x: i8, c) if extractelement(c, 0) == 0 => x }
rule unknown_wrong_format { llvm.fptosi.sat(bitcast(x: int(16)): half): i32 => llvm.fptosi.sat(bitcast(x): bfloat) }
rule unknown_wrong_lanes {
    select(icmp[eq](x: vector(4, i8), y), llvm.matrix.transpose(x, 2, 2), t @ llvm.matrix.transpose(y, 2, 2)) => t
}
rule proved_floor_twice { llvm.floor(llvm.floor(x)) => llvm.floor(x) }
rule refuted_floor_as_trunc { llvm.floor(x: bfloat) => llvm.trunc(x) }
rule proved_negated_maximum { llvm.maxnum(fneg(x), fneg(y)) => fneg(llvm.minnum(x, y)) }
