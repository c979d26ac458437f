//! Matches a pattern.

use super::{Attempt, Mode, Next, Stop, Thing, Tried};
use crate::graph::{Form, Instruction, Origin, Value};
use crate::number::Bounded;
use crate::term::{FALSE, Term};
use patc_dsl::builtins::Builtin;
use patc_dsl::modifiers::Predicate;
use patc_dsl::ops::{Op, Traits};
use patc_dsl::rules::{Literal, OperationPattern, Pattern, PatternKind};
use patc_dsl::scalar::Scalar;
use patc_engine::attempt::At;
use patc_engine::ir::Type;
use patc_engine::semantics::Bits;
use patc_engine::typing::{Instance, functions, literals};

type Part<'r> = (&'r Pattern, Thing<'r>, At);

fn parts<'r>(patterns: &'r [Pattern], things: impl IntoIterator<Item = Thing<'r>>) -> Vec<Part<'r>> {
    patterns.iter().zip(things).map(|(pattern, thing)| (pattern, thing, At::ELSEWHERE)).collect()
}

impl<'r, 'a> Attempt<'r, 'a> {
    pub(super) fn matches(
        &mut self,
        pattern: &'r Pattern,
        subject: &Thing<'r>,
        at: At,
        next: Next<'_, 'r, 'a>,
    ) -> Tried<Term> {
        self.step()?;
        if let (PatternKind::Bind(slot) | PatternKind::Same(slot), Some(operand)) = (&pattern.kind, at.operand) {
            self.positions[usize::from(*slot)] = operand.into();
        }
        let holds = match (&pattern.kind, subject) {
            (PatternKind::Any, _) => return next(self),
            (PatternKind::Bind(slot), _) => {
                self.frame[usize::from(*slot)] = subject.clone();
                return next(self);
            }
            (PatternKind::Same(slot), _) => self.equal(&self.slot(*slot).clone(), subject)?.unwrap_or(FALSE),
            (PatternKind::Constant, Thing::Value(value)) => self.constant(*value)?.map_or(FALSE, |it| it.0),
            (PatternKind::Literal(literal), Thing::Value(value)) => self.is_literal(literal, *value, at.signed)?,
            (PatternKind::Literal(literal), _) => {
                let literal = self.literal(literal);
                self.equal(&literal, subject)?.unwrap_or(FALSE)
            }
            (PatternKind::Both(pair), _) => {
                return self.matches(&pair[0], subject, at, &mut |it| it.matches(&pair[1], subject, at, next));
            }
            (PatternKind::Either(pair), _) => {
                return self.either(FALSE, &mut |it, way| it.matches(&pair[way], subject, at, next));
            }
            (PatternKind::Operation(operation), Thing::Value(value)) => {
                return self.operation(operation, *value, at, next);
            }
            (PatternKind::Typed(ty), Thing::Value(value)) => {
                return self.matches(ty, &Thing::Type(self.graph.ty(*value)), At::ELSEWHERE, next);
            }
            (PatternKind::LanesOf(scalar), Thing::Type(ty)) => {
                Term::truth(self.universe.types.lane(*ty) == Some(*scalar))
            }
            (PatternKind::Constructor(builtin, patterns), Thing::Type(ty)) => {
                let things = self.parts_of(*builtin, *ty);
                return things.map_or(Ok(FALSE), |things| self.all_match(&parts(patterns, things), next));
            }
            (PatternKind::List(patterns), Thing::Value(value)) => {
                let fits = self.universe.types.split(self.graph.ty(*value)).0 == Some(patterns.len() as u32);
                let Some(lanes) = (if fits { self.constant_lanes(*value)? } else { None }) else { return Ok(FALSE) };
                return self.all_match(&parts(patterns, lanes.into_iter().map(Thing::Value)), next);
            }
            (PatternKind::Address(patterns), Thing::Value(pointer)) => {
                let Some(values) = self.address(*pointer)? else { return Ok(FALSE) };
                return self.all_match(&parts(&**patterns, values.map(Thing::Value)), next);
            }
            (PatternKind::BasedOn(_), Thing::Value(_)) => Term::fresh(1),
            _ => FALSE,
        };
        self.given(holds, next)
    }

