//! Makes a float operation on terms.

use super::{Kind, TRUE, Term};
use patc_dsl::ops::Op;
use patc_dsl::scalar::Format;
use patc_engine::semantics::{Bits, Concrete, Float, is_nan, quiet_nan};
use smallvec::SmallVec;

pub(super) fn apply(op: Float, operands: &[&Term]) -> Term {
    let (width, format) = match op {
        Float::Arithmetic(_, to) | Float::Whole(_, to) | Float::Convert { to, .. } | Float::FromInt { to, .. } => {
            (to.width(), Some(to))
        }
        Float::ToInt { width, .. } => (width, None),
        Float::FitsInt { .. } => (1, None),
    };
    if let Some(known) = operands.iter().map(|it| it.concrete()).collect::<Option<Vec<Concrete>>>() {
        let result = Term::from(Concrete::float(op, &known.iter().collect::<Vec<&Concrete>>()));
        return format.map_or(result, |format| is_nan(format, &result).choose(&quiet_nan(format), &result));
    }
    if let Float::ToInt { from, signed, width } | Float::FitsInt { from, signed, width } = op {
        let (fits, whole) = operands[0].to_integer(from, signed, width);
        return if matches!(op, Float::FitsInt { .. }) { fits } else { whole };
    }
    let mut operands: SmallVec<[Term; 3]> = operands.iter().map(|it| it.without_payload(op)).collect();
    if let Float::Arithmetic(Op::FSUB, format) = op {
        return Term::float(
            Float::Arithmetic(Op::FADD, format),
            &[&operands[0], &(operands[1] ^ operands[1].sign_bit())],
        );
    }
    if matches!(op, Float::Arithmetic(Op::FADD | Op::FMUL | Op::FMA, _)) {
        operands[..2].sort_unstable();
    }
    Term::new(Kind::Float(op, operands), width)
}

impl Term {
    fn is_always_nan(self, format: Format) -> bool {
        let Kind::Choose(test, kept, quieted) = self.kind() else { return self == self | quiet_nan(format) };
        let is_tested = test.conjuncts().contains(&is_nan(format, &kept));
        is_tested && quieted == quieted | quiet_nan(format)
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

    /// The same float, but for the bits of a NaN, which arithmetic does not read.
    fn without_payload(self, op: Float) -> Term {
        match (op, self.kind()) {
            (
                Float::Arithmetic(_, format) | Float::Whole(_, format) | Float::Convert { from: format, .. },
                Kind::Choose(test, nan, plain),
            ) if test == is_nan(format, &plain) && nan.is_always_nan(format) => plain,
            _ => self,
        }
    }
}
