// What the files of this folder share.
//
// A rule belongs in the folder if it removes an instruction, skips one in a chain, or puts a cheaper one in its place.
// None only chooses between equal forms, so none can fight a target's rules over the form.

/// A test of `x` and `y` for being equal, or unequal, as `p` says.
pattern equality(p, x, y) = icmp[p @ (eq | ne)](x, y)

/// Whether the comparison `p` reads its operands as signed.
def is_signed(p) = p is (slt | sle | sgt | sge)
/// Whether the comparison `p` holds of equal operands.
def is_reflexive(p) = p is (eq | ule | uge | sle | sge)
/// The `i1` constant for a condition.
def truth(holds) = if holds then true else false
/// Whether the constant `bits` has no bit outside the constant `mask`.
def is_within(bits, mask) = and(bits, mask) == bits
