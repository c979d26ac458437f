//! Terms as expressions, with a type wherever the engine could not tell it.

use super::names::Names;
use super::words;
use crate::evaluate::{convert_float, width_of};
use crate::function::Function;
use crate::sketch::{Freedom, Sketch};
use crate::term::{ClassId, Operation, Term, Test};
use crate::typing::{are_tied, element};
use patc_dsl::ops::Op;
use patc_dsl::scalar::{Format, Scalar};
use patc_dsl::signature::Element;
use patc_dsl::syntax::{Infix, Operator};
use patc_engine::semantics::{float_from_digits, mask};

pub struct Speller<'a> {
    pub sketch: &'a Sketch,
    pub names: Names,
}

pub fn call(callee: &str, modifiers: &[String], arguments: &[String]) -> String {
    let modifiers = if modifiers.is_empty() { String::new() } else { format!("[{}]", modifiers.join(", ")) };
    format!("{callee}{modifiers}({})", arguments.join(", "))
}

/// The fewest digits that give a float in one format, or with none, in all.
pub fn float_digits(value: f64, format: Option<Format>) -> Option<String> {
    let Some(format) = format.filter(|_| value.is_finite()) else {
        return (!value.is_nan()).then(|| format!("{value:?}"));
    };
    let bits = convert_float(Format::Double, value.to_bits().into(), format);
    let rounded = (0..17).filter_map(|precision| format!("{value:.precision$e}").parse::<f64>().ok());
    let exact = Some(format!("{value:?}")).filter(|digits| digits.len() <= 8);
    exact.or_else(|| rounded.map(|it| format!("{it:?}")).find(|it| float_from_digits(format, it, false) == Some(bits)))
}

