// Rules of the kinds that GPU engineers write.

// A dot product that does not saturate takes a constant into its accumulator.
rule proved_dot_accumulates for amdgpu {
    add(llvm.amdgcn.udot4(a, b, const c, false), const k)
    => llvm.amdgcn.udot4(a, b, add(c, k), false)
}

rule proved_exact_quotient_times_divisor { mul(sdiv[exact](x, y), sub(0, y)) => sub(0, x) }

// The intrinsic exists only at some widths, and holds at those.
rule proved_field_of_any_type for amdgpu { llvm.amdgcn.ubfe(x, 0, 8) => and(x, 255) }

// The shuffle can have one type only.
rule proved_inferred_shuffle_type {
    shufflevector(bitcast(v: vector(4, i8)): vector(2, i16), poison, [1, 0])
    => bitcast(shufflevector(v, poison, [2, 3, 0, 1]))
}

// A 24-bit product reads 24 bits.
rule proved_product_ignores_top_byte for amdgpu {
    product @ llvm.amdgcn.mul.u24(and(x, const mask), y)
    if product is (_: int(32) | _: int(64)) && and(mask, 0xffffff) == 0xffffff
    => llvm.amdgcn.mul.u24(x, y)
}

// Nothing can read the slot.
rule proved_unread_slot { store(_, p @ alloca(i32)) if one_use(p) => erase }

// One that saturates does not.
rule refuted_dot_saturates for amdgpu {
    add(llvm.amdgcn.udot4(a, b, const c, true), const k)
    => llvm.amdgcn.udot4(a, b, add(c, k), true)
}

// The root of -0.0 is -0.0.
rule refuted_root_of_negative_zero { llvm.fabs(root @ llvm.sqrt[nnan](_)) => root }

rule proved_negation_by_difference { fsub(-0.0, x) => fneg(x) }
rule proved_root_of_magnitude { llvm.sqrt(llvm.fabs(llvm.fabs(x))) => llvm.sqrt(llvm.fabs(x)) }
rule refuted_root_squared { fmul(root @ llvm.sqrt(x), root) => x }
rule proved_remainder_by_negation { frem(x: half, fneg(y)) => frem(x, y) }
rule refuted_remainder_of_magnitude { frem(llvm.fabs(x), y) => frem(x, y) }
rule proved_class_of_nans { llvm.is.fpclass(x, 3) => fcmp[uno](x, x) }
rule proved_class_of_zeros { llvm.is.fpclass(x, 96) if keeps_subnormals(x) => fcmp[oeq](x, 0.0) }
rule refuted_class_of_flushed_zeros { llvm.is.fpclass(x, 96) => fcmp[oeq](x, 0.0) }
rule proved_assumption_dropped { llvm.assume(true) => erase }
rule proved_assumption_weakened { llvm.assume(and(a, _)) => llvm.assume(a) }
rule refuted_assumption_strengthened { llvm.assume(or(a, _)) => llvm.assume(a) }
rule proved_small_id for amdgpu { and(id @ llvm.amdgcn.workitem.id.x(), 1023) => id }
rule refuted_smaller_id for amdgpu { and(id @ llvm.amdgcn.workitem.id.x(), 511) => id }
rule refuted_other_id for amdgpu { llvm.amdgcn.workitem.id.x() => llvm.amdgcn.workitem.id.y() }
rule proved_union_of_constant for amdgpu { llvm.amdgcn.wave.reduce.or(const x: int(32), _) => x }
rule refuted_sum_of_uniform for amdgpu { llvm.amdgcn.wave.reduce.add(const x: int(32), _) => x }
rule proved_dot_commutes for amdgpu { llvm.amdgcn.sdot4(a, b, c, const clamp) => llvm.amdgcn.sdot4(b, a, c, clamp) }
rule refuted_dot_of_either_sign for amdgpu { llvm.amdgcn.udot4(a, b, c, false) => llvm.amdgcn.sdot4(a, b, c, false) }
rule proved_member_just_put { extractvalue(insertvalue(_, x, 0), 0) => x }
rule refuted_other_member { extractvalue(insertvalue(_, x, 0), 1) => x }

// What a rule can observe beyond its types.
rule refuted_on_narrow_pointers { ptrtoint(inttoptr(x: i64): ptr(0)): i64 => x }
rule refuted_past_a_hundred_bits { llvm.ctpop(x) if width(x) != 128 => llvm.umin(llvm.ctpop(x), 100) }
rule proved_past_seventy_bits { add(x, 0) if width(x) > 70 => x }

// A meaning that a def gives.
def llvm.amdgcn.lerp(a, b, _round) = lshr(add(and(a, 255), and(b, 255)), 1)
rule proved_by_given_meaning { llvm.amdgcn.lerp(a, b, c) => llvm.amdgcn.lerp(b, a, add(c, 1)) }
rule refuted_by_given_meaning { llvm.amdgcn.lerp(a, a, _) => a }
def llvm.amdgcn.sad.u8(a, _b, _c) = if a == 0 then 0 else unsigned(a)
rule unknown_meaning_of_constants_alone { llvm.amdgcn.sad.u8(a, _, _) => a }
