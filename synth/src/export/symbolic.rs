//! Guards and plain numbers as IR, for a pair whose constants are arguments. Numbers live in one wide integer type.

use crate::evaluate::{Sample, Value, width_of};
use crate::function::Function;
use crate::sketch::Sketch;
use crate::term::{ClassId, Operation, Term};
use patc_dsl::modifiers::{Family, Flags, Predicate};
use patc_dsl::ops::Op;
use patc_dsl::scalar::Scalar;
use patc_dsl::syntax::Operator;

pub struct Lowering {
    /// With the classes that lowering needs.
    pub sketch: Sketch,
    pub sample: Sample,
    bit: ClassId,
    wide: ClassId,
    /// What holds unless a number does not fit.
    pub fits: Vec<Term>,
}

/// The value that a number is read from, and whether as signed.
fn reading(number: &Term) -> Option<(&Term, bool)> {
    match number {
        Term::Call(Function::Unsigned | Function::MaxUnsigned | Function::MinUnsigned, value) => {
            Some((&value[0], false))
        }
        Term::Call(Function::Signed | Function::MaxSigned | Function::MinSigned, value) => Some((&value[0], true)),
        _ => None,
    }
}

fn predicate(operator: Operator, signed: bool) -> Option<Predicate> {
    let pair = match operator {
        Operator::Equal => [Predicate::EQ; 2],
        Operator::NotEqual => [Predicate::NE; 2],
        Operator::Less => [Predicate::ULT, Predicate::SLT],
        Operator::AtMost => [Predicate::ULE, Predicate::SLE],
        Operator::Greater => [Predicate::UGT, Predicate::SGT],
        Operator::AtLeast => [Predicate::UGE, Predicate::SGE],
        _ => return None,
    };
    Some(pair[usize::from(signed)])
}

impl Lowering {
    /// The sample gives the types and the choices.
    pub fn new(sketch: &Sketch, sample: &Sample) -> Lowering {
        let widest =
            sketch.classes_in(&sketch.source).into_iter().map(|class| width_of(sample.types[class])).max().unwrap_or(8);
        let mut sketch = sketch.clone();
        let (bit, wide) =
            (sketch.fixed_class(Scalar::Int(1)), sketch.fixed_class(Scalar::Int((4 * widest).clamp(32, 128))));
        let added = sketch.classes[sample.types.len()..].iter().map(|class| class.scalar);
        let sample = Sample { types: sample.types.iter().copied().chain(added).collect(), ..sample.clone() };
        Lowering { sketch, sample, bit, wide, fits: Vec::new() }
    }

    fn class(&self, value: &Term) -> ClassId {
        self.sketch.class_of(value).unwrap_or(self.wide)
    }

    fn scalar(&self, value: &Term) -> Scalar {
        self.sample.types[self.class(value)]
    }

    fn compare(&self, predicate: Predicate, a: Term, b: Term) -> Term {
        let op = if predicate.family() == Family::Float { Op::FCMP } else { Op::ICMP };
        Operation::comparison(op, predicate, self.bit, vec![a, b]).into()
    }

    fn against(&self, predicate: Predicate, value: Term, number: i128) -> Term {
        let literal = Term::integer(self.class(&value), number);
        self.compare(predicate, value, literal)
    }

    fn binary(&self, op: Op, a: Term, b: Term) -> Term {
        Term::op(op, self.class(&a), [a, b])
    }

    fn not(&self, value: Term) -> Term {
        let ones = Term::integer(self.class(&value), -1);
        self.binary(Op::XOR, value, ones)
    }

    fn resized(&self, value: Term, class: ClassId, signed: bool) -> Term {
        match width_of(self.scalar(&value)).cmp(&width_of(self.sample.types[class])) {
            std::cmp::Ordering::Less => Term::op(if signed { Op::SEXT } else { Op::ZEXT }, class, [value]),
            std::cmp::Ordering::Equal => value,
            std::cmp::Ordering::Greater => Term::op(Op::TRUNC, class, [value]),
        }
    }

    fn survives(&self, number: &Term, class: ClassId, signed: bool) -> Term {
        let narrow = self.resized(number.clone(), class, signed);
        self.compare(Predicate::EQ, self.resized(narrow, self.wide, signed), number.clone())
    }

    fn leading_zeros(&self, value: Term) -> Term {
        Term::op(Op::CTLZ, self.class(&value), [value, Term::integer(self.bit, 0)])
    }

    /// A value, a number or a condition as instructions. `None` if it asks what IR cannot say.
    pub fn lower(&mut self, term: &Term) -> Option<Term> {
        self.operand(term, false)
    }

    fn operand(&mut self, term: &Term, signed: bool) -> Option<Term> {
        match term {
            _ if self.sketch.source.contains(term) && !matches!(term, Term::Number(_) | Term::Truth(_)) => {
                Some(term.clone())
            }
            Term::Poison(_) => Some(term.clone()),
            _ if term.params().is_empty() => Some(match self.sample.operand(term, signed)? {
                Value::Bits(scalar, bits) => Term::literal(self.class(term), scalar, bits),
                Value::Number(number) => Term::integer(self.wide, number),
                Value::Truth(truth) => Term::integer(self.bit, -i128::from(truth)),
                Value::Type(_) => term.clone(),
            }),
            Term::Op(operation) => {
                let signed = self.sample.reads_signed(operation);
                Some(term.with_children(
                    operation.operands.iter().map(|it| self.operand(it, signed)).collect::<Option<_>>()?,
                ))
            }
            Term::Fit(class, number) => {
                let number = self.lower(number)?;
                let ways = [true, false].map(|signed| self.survives(&number, *class, signed));
                let [as_signed, as_unsigned] = ways;
                self.fits.push(if signed { as_signed } else { self.binary(Op::OR, as_signed, as_unsigned) });
                Some(self.resized(number, *class, true))
            }
            Term::Call(Function::If, parts) if parts[0].params().is_empty() => {
                self.operand(&parts[if self.sample.truth(&parts[0])? { 1 } else { 2 }], signed)
            }
            Term::Call(Function::Operator(operator), sides)
                if let Some(narrow) = self.narrow_comparison(*operator, sides) =>
            {
                Some(narrow)
            }
            Term::Call(function, arguments) => {
                let arguments = arguments.iter().map(|argument| self.lower(argument)).collect::<Option<Vec<Term>>>()?;
                self.call(*function, arguments)
            }
            _ => None,
        }
    }

