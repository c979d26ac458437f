//! The condition of an `llvm.assume` as guards.

use crate::function::Function;
use crate::sketch::Sketch;
use crate::term::{Term, Test};
use patc_dsl::modifiers::{Flags, Predicate};
use patc_dsl::ops::Op;
use patc_dsl::syntax::Operator;

/// The conditions that all hold if this one does.
pub fn conjuncts(condition: &Term) -> Vec<Term> {
    match (condition.operands_of(Op::AND), condition.operands_of(Op::SELECT)) {
        (Some([a, b]), _) => [conjuncts(a), conjuncts(b)].concat(),
        (_, Some([a, b, otherwise])) if otherwise.as_integer() == Some(0) => [conjuncts(a), conjuncts(b)].concat(),
        _ => vec![condition.clone()],
    }
}

/// A number that a value never passes, upward or downward.
fn bound(sketch: &Sketch, value: &Term, is_upper: bool, signed: bool) -> Option<Term> {
    let of = |function: Function| Some(Term::call(function, [value.clone()]));
    if let Some(number) = value.as_integer().filter(|&number| signed || number >= 0) {
        return Some(Term::Number(number));
    } else if sketch.is_constant(value) {
        return of(if signed { Function::Signed } else { Function::Unsigned });
    } else if sketch.source.contains(value) {
        let bounds = [[Function::MinUnsigned, Function::MaxUnsigned], [Function::MinSigned, Function::MaxSigned]];
        return of(bounds[usize::from(signed)][usize::from(is_upper)]);
    }
    let operation = value.operation()?;
    let is_exact = operation.flags.contains(if signed { Flags::NSW } else { Flags::NUW });
    match (operation.op, &operation.operands[..]) {
        (Op::ZEXT, [narrow]) => bound(sketch, narrow, is_upper, false),
        (Op::SEXT, [narrow]) if signed => bound(sketch, narrow, is_upper, true),
        (Op::ADD, [a, b]) if is_exact => {
            Some(Term::infix(bound(sketch, a, is_upper, signed)?, Operator::Add, bound(sketch, b, is_upper, signed)?))
        }
        _ => None,
    }
}

/// `low < high` or `low <= high`.
fn order(sketch: &Sketch, low: &Term, high: &Term, predicate: Predicate) -> Option<Vec<Term>> {
    let is_strict = matches!(predicate, Predicate::ULT | Predicate::SLT);
    let (operator, mirrored) =
        if is_strict { (Operator::Less, Operator::Greater) } else { (Operator::AtMost, Operator::AtLeast) };
    let most = |value: &Term| bound(sketch, value, true, predicate.is_signed());
    let least = |value: &Term| bound(sketch, value, false, predicate.is_signed());
    if let Some((most, least)) = most(low).zip(least(high)) {
        let is_floor = sketch.is_constant(low);
        return Some(vec![if is_floor {
            Term::infix(least, mirrored, most)
        } else {
            Term::infix(most, operator, least)
        }]);
    }
    // This is how LLVM writes a range.
    let [value, offset] = low.operands_of(Op::ADD).filter(|_| predicate == Predicate::ULT)? else { return None };
    let (first, count) = (offset.as_integer()?.checked_neg()?, high.as_integer().filter(|&count| count > 0)?);
    let (above, below) = (bound(sketch, value, false, true)?, bound(sketch, value, true, true)?);
    let end = Term::Number(first.checked_add(count)?);
    Some(vec![Term::infix(above, Operator::AtLeast, Term::Number(first)), Term::infix(below, Operator::Less, end)])
}

/// `value == constant`.
fn equality(sketch: &Sketch, value: &Term, constant: &Term) -> Option<Vec<Term>> {
    let (class, number) = (sketch.class_of(value)?, constant.as_integer());
    let is_matched = |term: &Term| sketch.source.contains(term) && !sketch.is_constant(term);
    let bits = |value: &Term, mask: Term| {
        let zero = if number == Some(0) { mask } else { Term::op(Op::XOR, class, [mask, constant.clone()]) };
        let ones =
            Some(Term::call(Function::MaskedOne, [value.clone(), constant.clone()])).filter(|_| number != Some(0));
        [Term::call(Function::MaskedZero, [value.clone(), zero])].into_iter().chain(ones).collect()
    };
    let zeros = |value: &Term| Term::call(Function::KnownZero, [value.clone()]);
    let guard = match (value.operation().map(|operation| operation.op), value.children(), number) {
        (Some(Op::AND), [x, mask] | [mask, x], _) if is_matched(x) && sketch.is_constant(mask) => {
            return Some(bits(x, mask.clone()));
        }
        (Some(Op::AND), [x, y], Some(0)) if is_matched(x) && is_matched(y) => {
            Term::infix(Term::op(Op::OR, class, [zeros(x), zeros(y)]), Operator::Equal, Term::integer(class, -1))
        }
        (Some(Op::CTPOP), [x], Some(1)) if is_matched(x) => Term::call(Function::IsPowerOfTwo, [x.clone()]),
        (Some(Op::UREM), [x, divisor], Some(0)) if is_matched(x) && sketch.is_constant(divisor) => {
            Term::call(Function::MultipleOf, [x.clone(), Term::call(Function::Unsigned, [divisor.clone()])])
        }
        _ => return is_matched(value).then(|| bits(value, Term::integer(class, -1))),
    };
    Some(vec![guard])
}

/// Guards that promise the condition, if the analyses can be asked for it or it is about constants alone.
pub fn guards(sketch: &Sketch, condition: &Term) -> Option<Vec<Term>> {
    if sketch.is_constant(condition) {
        return Some(vec![condition.clone()]);
    }
    let operation = condition.operation()?;
    let (Some(Test::Fixed(predicate)), [a, b]) = (operation.test, &operation.operands[..]) else { return None };
    let is_matched = |term: &&Term| sketch.source.contains(term) && !sketch.is_constant(term);
    match predicate {
        Predicate::ULT | Predicate::ULE | Predicate::SLT | Predicate::SLE => order(sketch, a, b, predicate),
        Predicate::UGT | Predicate::UGE | Predicate::SGT | Predicate::SGE => order(sketch, b, a, predicate.swapped()),
        Predicate::EQ if sketch.is_constant(b) => equality(sketch, a, b),
        Predicate::NE if b.as_integer() == Some(0) && is_matched(&a) => {
            Some(vec![Term::call(Function::NonZero, [a.clone()])])
        }
        _ if predicate.word() == "ord" => {
            Some([a, b].into_iter().filter(is_matched).map(|it| Term::call(Function::NeverNan, [it.clone()])).collect())
        }
        _ => None,
    }
}
