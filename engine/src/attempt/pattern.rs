//! Matches a pattern.

use super::thing::Thing;
use super::{Attempt, Next, Tried};
use crate::ir::{Place, Value};
use crate::typing::{functions, literals};
use patc_dsl::modifiers::Predicate;
use patc_dsl::ops::{Op, Traits};
use patc_dsl::rules::{Literal, OperationPattern, Pattern, PatternKind, Slot};

/// Where the subject of a pattern stands.
#[derive(Clone, Copy)]
pub struct At {
    root: bool,
    /// Which direct operand of the root it is.
    pub operand: Option<u8>,
    /// It is an operand of a signed operation.
    pub signed: bool,
}

impl At {
    pub const ROOT: At = At { root: true, ..At::ELSEWHERE };
    pub const ELSEWHERE: At = At { root: false, operand: None, signed: false };

    /// Where the operand at `position` stands, of the instruction that is here.
    pub fn inside(self, position: usize, signed: bool) -> At {
        At { root: false, operand: u8::try_from(position).ok().filter(|_| self.root), signed }
    }
}

/// The operands of one instruction, in one order.
#[derive(Clone, Copy)]
struct Operands {
    of: Value,
    swapped: bool,
    at: At,
}

impl<'r, 'a, 'f> Attempt<'r, 'a, 'f> {
    #[inline]
    pub(super) fn matches(
        &mut self,
        pattern: &'r Pattern,
        subject: &Thing<'r>,
        at: At,
        next: Next<'_, 'r, 'a, 'f>,
    ) -> Tried<bool> {
        if self.scratch.trace.is_some() {
            return self.traced(pattern, subject, &mut |attempt| attempt.match_untraced(pattern, subject, at, next));
        }
        self.match_untraced(pattern, subject, at, next)
    }

    fn match_untraced(
        &mut self,
        pattern: &'r Pattern,
        subject: &Thing<'r>,
        at: At,
        next: Next<'_, 'r, 'a, 'f>,
    ) -> Tried<bool> {
        self.step()?;
        let holds = match (&pattern.kind, subject) {
            (PatternKind::Any | PatternKind::Bind(_), _) => self.takes_anything(pattern, subject, at),
            (PatternKind::Same(slot), _) => {
                self.note_position(*slot, at);
                let same = self.equal(&self.slot(*slot).clone(), subject).unwrap_or(false);
                if same && self.subject.is_some() && subject.as_value() == self.subject {
                    return self.accounting_for(at, next);
                }
                same
            }
            (PatternKind::Constant, Thing::Value(value)) => self.ir.function.bits(*value).is_some(),
            (PatternKind::Literal(literal), _) => self.is_literal(literal, subject, at.signed),
            (PatternKind::Both(pair), _) if self.takes_anything(&pair[0], subject, at) => {
                return self.matches(&pair[1], subject, at, next);
            }
            (PatternKind::Both(pair), _) => {
                return self
                    .matches(&pair[0], subject, at, &mut |attempt| attempt.matches(&pair[1], subject, at, next));
            }
            (PatternKind::Either(pair), _) => {
                return Ok(self.matches(&pair[0], subject, at, next)? || self.matches(&pair[1], subject, at, next)?);
            }
            (PatternKind::Operation(operation), Thing::Value(value)) => {
                return self.operation(operation, *value, at, next);
            }
            (PatternKind::Typed(ty), Thing::Value(value)) => {
                return self.matches(ty, &Thing::Type(self.node(*value).ty), At::ELSEWHERE, next);
            }
            (PatternKind::LanesOf(scalar), Thing::Type(ty)) => self.ir.types.lane(*ty) == Some(*scalar),
            (PatternKind::Constructor(builtin, parts), Thing::Type(ty)) => {
                let Some((number, element)) = functions::parts_of(self.ir.types, *builtin, *ty) else {
                    return Ok(false);
                };
                return self.all_match(parts, &[Thing::Number(number.into()), Thing::Type(element)], next);
            }
            (PatternKind::List(parts), Thing::Value(value)) => {
                let lanes = self.constant_lanes(*value).filter(|lanes| lanes.len() == parts.len());
                let lanes: Option<Vec<Thing>> = lanes.map(|lanes| lanes.into_iter().map(Thing::Value).collect());
                return lanes.map_or(Ok(false), |lanes| self.all_match(parts, &lanes, next));
            }
            (PatternKind::Address(parts), Thing::Value(pointer)) => {
                let Some((base, offset)) = self.ir.address(*pointer) else { return Ok(false) };
                let things = [base, offset].map(Thing::Value);
                return self.all_match(&**parts, &things, &mut |attempt| attempt.accounting_for(at, next));
            }
            (PatternKind::BasedOn(object), Thing::Value(pointer)) => self.is_based_on(*pointer, object)?,
            _ => false,
        };
        if holds { next(self) } else { Ok(false) }
    }

    /// Matches a wildcard or a new name, and says whether `pattern` was one. They leave no choice to come back to.
    #[inline(always)]
    fn takes_anything(&mut self, pattern: &Pattern, subject: &Thing<'r>, at: At) -> bool {
        if let PatternKind::Bind(slot) = pattern.kind {
            self.note_position(slot, at);
            self.bind(slot, subject.clone());
        }
        matches!(pattern.kind, PatternKind::Any | PatternKind::Bind(_))
    }