    /// A comparison of numbers that needs no wide type: of two values that are read alike, or of one with a literal.
    fn narrow_comparison(&mut self, operator: Operator, sides: &[Term]) -> Option<Term> {
        let ((left, signed), right) = (reading(&sides[0])?, &sides[1]);
        let (class, predicate) = (self.class(left), predicate(operator, signed)?);
        let right = match reading(right) {
            Some((value, alike)) if alike == signed && self.scalar(value) == self.scalar(left) => self.lower(value)?,
            _ => {
                let Some(Value::Number(number)) = self.sample.evaluate(right).filter(|_| right.params().is_empty())
                else {
                    return None;
                };
                Value::Number(number).fitted(self.scalar(left), signed).filter(|_| signed || number >= 0)?;
                Term::literal(
                    class,
                    self.scalar(left),
                    Value::Number(number).fitted(self.scalar(left), signed)?.unsigned()?,
                )
            }
        };
        let left = self.lower(left)?;
        Some(self.compare(predicate, left, right))
    }

    fn call(&mut self, function: Function, arguments: Vec<Term>) -> Option<Term> {
        let [a, b, c] = [0, 1, 2].map(|index| arguments.get(index).cloned().unwrap_or(Term::Truth(false)));
        let (wide, class) = (self.wide, self.class(&a));
        let exact = |op: Op, a: Term, b: Term| {
            Term::from(Operation { flags: Flags::NSW, ..Operation::new(op, wide, vec![a, b]) })
        };
        let (number, top) = (|number: i128| Term::integer(wide, number), i128::from(width_of(self.scalar(&a))) - 1);
        Some(match function {
            Function::And => Term::op(Op::SELECT, self.bit, [a, b, Term::integer(self.bit, 0)]),
            Function::Or => Term::op(Op::SELECT, self.bit, [a, Term::integer(self.bit, -1), b]),
            Function::If => Term::op(Op::SELECT, self.class(&b), [a, b, c]),
            Function::Not | Function::KnownZero => self.not(a),
            Function::KnownOne => a,
            Function::Operator(Operator::Add) => exact(Op::ADD, a, b),
            Function::Operator(Operator::Subtract) => exact(Op::SUB, a, b),
            Function::Operator(Operator::Multiply) => exact(Op::MUL, a, b),
            Function::Operator(Operator::ShiftLeft) => exact(Op::SHL, a, b),
            Function::Operator(Operator::ShiftRight) => self.binary(Op::ASHR, a, b),
            Function::Operator(Operator::Divide) => self.binary(Op::SDIV, a, b),
            Function::Operator(Operator::Remainder) => self.binary(Op::SREM, a, b),
            Function::Operator(operator) => {
                let bits = self.sketch.fixed_class(Scalar::Int(width_of(self.scalar(&a))));
                self.sample.types = self
                    .sample
                    .types
                    .iter()
                    .copied()
                    .chain(self.sketch.classes[self.sample.types.len()..].iter().map(|it| it.scalar))
                    .collect();
                let as_bits = |value: Term| {
                    if let Scalar::Float(_) = self.scalar(&value) {
                        Term::op(Op::BITCAST, bits, [value])
                    } else {
                        value
                    }
                };
                self.compare(predicate(operator, true)?, as_bits(a), as_bits(b))
            }
            Function::Unsigned | Function::MaxUnsigned | Function::MinUnsigned => self.resized(a, wide, false),
            Function::Signed | Function::MaxSigned | Function::MinSigned => self.resized(a, wide, true),
            Function::Log2 => {
                self.fits.push(self.against(Predicate::NE, a.clone(), 0));
                exact(Op::SUB, number(top), self.resized(self.leading_zeros(a), wide, false))
            }
            Function::SignBits => {
                let signs = self.binary(Op::ASHR, a.clone(), Term::integer(class, top));
                self.resized(self.leading_zeros(self.binary(Op::XOR, a, signs)), wide, false)
            }
            Function::MultipleOf => self.against(
                Predicate::EQ,
                self.binary(Op::UREM, self.resized(a, wide, false), self.resized(b, wide, false)),
                0,
            ),
            Function::NonNegative => self.against(Predicate::SGE, a, 0),
            Function::NonZero => self.against(Predicate::NE, a, 0),
            Function::IsPowerOfTwo => self.against(Predicate::EQ, Term::op(Op::CTPOP, class, [a]), 1),
            Function::NeverNan => self.compare(Family::Float.predicate("ord")?, a.clone(), a),
            Function::NeverInfinite => self.compare(
                Family::Float.predicate("une")?,
                Term::op(Op::FABS, class, [a]),
                Term::Float(class, f64::INFINITY.to_bits()),
            ),
            _ => return None,
        })
    }
}
