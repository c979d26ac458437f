//! Checks a pattern against the kind of thing that it is matched with.

use super::kind::Kind;
use super::types::{Count, Lane, Ty};
use super::{Checked, Checker, fail};
use crate::builtins::Builtin;
use crate::diagnostic::Span;
use crate::ops::Op;
use crate::rules::{Literal, OperationPattern, Pattern, PatternKind};
use crate::scalar::Scalar;
use crate::signature::Class;

/// Whether the pattern matches only constants.
pub fn only_constants(pattern: &Pattern) -> bool {
    match &pattern.kind {
        PatternKind::Constant | PatternKind::Literal(_) | PatternKind::List(_) => true,
        PatternKind::Both(pair) => pair.iter().any(only_constants),
        PatternKind::Either(pair) => pair.iter().all(only_constants),
        _ => false,
    }
}

fn may_be_instruction(pattern: &Pattern) -> bool {
    match &pattern.kind {
        PatternKind::Operation(operation) => operation.ops.iter().any(|op| !matches!(*op, Op::GLOBAL | Op::ARGUMENT)),
        PatternKind::Both(pair) => pair.iter().all(may_be_instruction),
        PatternKind::Either(pair) => pair.iter().any(may_be_instruction),
        _ => !only_constants(pattern),
    }
}

const HERE: &str = "the value matched here";

