//! What a term gives on one sample, as the engine would find it at match time.

use crate::function::Function;
use crate::term::{Pick, Term};
use patc_dsl::ops::{Op, Traits};
use patc_dsl::scalar::{Format, Scalar};
use patc_dsl::{Number, scalar};
use patc_engine::semantics::{self, Bits, Computed, Concrete, Float, Lane, Operation, mask, sign_extend};
use patc_engine::typing::literals::bits_of_number;
use smallvec::SmallVec;
use std::sync::Arc;

/// One instance of a sketch.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Sample {
    /// By class.
    pub types: Arc<[Scalar]>,
    /// By choice.
    pub picks: Vec<Pick>,
    /// By parameter.
    pub values: Vec<Value>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    Bits(Scalar, u128),
    Number(i128),
    Truth(bool),
    Type(Scalar),
}

pub fn width_of(scalar: Scalar) -> u32 {
    scalar.width().unwrap_or(64)
}

pub fn defined(scalar: Scalar, bits: u128) -> Lane<Concrete> {
    Lane { bits: Concrete { width: width_of(scalar), value: bits }, poison: Concrete { width: 1, value: 0 } }
}

pub fn convert_float(from: Format, bits: u128, to: Format) -> u128 {
    Concrete::float(Float::Convert { from, to }, &[&Concrete::literal(from.width(), bits)]).value
}

impl Value {
    pub fn truth(self) -> Option<bool> {
        match self {
            Value::Truth(truth) => Some(truth),
            Value::Bits(Scalar::Int(1), bit) => Some(bit == 1),
            _ => None,
        }
    }

    pub fn number(self) -> Option<i128> {
        if let Value::Number(number) = self { Some(number) } else { None }
    }

    /// The bits of a constant, or a number that is not negative.
    pub fn unsigned(self) -> Option<u128> {
        match self {
            Value::Bits(_, bits) => Some(bits),
            Value::Number(number) => number.try_into().ok(),
            _ => None,
        }
    }

    pub fn width(self) -> Option<u32> {
        match self {
            Value::Bits(scalar, _) | Value::Type(scalar) => scalar.width(),
            _ => None,
        }
    }

    /// A number or a condition as a constant. With `signed`, it must fit as signed.
    pub fn fitted(self, scalar: Scalar, signed: bool) -> Option<Value> {
        let bits = match (self, scalar) {
            (Value::Number(number), Scalar::Int(width)) if sign_extend(number as u128, width) == number => {
                number as u128 & mask(width)
            }
            (Value::Number(number), Scalar::Int(width)) => scalar::fit(&Number::from(number), width, signed)?,
            (Value::Number(number), _) => bits_of_number(&Number::from(number), scalar, signed)?,
            (Value::Truth(truth), Scalar::Int(1)) => truth.into(),
            (Value::Bits(own, bits), _) if own == scalar => bits,
            _ => return None,
        };
        Some(Value::Bits(scalar, bits))
    }
}

/// Whether the operation exists at these lane types.
pub fn is_well_typed(Operation { op, from, to, .. }: Operation) -> bool {
    let (from, to) = (width_of(from), width_of(to));
    match op {
        Op::BITCAST => from == to,
        Op::BSWAP => to % 16 == 0,
        Op::UCMP | Op::SCMP => to >= 2,
        _ if op.is(Traits::WIDENS) => from < to,
        _ if op.is(Traits::NARROWS) => from > to,
        _ => !takes_words(op) || matches!(to, 32 | 64),
    }
}

/// Whether it is an AMDGPU intrinsic on integers, which the machine has for 32 and 64 bits at most.
pub fn takes_words(op: Op) -> bool {
    use patc_dsl::signature::{Class, Element};
    is_amdgpu(op) && matches!(crate::typing::element(op, None), Some(Element::Variable { class: Class::INT, .. }))
}

pub fn is_amdgpu(op: Op) -> bool {
    op.is_intrinsic() && op.name().starts_with("llvm.amdgcn.")
}

/// One lane of an operation. `None` if it has no meaning lane by lane, or none for these operands.
pub fn apply(operation: Operation, operands: &[Lane<Concrete>]) -> Option<Computed<Concrete>> {
    semantics::apply(operation, operands).or_else(|| {
        let bits: SmallVec<[Concrete; 4]> = operands.iter().map(|lane| lane.bits).collect();
        let bits = patc_targets::amdgpu::certain_word(operation.op, operation.to.width()?, &bits)?;
        let poison = Concrete::truth(operands.iter().any(|lane| lane.poison.holds()));
        Some(Computed { lane: Lane { bits, poison }, undefined: Concrete::truth(false) })
    })
}

