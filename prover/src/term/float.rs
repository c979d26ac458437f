//! Makes a float operation on terms.

use super::{Kind, TRUE, Term};
use patc_dsl::ops::Op;
use patc_dsl::scalar::Format;
use patc_engine::semantics::{Bits, Concrete, Float, is_nan, quiet_nan};
use smallvec::SmallVec;

/// The format of a result that is a float.
fn result_format(op: Float) -> Option<Format> {
    match op {
        Float::Arithmetic(_, to) | Float::Whole(_, to) | Float::Root(to) => Some(to),
        Float::Convert { to, .. } | Float::FromInt { to, .. } => Some(to),
        Float::ToInt { .. } | Float::FitsInt { .. } => None,
    }
}

pub(super) fn evaluate(op: Float, operands: &[Concrete]) -> Concrete {
    let result = Concrete::float(op, &operands.iter().collect::<Vec<&Concrete>>());
    result_format(op).map_or(result, |format| is_nan(format, &result).choose(&quiet_nan(format), &result))
}

pub(super) fn apply(op: Float, operands: &[&Term]) -> Term {
    if let Some(known) = operands.iter().map(|it| it.concrete()).collect::<Option<Vec<Concrete>>>() {
        return evaluate(op, &known).into();
    }
    if let Float::ToInt { from, signed, width } | Float::FitsInt { from, signed, width } = op {
        let (fits, whole) = operands[0].to_integer(from, signed, width);
        return if matches!(op, Float::FitsInt { .. }) { fits } else { whole };
    }
    if let Float::Convert { from, to } = op
        && from.width() < to.width()
    {
        return operands[0].without_payload(from).widened(from, to);
    }
    let read = |operand: &&Term| match op {
        Float::Arithmetic(_, from) | Float::Whole(_, from) | Float::Root(from) | Float::Convert { from, .. } => {
            operand.without_payload(from)
        }
        _ => **operand,
    };
    let mut operands: SmallVec<[Term; 3]> = operands.iter().map(read).collect();
    if let Float::Arithmetic(Op::FSUB, format) = op {
        return Term::float(
            Float::Arithmetic(Op::FADD, format),
            &[&operands[0], &(operands[1] ^ operands[1].sign_bit())],
        );
    }
    if let Float::Arithmetic(Op::FADD, format) = op
        && let Some(at) = operands.iter().position(|it| *it == it.sign_bit())
    {
        // Adding -0.0 changes no number.
        return is_nan(format, &operands[1 - at]).choose(&quiet_nan(format), &operands[1 - at]);
    }
    if matches!(op, Float::Arithmetic(Op::FADD | Op::FMUL | Op::FMA, _)) {
        operands[..2].sort_unstable();
    }
    Term::new(Kind::Float(op, operands), result_format(op).map_or(1, Format::width))
}

impl Term {
    fn is_always_nan(self, format: Format) -> bool {
        let Kind::Choose(test, kept, quieted) = self.kind() else { return self == self | quiet_nan(format) };
        let is_tested = test.conjuncts().contains(&is_nan(format, &kept));
        is_tested && quieted == quieted | quiet_nan(format)
    }

    /// The same number in a wider format, which is only a move of bits. A solver is far slower at its own conversion.
    fn widened(self, from: Format, to: Format) -> Term {
        let ([old, new], wide) = ([from, to].map(Format::fraction_width), to.exponent_width());
        let rebias = (1 << (wide - 1)) - (1 << (from.exponent_width() - 1));
        let (exponent, fraction) = (self.extract(old, from.exponent_width()), self.extract(0, old));
        let digits = fraction.concat(Term::literal(new - old, 0));
        let normal = (exponent.resize(wide, false) + Term::literal(wide, rebias)).concat(digits);
        // A subnormal's highest bit becomes the hidden one, if the wider format has the exponents for that.
        let tiny = (0..old).filter(|_| rebias > 0).fold(Term::literal(wide, 0).concat(digits), |lower, at| {
            let power = Term::literal(wide, rebias + 1 - u128::from(old - at));
            fraction.bit(at).choose(&power.concat(digits << digits.like((old - at).into())), &lower)
        });
        let infinity = Term::literal(wide, u128::MAX).concat(Term::literal(new, 0));
        let size = (!exponent).is(0).choose(&infinity, &exponent.is(0).choose(&tiny, &normal));
        is_nan(from, &self).choose(&quiet_nan(to), &self.is_negative().concat(size))
    }

    /// Whether a float's whole part fits an integer, and that integer. A solver is far slower at its own conversion.
    fn to_integer(self, format: Format, signed: bool, width: u32) -> (Term, Term) {
        let fraction = format.fraction_width();
        let (wide, exponent) = (fraction + width + 2, self.extract(fraction, format.exponent_width()));
        let bias = Term::literal(16, (1 << (exponent.width - 1)) - 1);
        let (power, is_tiny) = (exponent.resize(16, false) - bias, exponent.resize(16, false).below(bias));
        let digits = TRUE.concat(self.extract(0, fraction)).resize(wide, false) << power.resize(wide, false);
        let size = is_tiny.choose(&Term::literal(width + 2, 0), &digits.extract(fraction, width + 2));
        let whole = self.is_negative().choose(&(Term::literal(width + 2, 0) - size), &size);
        let is_near = is_tiny | !(!exponent).is(0) & power.below(power.like(width.into()));
        let low = whole.extract(0, width);
        (is_near & low.resize(width + 2, signed).equals(&whole), low)
    }

    /// Applies a change that leaves NaNs alone, and keeps any choice of a NaN's bits where it can be seen.
    pub(crate) fn with_number_changed(self, format: Format, change: impl FnOnce(Term) -> Term) -> Term {
        let plain = self.without_payload(format);
        let changed = change(plain);
        match self.kind() {
            Kind::Choose(_, nan, _) if plain != self => is_nan(format, &changed).choose(&nan, &changed),
            _ => changed,
        }
    }

    /// The same float, but for the bits of a NaN, which arithmetic does not read.
    fn without_payload(self, format: Format) -> Term {
        match self.kind() {
            Kind::Choose(test, nan, plain) if test == is_nan(format, &plain) && nan.is_always_nan(format) => plain,
            _ => self,
        }
    }
}