    fn note_position(&mut self, slot: Slot, at: At) {
        at.operand.into_iter().for_each(|operand| self.scratch.positions[usize::from(slot)] = operand);
    }

    fn accounting_for(&mut self, at: At, next: Next<'_, 'r, 'a, 'f>) -> Tried<bool> {
        let before = self.accounted;
        self.accounted |= at.operand.map_or(0, |operand| 1_u64.unbounded_shl(operand.into()));
        let matched = next(self);
        self.accounted = before;
        matched
    }

    fn all_match(&mut self, patterns: &'r [Pattern], things: &[Thing<'r>], next: Next<'_, 'r, 'a, 'f>) -> Tried<bool> {
        let (Some((pattern, patterns)), Some((thing, things))) = (patterns.split_first(), things.split_first()) else {
            return next(self);
        };
        self.matches(pattern, thing, At::ELSEWHERE, &mut |attempt| attempt.all_match(patterns, things, next))
    }

    fn is_literal(&mut self, literal: &'r Literal, subject: &Thing<'r>, signed: bool) -> bool {
        let Thing::Value(value) = *subject else {
            let literal = self.literal(literal);
            return self.equal(&literal, subject).unwrap_or(false);
        };
        let (node, bits) = (self.node(value), self.ir.function.bits(value));
        match literal {
            Literal::Null => node.op == Op::NULL,
            Literal::Poison => node.op == Op::POISON,
            _ => {
                bits.is_some()
                    && bits == self.ir.types.lane(node.ty).and_then(|lane| literals::bits_of(literal, lane, signed))
            }
        }
    }

    fn is_based_on(&mut self, pointer: Value, pattern: &'r Pattern) -> Tried<bool> {
        let objects = self.ir.objects(pointer);
        let Some(objects) = objects.as_ref().and_then(|objects| objects.all()) else { return Ok(false) };
        for &object in objects {
            if !self.matches(pattern, &Thing::Value(object), At::ELSEWHERE, &mut |_| Ok(true))? {
                return Ok(false);
            }
        }
        Ok(!objects.is_empty())
    }

    fn operation(
        &mut self,
        pattern: &'r OperationPattern,
        value: Value,
        at: At,
        next: Next<'_, 'r, 'a, 'f>,
    ) -> Tried<bool> {
        let (node, function) = (self.node(value), &self.ir.function);
        let count = function.operands(value).len();
        let is_constant_expression = function.place(value) == Place::Outside && count > 0;
        if !pattern.suits(node.op, node.flags, count) || !node.flags.contains(pattern.flags) || is_constant_expression {
            return Ok(false);
        }
        if !node.effects.is_empty() && value != self.root && !function.is_draft(value) {
            // In another block, other lanes may have taken part.
            if node.effects.contains(patc_dsl::ops::Effects::CONVERGENT)
                && function.block(value) != function.block(self.root)
            {
                return Ok(false);
            }
            self.scratch.inner_effects.push(value);
        }
        let at = At { signed: node.op.reads_signed(pattern.flags, node.predicate), ..at };
        self.optional(&pattern.label, Some(Thing::Operation(node.op)), &mut |attempt| {
            attempt.optional(&pattern.held, node.held.map(Thing::Type), &mut |attempt| {
                let mut in_order = |attempt: &mut Self, swapped: bool| {
                    let predicate = if swapped { node.predicate.map(Predicate::swapped) } else { node.predicate };
                    attempt.optional(&pattern.predicate, predicate.map(Thing::Predicate), &mut |attempt| {
                        attempt.operands(&pattern.operands, 0, Operands { of: value, swapped, at }, next)
                    })
                };
                Ok(in_order(attempt, false)? || node.op.is(Traits::COMMUTATIVE) && in_order(attempt, true)?)
            })
        })
    }

    #[inline(always)]
    fn optional(
        &mut self,
        pattern: &'r Option<Pattern>,
        thing: Option<Thing<'r>>,
        next: &mut impl FnMut(&mut Self) -> Tried<bool>,
    ) -> Tried<bool> {
        match (pattern, thing) {
            (None, _) => next(self),
            (Some(pattern), Some(thing)) if self.takes_anything(pattern, &thing, At::ELSEWHERE) => next(self),
            (Some(pattern), Some(thing)) => self.matches(pattern, &thing, At::ELSEWHERE, next),
            (Some(_), None) => Ok(false),
        }
    }

    fn operands(
        &mut self,
        patterns: &'r [Pattern],
        first: usize,
        operands: Operands,
        next: Next<'_, 'r, 'a, 'f>,
    ) -> Tried<bool> {
        for (index, pattern) in patterns.iter().enumerate().skip(first) {
            let position = if operands.swapped && index < 2 { 1 - index } else { index };
            let operand = Thing::Value(self.ir.function.operands(operands.of)[position]);
            let at = operands.at.inside(position, operands.at.signed);
            if !self.takes_anything(pattern, &operand, at) {
                let mut rest = |attempt: &mut Self| attempt.operands(patterns, index + 1, operands, next);
                return self.matches(pattern, &operand, at, &mut rest);
            }
        }
        next(self)
    }
}
