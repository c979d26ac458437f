// The first word of each rule's name is its verdict.

rule proved_scaled_step { getelementptr[i32](p, i: i64) => getelementptr[i8](p, shl(i, 2)) }
rule refuted_narrow_step { getelementptr[i32](p, i: i32) => getelementptr[i8](p, shl(i, 2)) }
rule refuted_new_inbounds { getelementptr[i8](p, i) => getelementptr[inbounds, i8](p, i) }
rule refuted_provenance { inttoptr(ptrtoint(p: P): i64): P => p }
rule refuted_equal_pointers { select(icmp[eq](p: ptr(0), q), p, q) => q }
rule proved_same_index { at @ getelementptr[i8](p, i @ sub(a: i64, 0)) => at with { i: a } }
rule refuted_other_index { at @ getelementptr[i8](p, i @ sub(a: i64, b)) => at with { i: sub(b, a) } }
rule refuted_poison_index { at @ getelementptr[i8](p, i @ sub(a: i64, b)) => at with { i: sub[nsw](a, b) } }
rule proved_small_rows {
    add(mul(i: i64, 12), mul(j, 20))
    if min_signed(i) >= 0 && min_signed(j) >= 0 && max_signed(i) * 12 + max_signed(j) * 20 < 1 << 32
    => zext(add(mul(trunc(i): i32, 12), mul(trunc(j): i32, 20)))
}
rule refuted_rows_with_scales_swapped {
    add(mul(i: i64, 12), mul(j, 20))
    if min_signed(i) >= 0 && min_signed(j) >= 0 && max_signed(i) * 20 + max_signed(j) * 12 < 1 << 32
    => zext(add(mul(trunc(i): i32, 12), mul(trunc(j): i32, 20)))
}
rule refuted_negative_rows {
    add(mul(i: i64, 12), mul(j, 20))
    if min_signed(i) >= 0 && max_signed(i) * 12 + max_signed(j) * 20 < 1 << 32
    => zext(add(mul(trunc(i): i32, 12), mul(trunc(j): i32, 20)))
}

rule proved_float_as_bits { load(p): float => bitcast(load(p): i32) }
rule refuted_wider_load { load(p): i8 => trunc(load(p): i32) }
rule refuted_narrower_store { store(x: i32, p) => store(trunc(x): i16, p) }
rule refuted_erased_store { store(_: i32, _) => erase }
rule proved_erased_poison { store(poison: i32, _) => erase }

pattern lane_id() = llvm.amdgcn.mbcnt.hi(-1, llvm.amdgcn.mbcnt.lo(-1, 0))

rule proved_field { and(lshr(x: int(32), 4), 255) => llvm.amdgcn.ubfe(x, 4, 8) }
rule refuted_signed_field { and(lshr(x: int(32), 4), 255) => llvm.amdgcn.sbfe(x, 4, 8) }
rule refuted_wide_product { mul(x: int(32), 3) => llvm.amdgcn.mul.u24(x, 3) }
rule proved_narrow_product { mul(x: int(32), 3) if max_unsigned(x) < 1 << 24 => llvm.amdgcn.mul.u24(x, 3) }

rule proved_uniform_first_lane { llvm.amdgcn.readfirstlane(x: i32) if uniform(x) => x }
rule refuted_any_first_lane { llvm.amdgcn.readfirstlane(x: i32) => x }
rule proved_own_lane { llvm.amdgcn.ds.bpermute(shl(lane_id(), 2), x) => x }
rule refuted_half_a_lane_id { llvm.amdgcn.ds.bpermute(shl(llvm.amdgcn.mbcnt.lo(-1, 0), 2), x) => x }

rule proved_quad_swap {
    llvm.amdgcn.ds.bpermute(shl(xor(lane_id(), const c), 2), x)
    if unsigned(c) < 4
    => llvm.amdgcn.update.dpp(0, x, xor(0xe4, mul(c, 0x55)), 15, 15, true)
}

rule refuted_inactive_lane {
    llvm.amdgcn.ds.bpermute(shl(lane, 2), x)
    if uniform(lane) && wave_size() == 32
    => llvm.amdgcn.readlane(x, lane)
}

rule refuted_other_half {
    llvm.amdgcn.ds.bpermute(shl(lane, 2), x)
    if uniform(lane) && all_lanes_active()
    => llvm.amdgcn.readlane(x, lane)
}