    /// False only if a pattern cannot match a predicate, a type, or any value of that type.
    /// It spares the runs that would make such a choice only to fail.
    pub(super) fn admits(&self, pattern: &Pattern, subject: &Thing) -> bool {
        let types = &self.universe.types;
        match (&pattern.kind, subject) {
            (PatternKind::Both(pair), _) => pair.iter().all(|part| self.admits(part, subject)),
            (PatternKind::Either(pair), _) => pair.iter().any(|part| self.admits(part, subject)),
            (PatternKind::Typed(ty), _) => self.admits(ty, subject),
            (PatternKind::Same(slot), _) => match (self.slot(*slot), subject) {
                (Thing::Value(value), Thing::Type(ty)) => types.split(self.graph.ty(*value)).1 == types.split(*ty).1,
                (Thing::Type(bound), Thing::Type(ty)) => bound == ty,
                (Thing::Predicate(bound), Thing::Predicate(predicate)) => bound.word() == predicate.word(),
                _ => true,
            },
            (PatternKind::Literal(Literal::Predicate(written)), Thing::Predicate(it)) => written.word() == it.word(),
            (PatternKind::Literal(Literal::Integer(written)), Thing::Number(it)) => it.known() == Some(written),
            (PatternKind::LanesOf(scalar), Thing::Type(ty)) => types.lane(*ty) == Some(*scalar),
            (PatternKind::Constructor(builtin, patterns), Thing::Type(ty)) => self
                .parts_of(*builtin, *ty)
                .is_some_and(|things| patterns.iter().zip(&things).all(|it| self.admits(it.0, it.1))),
            (PatternKind::Operation(operation), Thing::Type(ty)) => {
                operation.ops.iter().any(|op| Instance::default().bind(&op.signature().result, *ty, types))
            }
            _ => true,
        }
    }

    fn all_match(&mut self, parts: &[Part<'r>], next: Next<'_, 'r, 'a>) -> Tried<Term> {
        let Some(((pattern, thing, at), rest)) = parts.split_first() else { return next(self) };
        self.matches(pattern, thing, *at, &mut |it| it.all_match(rest, next))
    }

    fn is_literal(&mut self, literal: &'r Literal, value: Value, signed: bool) -> Tried<Term> {
        let (ty, types) = (self.graph.ty(value), &self.universe.types);
        let wanted = match (literal, types.lane(ty)) {
            (Literal::Null, Some(Scalar::Pointer(_))) => return Ok(Term::truth(self.is_special(value, Op::NULL)?)),
            (Literal::Poison, _) => return Ok(Term::truth(self.is_special(value, Op::POISON)?)),
            (_, lane) => lane.and_then(|lane| literals::bits_of(literal, lane, signed)),
        };
        let Some((wanted, width)) = wanted.zip(types.width(ty)) else { return Ok(FALSE) };
        let wanted = self.graph.add(ty, Form::Constant(Term::literal(width, wanted)));
        self.same(wanted, value)
    }

    fn parts_of(&self, builtin: Builtin, ty: Type) -> Option<[Thing<'r>; 2]> {
        let (number, element) = functions::parts_of(&self.universe.types, builtin, ty)?;
        Some([Thing::Number(Bounded::exactly(number)), Thing::Type(element)])
    }

    fn operation(
        &mut self,
        pattern: &'r OperationPattern,
        value: Value,
        at: At,
        next: Next<'_, 'r, 'a>,
    ) -> Tried<Term> {
        if let (Form::Address(_), true) = (self.graph.form(value), self.mode != Mode::Peek) {
            return Err(Stop::Unmodelled("a pointer seen both as an address and as an instruction".to_owned()));
        }
        let made_to_suit = self.is_input(value) && self.reveal_instruction(value, pattern)? && self.is_assuming();
        let Some(found) = self.graph.instruction(value).cloned() else { return Ok(FALSE) };
        if !pattern.suits(found.op, found.flags.those(|_| true), found.operands.len()) {
            return Ok(FALSE);
        }
        let mut in_order =
            |it: &mut Self, way: usize| it.all_match(&Self::parts_in_order(pattern, &found, way == 1, at), next);
        let reversed = if let Origin::Source { mirrored } = found.origin { mirrored } else { FALSE };
        self.given(found.flags.has(pattern.flags), &mut |it| match found.op.is(Traits::COMMUTATIVE) {
            false => in_order(it, 0),
            true if made_to_suit => it.only_way(0, reversed, &mut in_order),
            true => it.either(reversed, &mut in_order),
        })
    }

    fn parts_in_order(pattern: &'r OperationPattern, found: &Instruction, swapped: bool, at: At) -> Vec<Part<'r>> {
        let predicate = if swapped { found.predicate.map(Predicate::swapped) } else { found.predicate };
        let modifiers = [
            (&pattern.label, Some(Thing::Operation(found.op))),
            (&pattern.held, found.held.map(Thing::Type)),
            (&pattern.predicate, predicate.map(Thing::Predicate)),
        ];
        let modifiers = modifiers
            .into_iter()
            .filter_map(|(pattern, thing)| Some((pattern.as_ref()?, thing.unwrap_or(Thing::Unbound), At::ELSEWHERE)));
        let signed = found.op.reads_signed(pattern.flags, found.predicate);
        let operands = pattern.operands.iter().enumerate().map(|(index, operand)| {
            let position = if swapped && index < 2 { 1 - index } else { index };
            (operand, Thing::Value(found.operands[position]), at.inside(position, signed))
        });
        modifiers.chain(operands).collect()
    }
}