impl Sample {
    /// An instruction as this sample has it, given the type of its last operand.
    pub fn operation(&self, operation: &crate::term::Operation, from: Scalar) -> Operation {
        let predicate = operation.test.and_then(|test| test.predicate(&self.picks));
        let (op, to) = (operation.picked(&self.picks), self.types[operation.class]);
        Operation { op, flags: operation.flags, predicate, from, to }
    }

    /// Whether a number must fit as signed to be an operand of this instruction.
    pub fn reads_signed(&self, operation: &crate::term::Operation) -> bool {
        let predicate = operation.test.and_then(|test| test.predicate(&self.picks));
        operation.picked(&self.picks).reads_signed(operation.flags, predicate)
    }

    pub fn satisfies(&self, guards: &[Term]) -> bool {
        guards.iter().all(|guard| self.truth(guard) == Some(true))
    }

    pub fn truth(&self, condition: &Term) -> Option<bool> {
        self.evaluate(condition)?.truth()
    }

    /// `None` if the attempt would be abandoned.
    pub fn evaluate(&self, term: &Term) -> Option<Value> {
        self.operand(term, false)
    }

    pub fn operand(&self, term: &Term, signed: bool) -> Option<Value> {
        match term {
            Term::Param(param) => Some(self.values[*param]),
            Term::Fit(class, number) => self.evaluate(number)?.fitted(self.types[*class], signed),
            Term::Call(Function::And, pair) => Some(Value::Truth(self.truth(&pair[0])? && self.truth(&pair[1])?)),
            Term::Call(Function::Or, pair) => Some(Value::Truth(self.truth(&pair[0])? || self.truth(&pair[1])?)),
            Term::Call(Function::If, parts) => self.operand(&parts[if self.truth(&parts[0])? { 1 } else { 2 }], signed),
            Term::Call(Function::Not, inner) if inner[0].is_about_code() => Some(Value::Truth(true)),
            Term::Call(function, _) if function.is_about_code() => Some(Value::Truth(true)),
            _ => {
                let signed = term.operation().is_some_and(|operation| self.reads_signed(operation));
                let mut operands: SmallVec<[Value; 3]> = SmallVec::new();
                for child in term.children() {
                    operands.push(self.operand(child, signed)?);
                }
                self.combine(term, &operands)
            }
        }
    }

    /// What a term would give if its children gave these values.
    pub fn combine(&self, term: &Term, operands: &[Value]) -> Option<Value> {
        match term {
            Term::Call(function, _) => function.apply(operands),
            Term::Op(operation) => self.fold(operation, operands),
            Term::Fit(class, _) => operands[0].fitted(self.types[*class], false),
            Term::Param(param) => Some(self.values[*param]),
            Term::Number(number) => Some(Value::Number(*number)),
            Term::Truth(truth) => Some(Value::Truth(*truth)),
            Term::Type(class) => Some(Value::Type(self.types[*class])),
            Term::Among(choice, options) => Some(Value::Truth(options.contains(&self.picks[*choice]))),
            Term::Float(class, bits) => {
                let Scalar::Float(format) = self.types[*class] else { return None };
                let nearest = convert_float(Format::Double, (*bits).into(), format);
                let (exact, rounded) =
                    (f64::from_bits(*bits), semantics::as_double(format, Concrete::literal(format.width(), nearest)));
                let is_in_range = exact.is_finite() == rounded.is_finite() && (exact == 0.0) == (rounded == 0.0);
                is_in_range.then_some(Value::Bits(self.types[*class], nearest))
            }
            Term::Poison(_) | Term::Verbatim(..) => None,
        }
    }

    fn fold(&self, operation: &crate::term::Operation, operands: &[Value]) -> Option<Value> {
        let (mut lanes, mut from) = ([defined(Scalar::Int(1), 0); 4], None);
        for (lane, operand) in lanes.iter_mut().zip(operands) {
            let Value::Bits(scalar, bits) = *operand else { return None };
            (*lane, from) = (defined(scalar, bits), Some(scalar));
        }
        let (operation, lanes) = (self.operation(operation, from?), lanes.get(..operands.len())?);
        if operation.op == Op::FREEZE {
            return Some(operands[0]);
        } else if !is_well_typed(operation) {
            return None;
        }
        let Computed { lane, undefined } = apply(operation, lanes)?;
        let is_left = semantics::is_left_to_the_machine(operation, lanes, &lane.bits).holds();
        (!undefined.holds() && !lane.poison.holds() && !is_left).then_some(Value::Bits(operation.to, lane.bits.value))
    }
}