impl Checker<'_> {
    pub(super) fn root(&mut self, pattern: &Pattern, ty: Ty) -> Checked<()> {
        self.pattern(pattern, &Kind::value(ty), false)?;
        if !may_be_instruction(pattern) {
            let help = "a rule rewrites an instruction; match one that has this as an operand";
            return fail(pattern.span, "the root of a pattern must be an instruction", help);
        }
        Ok(())
    }

    /// `signed` says that the subject is an operand of a signed operation.
    pub(super) fn pattern(&mut self, pattern: &Pattern, subject: &Kind, signed: bool) -> Checked<()> {
        let span = pattern.span;
        match &pattern.kind {
            PatternKind::Any => Ok(()),
            PatternKind::Bind(slot) => {
                self.state.frame[usize::from(*slot)] = subject.clone();
                Ok(())
            }
            PatternKind::Same(slot) => self.comparable(&self.state.frame[usize::from(*slot)].clone(), subject, span),
            PatternKind::Constant => self.value_of(subject, Class::INT | Class::FLOAT, span).map(drop),
            PatternKind::Literal(literal) => match (self.literal(literal), subject) {
                (literal @ Kind::Number(_), Kind::Value { ty, .. }) => self.coerce(&literal, *ty, signed, span, HERE),
                (literal, _) => self.comparable(&literal, subject, span),
            },
            PatternKind::List(lanes) => {
                let vector = self.state.types.new_type(Count::Exactly(lanes.len() as u32), Lane::of(Class::all()));
                self.matches_type(subject, vector, span)?;
                let lane = Kind::constant(Ty { lanes: self.state.types.count(Count::Scalar), ..vector });
                lanes.iter().try_for_each(|part| self.pattern(part, &lane, false))
            }
            PatternKind::Tuple(parts) => match subject {
                Kind::Unknown => parts.iter().try_for_each(|part| self.pattern(part, subject, false)),
                Kind::Tuple(kinds) if kinds.len() == parts.len() => {
                    parts.iter().zip(kinds).try_for_each(|(part, kind)| self.pattern(part, kind, false))
                }
                other => {
                    let found = if let Kind::Tuple(kinds) = other { &kinds.len().to_string() } else { other.noun() };
                    let message = format!("this takes {} results, but is given {found}", parts.len());
                    fail(span, message, "a def gives several results as `(a, b)`")
                }
            },
            PatternKind::Both(pair) => {
                let subject = match subject {
                    Kind::Value { ty, .. } if only_constants(pattern) => &Kind::constant(*ty),
                    subject => subject,
                };
                pair.iter().try_for_each(|part| self.pattern(part, subject, signed))
            }
            PatternKind::Either(pair) => self
                .any_way(2, |checker, way| checker.pattern(&pair[way], subject, signed).map(|()| Kind::Unknown))
                .map(drop),
            PatternKind::Typed(ty) => {
                let subject = self.value_of(subject, Class::all(), span)?;
                self.pattern(ty, &Kind::Type(subject), false)
            }
            PatternKind::LanesOf(scalar) => {
                let ty = self.state.types.lanes_of(*scalar);
                self.comparable(&Kind::Type(ty), subject, span)
            }
            PatternKind::Constructor(builtin, parts) => self.constructor(*builtin, parts, subject, span),
            PatternKind::Operation(operation) => self.operation(operation, subject, span),
            PatternKind::Address(pair) => {
                self.value_of(subject, Class::POINTER, span)?;
                let [base, offset] = [Class::POINTER, Class::INT].map(|class| self.scalar_from_input(class));
                self.pattern(&pair[0], &Kind::value(base), false)?;
                self.pattern(&pair[1], &Kind::value(offset), false)
            }
            PatternKind::BasedOn(object) => {
                self.value_of(subject, Class::POINTER, span)?;
                let pointer = self.scalar_from_input(Class::POINTER);
                self.pattern(object, &Kind::value(pointer), false)
            }
        }
    }

    pub(super) fn scalar_from_input(&mut self, class: Class) -> Ty {
        let ty = self.state.types.new_type(Count::Scalar, Lane::of(class));
        self.state.types.determine(ty);
        ty
    }

    /// The type of a subject that must be an IR value of this class.
    fn value_of(&mut self, subject: &Kind, class: Class, span: Span) -> Checked<Ty> {
        let ty = self.state.types.open(class);
        self.matches_type(subject, ty, span).map(|()| ty)
    }

    fn matches_type(&mut self, subject: &Kind, ty: Ty, span: Span) -> Checked<()> {
        self.state.types.determine(ty);
        match subject {
            Kind::Unknown => Ok(()),
            Kind::Value { ty: wanted, .. } => self.state.types.unify(ty, *wanted, span, HERE),
            other => {
                let message = format!("this matches an IR value, but {} stands here", other.noun());
                fail(span, message, "match it with a name, `_` or a literal")
            }
        }
    }

    /// The type that `int`, `ptr`, `vector` or `array` makes, given its number if that is a literal.
    pub(super) fn constructed(&mut self, builtin: Builtin, number: Option<u32>, element: Option<Ty>) -> Ty {
        let types = &mut self.state.types;
        let ty = match (builtin, number, element) {
            (Builtin::Vector, _, Some(ty)) => {
                Ty { lanes: types.count(number.map_or(Count::AnyVector, Count::Exactly)), ..ty }
            }
            (Builtin::Int, Some(width), _) => types.new_type(Count::Scalar, Lane::exactly(Scalar::Int(width))),
            (Builtin::Int, ..) => types.new_type(Count::Scalar, Lane::of(Class::INT)),
            (Builtin::Pointer, Some(space), _) => types.new_type(Count::Scalar, Lane::exactly(Scalar::Pointer(space))),
            (Builtin::Pointer, ..) => types.new_type(Count::Scalar, Lane::of(Class::POINTER)),
            _ => types.new_type(Count::Scalar, Lane::of(Class::OTHER)),
        };
        types.determine(ty);
        ty
    }

    fn constructor(&mut self, builtin: Builtin, parts: &[Pattern], subject: &Kind, span: Span) -> Checked<()> {
        self.pattern(&parts[0], &Kind::Number(None), false)?;
        let number = match &parts[0].kind {
            PatternKind::Literal(Literal::Integer(number)) => u32::try_from(number).ok(),
            _ => None,
        };
        let element = match builtin {
            Builtin::Vector => self.scalar_from_input(Class::all()),
            _ => self.state.types.matched(),
        };
        if let Some(part) = parts.get(1) {
            self.pattern(part, &Kind::Type(element), false)?;
        }
        let ty = self.constructed(builtin, number, Some(element));
        self.comparable(&Kind::Type(ty), subject, span)
    }

    fn operation(&mut self, operation: &OperationPattern, subject: &Kind, span: Span) -> Checked<()> {
        let OperationPattern { ops, label, flags, predicate, held, operands, .. } = operation;
        self.effects.matches(operation);
        let types = self.signature(ops, operands.len(), span)?;
        self.matches_type(subject, types[operands.len()], span)?;
        let held_type = Kind::Type(self.state.types.matched());
        for (part, kind) in [(label, Kind::Operation), (predicate, Kind::Predicate(ops[0].family())), (held, held_type)]
        {
            part.iter().try_for_each(|part| self.pattern(part, &kind, false))?;
        }
        let written = match predicate {
            Some(Pattern { kind: PatternKind::Literal(Literal::Predicate(predicate)), .. }) => Some(*predicate),
            _ => None,
        };
        let signed = ops.iter().all(|op| op.reads_signed(*flags, written));
        for (index, (operand, ty)) in operands.iter().zip(types).enumerate() {
            self.state.types.determine(ty);
            let constant = ops.iter().any(|op| op.signature().operand(index).is_some_and(|operand| operand.immediate));
            self.pattern(operand, &Kind::Value { ty, constant }, signed)?;
        }
        Ok(())
    }
}
