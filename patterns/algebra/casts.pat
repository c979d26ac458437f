// Changes of width and type.
//
// No rule turns `zext(x: i32): i64` back into 64-bit arithmetic: on a GPU it is the cheapest 64-bit value there is,
// and the AMDGPU rules make it on purpose.

use std.prelude

/// Whether `x` takes no more than one register.
def is_one_word(x) = width(x) <= 32

/// Two extensions of one kind are one.
rule extend_twice { {op: zext, sext}(inner @ op(x)) => op[all from inner](x) }

/// A zero-extended value has a clear sign bit to extend.
rule sext_of_zext { sext(inner @ zext(x)) => zext[nneg from inner](x) }

/// Extending a value that is not negative needs no copies of its sign. In a loop, that could part it from the
/// extensions of its fellow induction variables, which the code generator would otherwise share.
rule sext_non_negative {
    sext(x)
    if !in_loop() && non_negative(x)
    => zext[nneg](x)
}

/// Two truncations are one.
rule trunc_twice { outer @ trunc(inner @ trunc(x)) => trunc[all from outer & inner](x) }

/// An extension and then a truncation are one cast, or none.
rule trunc_of_extension {
    narrow @ trunc(wide @ {op: zext, sext}(x))
    => if width(x) == width(narrow) then x
        else if width(x) < width(narrow) then op[all from wide](x)
        else trunc[all from narrow](x)
}

/// A truncation that lost nothing is undone by the matching extension.
rule extend_lossless_trunc {
    zext(trunc[nuw](x: T)): T | sext(trunc[nsw](x: T)): T
    if is_one_word(x)
    => x
}

/// Truncating and zero-extending back clears the high bits, as one mask does.
rule zext_of_trunc {
    zext(narrow @ trunc(x: T)): T
    if one_use(narrow) && is_one_word(x)
    => and(x, low_bits(width(narrow)))
}

/// Shifting a zero-extended value to the top and back, arithmetically, extends its sign.
rule sext_from_shifts {
    wide @ ashr(shl(zext(x), const n), n)
    if unsigned(n) == width(wide) - width(x)
    => sext(x)
}

/// A mask of just the bits that were extended makes either extension a `zext`.
rule mask_of_extension {
    and(wide @ {zext, sext}(x), const mask)
    if unsigned(mask) == low_bits(width(x))
    => if wide is zext(_) then wide else zext(x)
}

/// Shifting out all that was zero-extended leaves nothing.
rule shift_out_zext {
    lshr(zext(x), const n)
    if unsigned(n) >= width(x)
    => 0
}

/// A mask that keeps all the bits that a truncation keeps is not needed.
rule trunc_of_mask {
    narrow @ trunc(and(x, const mask))
    if (trunc(mask): type_of(narrow)) == -1
    => trunc(x)
}

/// A part that is shifted past a truncation is not needed: this takes the low half out of a packed pair.
rule trunc_of_packed {
    narrow @ trunc({or, xor, add}(low, shl(_, const n)))
    if unsigned(n) >= width(narrow)
    => trunc(low)
}

/// Bitwise logic on two values extended alike needs one extension.
rule narrow_bitwise {
    whole @ {op: and, or, xor}(left @ {extend: zext, sext}(x: T), right @ extend(y: T))
    if one_use(left) && one_use(right)
    => extend(op[all from whole](x, y))
}

/// The low bits of a sum or a difference depend only on low bits, so extending to truncate again is not needed.
rule narrow_arithmetic {
    trunc(wide @ {op: add, sub}({zext, sext}(x: T), {zext, sext}(y: T))): T
    if one_use(wide) && width(x) > 1
    => op(x, y)
}

/// A step by a constant between an extension and a truncation is done at the narrow width.
rule narrow_constant_step {
    trunc(wide @ {op: add, and, or, xor}({zext, sext}(x: T), const c)): T
    if one_use(wide) && width(x) > 1
    => op(x, trunc(c))
}

/// A cast of a choice between constants is a choice between other constants. Two words would need two choices.
rule cast_of_constant_choice {
    cast @ {op: zext, sext, trunc}(choice @ select(c, const a, const b))
    if one_use(choice) && is_one_word(cast)
    => select(c, op(a), op(b))
}

/// A value that is cast to another type and back is itself.
rule bitcast_round_trip { bitcast(bitcast(x: T)): T => x }
