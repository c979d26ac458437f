// Choices. A `select` hides poison in the arm that it does not take, so none becomes an `and` or an `or`.

use std.prelude

/// An integer or a vector of them. Pointers that compare equal may still reach different objects.
pattern integer() = _: int(_) | _: vector(_, int(_))

/// A constant condition has made its choice.
rule select_decided { select(true, x, _) | select(false, _, x) => x }

/// A choice between a value and itself is that value.
rule select_same { select(_, x, x) => x }

/// An arm that is poison may as well be the other arm.
rule select_poison { select(_, x, poison) | select(_, poison, x) => x }

/// `c ? true : false` is `c`, and so it is with `c` for either arm.
rule select_own_condition { select(c, true | c, false | c) => c }

/// `c ? false : true` is `!c`.
rule select_opposite_condition { select(c, false, true) => not(c) }

/// A negated condition exchanges the arms.
rule select_negated {
    choice @ select(negated @ not(c), x, y)
    if one_use(negated)
    => select[all from choice](c, y, x)
}

/// Inside the true arm, the condition is true.
rule select_again_in_true_arm { choice @ select(c, arm @ select(c, x, _), _) => choice with { arm: x } }

/// Inside the false arm, the condition is false.
rule select_again_in_false_arm { choice @ select(c, _, arm @ select(c, _, y)) => choice with { arm: y } }

/// Where `x` equals `y`, it does not matter which is chosen.
rule select_between_equals {
    select(icmp[eq](x, y), x, y) | select(icmp[ne](x, y), y, x)
    if x is integer()
    => y
}

/// A step need not be skipped when it is a step by 0.
rule select_skips_step_by_zero { select(icmp[eq](n, 0), x, step @ {add, sub, or, xor, shl, lshr, ashr}(x, n)) => step }

/// A step by a constant after a choice between constants is a choice between other constants.
rule step_after_constant_choice {
    {op: add, and, or, xor}(choice @ select(c, const a, const b), const k)
    if one_use(choice)
    => select(c, op(a, k), op(b, k))
}

/// Two choices between constants on one condition, then combined, are one choice.
rule combine_constant_choices {
    {op: add, or, xor}(left @ select(c, const a, const b), right @ select(c, const x, const y))
    if one_use(left) || one_use(right)
    => select(c, op(a, x), op(b, y))
}

/// A choice between two values extended alike needs one extension, and a narrower choice.
rule select_before_extension {
    select(c, left @ {op: zext, sext}(x: T), right @ op(y: T))
    if one_use(left) && one_use(right)
    => op[all from left & right](select(c, x, y))
}

/// Masking with an extended condition is a choice, with no extension.
rule select_from_mask {
    and(x, mask @ sext(c: i1))
    if one_use(mask)
    => select(c, x, 0)
}

/// `x < 0 ? -1 : 0` spreads the sign, as one shift does.
rule select_spreads_sign {
    select(test @ icmp[slt](x: T, 0), -1, 0): T
    if one_use(test) && width(x) > 1
    => ashr(x, width(x) - 1)
}

/// Choosing a bit just when `x` has it is a mask.
rule select_copies_bit {
    select(icmp[eq](bit @ and(_, const c), 0), 0, c) | select(icmp[ne](bit @ and(_, const c), 0), c, 0)
    if is_power_of_two(c)
    => bit
}