impl Speller<'_> {
    /// The type of a class that has only one.
    fn only_type(&self, class: ClassId) -> Option<Scalar> {
        let class = self.sketch.classes[class];
        (class.freedom != Freedom::Free).then_some(class.scalar)
    }

    /// A constant that is spelt the same in a pattern and in an expression, as an operand of `user`.
    pub fn literal(&self, term: &Term, user: Option<Op>) -> Option<String> {
        match term {
            Term::Fit(class, _) => {
                let number = term.as_integer()?;
                let is_mask = number < -0x1_0000 && matches!(user, Some(Op::AND | Op::OR | Op::XOR));
                Some(match self.only_type(*class) {
                    Some(Scalar::Int(1)) => (number != 0).to_string(),
                    Some(scalar) if is_mask => (number as u128 & mask(width_of(scalar))).to_string(),
                    _ => number.to_string(),
                })
            }
            Term::Float(class, bits) => {
                let format = if let Some(Scalar::Float(format)) = self.only_type(*class) { Some(format) } else { None };
                float_digits(f64::from_bits(*bits), format)
            }
            Term::Poison(_) => Some("poison".to_owned()),
            Term::Verbatim(_, text) => Some(text.clone()),
            _ => None,
        }
    }

    pub fn predicate(&self, test: Test) -> String {
        match test {
            Test::Fixed(predicate) => predicate.word().to_owned(),
            Test::Chosen { choice, swapped, inverse } => {
                let name = &self.names.choices[choice];
                let inner = if swapped { format!("swapped({name})") } else { name.clone() };
                if inverse { format!("inverse({inner})") } else { inner }
            }
        }
    }

    /// Whether a term has its type whatever it is used as.
    fn is_typed(&self, term: &Term) -> bool {
        let Some(operation) = term.operation().filter(|_| self.names.of(term).is_none()) else {
            return !matches!(term, Term::Fit(..) | Term::Float(..) | Term::Poison(_) | Term::Verbatim(..));
        };
        matches!(element(operation.op, None), Some(Element::Exactly(_)) | None)
            || self.is_typed_by_operand(operation, None)
    }

    fn is_typed_by_operand(&self, operation: &Operation, place: Option<usize>) -> bool {
        let mut operands = operation.operands.iter().enumerate();
        operands.any(|(index, operand)| {
            Some(index) != place && are_tied(operation.op, place, Some(index)) && self.is_typed(operand)
        })
    }

    fn type_of(&self, term: &Term) -> Option<String> {
        let class = self.sketch.class_of(term)?;
        let lanes = term
            .operation()
            .filter(|it| it.op == Op::BITCAST && self.only_type(class).is_some())
            .and_then(|it| it.lanes);
        match (self.only_type(class), self.names.in_class(self.sketch, class)) {
            (Some(scalar), _) => Some(lanes.map_or(scalar.to_string(), |lanes| format!("vector({lanes}, {scalar})"))),
            (None, name) => Some(format!("type_of({})", name?)),
        }
    }

    /// `is_expected` says that the place where the term stands gives it a type.
    pub fn expression(&self, term: &Term, is_expected: bool) -> Option<String> {
        self.operand(term, is_expected, None)
    }

    fn operand(&self, term: &Term, is_expected: bool, user: Option<Op>) -> Option<String> {
        if let Some(name) = self.names.of(term) {
            return Some(name.to_owned());
        }
        let text = match term {
            Term::Param(_) => return None,
            Term::Number(number) => number.to_string(),
            Term::Truth(truth) => truth.to_string(),
            Term::Type(class) => match self.names.in_class(self.sketch, *class) {
                Some(name) => name.to_owned(),
                None => self.only_type(*class)?.to_string(),
            },
            Term::Fit(_, number) if term.as_integer().is_none() => self.expression(number, false)?,
            Term::Op(operation) => self.operation(operation, is_expected || !self.is_typed(term))?,
            Term::Call(function, arguments) => self.function(*function, arguments, is_expected)?,
            Term::Among(choice, _) if self.names.choices[*choice].is_empty() => return None,
            Term::Among(choice, options) => format!("({} is ({}))", self.names.choices[*choice], words(options, " | ")),
            literal => self.literal(literal, user)?,
        };
        Some(if is_expected || self.is_typed(term) { text } else { format!("({text}: {})", self.type_of(term)?) })
    }

    fn operation(&self, operation: &Operation, is_expected: bool) -> Option<String> {
        let op = operation.op;
        let mut modifiers = Vec::from_iter(operation.test.map(|test| self.predicate(test)));
        modifiers.extend(operation.flags.spelling());
        for (flags, sources) in &operation.copied {
            let sources =
                sources.iter().map(|source| self.names.of(source)).collect::<Option<Vec<&str>>>()?.join(" & ");
            let words =
                if *flags == op.flags() && flags.words().len() > 1 { vec!["all".to_owned()] } else { flags.spelling() };
            modifiers.extend(words.iter().map(|word| format!("{word} from {sources}")));
        }
        modifiers.extend(operation.held.clone());
        let mut operands = Vec::new();
        for (index, operand) in operation.operands.iter().enumerate() {
            let is_given = matches!(element(op, Some(index)), Some(Element::Exactly(_)) | None)
                || op.is_index(index) && operand.is_literal()
                || is_expected && are_tied(op, Some(index), None)
                || (0..index).any(|earlier| are_tied(op, Some(index), Some(earlier)))
                || self.is_typed_by_operand(operation, Some(index));
            operands.push(self.operand(operand, is_given, Some(op))?);
        }
        Some(call(operation.label.map_or(op.name(), |choice| &self.names.choices[choice]), &modifiers, &operands))
    }

    fn function(&self, function: Function, arguments: &[Term], is_expected: bool) -> Option<String> {
        let is_tied = matches!(
            function,
            Function::Operator(Operator::Equal | Operator::NotEqual) | Function::MaskedZero | Function::MaskedOne
        );
        let is_given = |index: usize| match function {
            Function::If => index > 0 && is_expected,
            _ => is_tied && (index == 1 || self.is_typed(&arguments[1])),
        };
        let spelt = arguments.iter().enumerate().map(|(index, argument)| self.expression(argument, is_given(index)));
        let spelt = spelt.collect::<Option<Vec<String>>>()?;
        let infix = |infix: Infix| format!("({})", spelt.join(&format!(" {} ", infix.symbol())));
        Some(match function {
            Function::And => infix(Infix::And),
            Function::Or => infix(Infix::Or),
            Function::Operator(operator) => infix(Infix::Operator(operator)),
            Function::Not => format!("(!{})", spelt[0]),
            Function::If => format!("(if {} then {} else {})", spelt[0], spelt[1], spelt[2]),
            _ => call(function.name(), &[], &spelt),
        })
    }
}
