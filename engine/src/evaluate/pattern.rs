//! Matches a pattern.

use super::{Datum, Domain, Expressions, Handle, Next, Open, Order, Stop, Tracing, Tried, View};
use crate::typing::{functions, literals};
use patc_dsl::modifiers::Predicate;
use patc_dsl::ops::{Op, Traits};
use patc_dsl::rules::{Literal, OperationPattern, Pattern, PatternKind, Slot};
use patc_dsl::scalar::Scalar;

/// Where the subject of a pattern stands.
#[derive(Clone, Copy)]
pub struct At {
    root: bool,
    /// Which direct operand of the root it is.
    operand: Option<u8>,
    /// It is an operand of a signed operation.
    signed: bool,
}

impl At {
    pub const ROOT: At = At { root: true, ..At::ELSEWHERE };
    pub const ELSEWHERE: At = At { root: false, operand: None, signed: false };

    /// Where the operand at `position` stands, of the instruction that is here.
    fn inside(self, position: usize) -> At {
        At { root: false, operand: u8::try_from(position).ok().filter(|_| self.root), ..self }
    }
}

/// The operands of one instruction, in one order.
#[derive(Clone, Copy)]
pub struct Operands<V> {
    of: V,
    swapped: bool,
    at: At,
}

impl<'r, V: Handle, D: Domain<'r, V>> Patterns<'r, V> for D {}

pub trait Patterns<'r, V: Handle>: Domain<'r, V> {
    /// Whether `subject` matches in some way for which `next` then holds.
    #[inline]
    fn matches(
        &mut self,
        pattern: &'r Pattern,
        subject: &Datum<'r, V>,
        at: At,
        next: Next<'_, Self, V>,
    ) -> Tried<V::Truth> {
        if self.listener().is_some() {
            return self.traced(pattern, subject, &mut |it| it.match_untraced(pattern, subject, at, next));
        }
        self.match_untraced(pattern, subject, at, next)
    }

    fn match_untraced(
        &mut self,
        pattern: &'r Pattern,
        subject: &Datum<'r, V>,
        at: At,
        next: Next<'_, Self, V>,
    ) -> Tried<V::Truth> {
        self.state_mut().step()?;
        let no = Ok(false.into());
        let holds = match (&pattern.kind, subject) {
            (PatternKind::Any | PatternKind::Bind(_), _) => self.takes_anything(pattern, subject, at).into(),
            (PatternKind::Same(slot), _) => {
                self.note_position(*slot, at);
                let same = self.is_same_datum(&self.state().slot(*slot).clone(), subject)?;
                if subject.as_value().is_some_and(|value| self.state().subject == Some(value)) {
                    return self.given(same, &mut |it| it.accounting_for(at, next));
                }
                same
            }
            (PatternKind::Constant, Datum::Value(value)) => self.is_splat(*value)?,
            (PatternKind::Literal(literal), Datum::Value(value)) => self.is_literal(literal, *value, at.signed)?,
            (PatternKind::Literal(literal), _) => {
                let literal = self.literal(literal);
                self.is_same_datum(&literal, subject)?
            }
            (PatternKind::Both(pair), _) if self.takes_anything(&pair[0], subject, at) => {
                return self.matches(&pair[1], subject, at, next);
            }
            (PatternKind::Both(pair), _) => {
                return self.matches(&pair[0], subject, at, &mut |it| it.matches(&pair[1], subject, at, next));
            }
            (PatternKind::Either(pair), _) => {
                return self.either(Order::as_written(), |it, way| it.matches(&pair[way], subject, at, next));
            }
            (PatternKind::Operation(operation), Datum::Value(value)) => {
                return self.operation(operation, *value, at, next);
            }
            (PatternKind::Typed(ty), Datum::Value(value)) => {
                return self.matches(ty, &Datum::Type(self.ty(*value)), At::ELSEWHERE, next);
            }
            (PatternKind::LanesOf(scalar), Datum::Type(ty)) => (self.types().lane(*ty) == Some(*scalar)).into(),
            (PatternKind::Constructor(builtin, parts), Datum::Type(ty)) => {
                let Some((number, element)) = functions::parts_of(self.types(), *builtin, *ty) else { return no };
                return self.all_match(parts, &[Datum::exactly(number), Datum::Type(element)], next);
            }
            (PatternKind::List(parts), Datum::Value(value)) => {
                if self.types().split(self.ty(*value)).0 != Some(parts.len() as u32) {
                    return no;
                }
                let Some(lanes) = self.constant_lanes(*value)? else { return no };
                return self.all_match(parts, &Vec::from_iter(lanes.into_iter().map(Datum::Value)), next);
            }
            (PatternKind::Tuple(parts), Datum::Tuple(data)) if parts.len() == data.len() => {
                return self.all_match(parts, data, next);
            }
            (PatternKind::Address(parts), Datum::Value(pointer)) => {
                let Some(values) = self.address(*pointer)? else { return no };
                return self.all_match(&**parts, &values.map(Datum::Value), &mut |it| it.accounting_for(at, next));
            }
            (PatternKind::BasedOn(pattern), Datum::Value(pointer)) => self.all_objects(*pointer, |it, object| {
                it.matches(pattern, &Datum::Value(object), At::ELSEWHERE, &mut |_| Ok(true.into()))
            })?,
            _ => return no,
        };
        self.given(holds, next)
    }

    /// Matches a wildcard or a new name, and says whether `pattern` was one. They leave no choice to come back to.
    #[inline(always)]
    fn takes_anything(&mut self, pattern: &Pattern, subject: &Datum<'r, V>, at: At) -> bool {
        if let PatternKind::Bind(slot) = pattern.kind {
            self.note_position(slot, at);
            self.state_mut().bind(slot, subject.clone());
        }
        matches!(pattern.kind, PatternKind::Any | PatternKind::Bind(_))
    }

    fn note_position(&mut self, slot: Slot, at: At) {
        if let Some(operand) = at.operand {
            self.state_mut().positions[usize::from(slot)] = operand;
        }
    }

    fn accounting_for(&mut self, at: At, next: Next<'_, Self, V>) -> Tried<V::Truth> {
        let before = self.state().accounted;
        self.state_mut().accounted |= at.operand.map_or(0, |operand| 1_u64.unbounded_shl(operand.into()));
        let matched = next(self);
        self.state_mut().accounted = before;
        matched
    }

    /// As `==`, but a number that does not fit, or a thing of another kind, only fails to match.
    fn is_same_datum(&mut self, left: &Datum<'r, V>, right: &Datum<'r, V>) -> Tried<V::Truth> {
        if let (Datum::Value(value), Datum::Number(number)) | (Datum::Number(number), Datum::Value(value)) =
            (left, right)
        {
            let Some((constant, fits)) = self.number_as(number, self.ty(*value), false.into())? else {
                return Ok(false.into());
            };
            return self.given(fits, &mut |it| it.same(constant, *value));
        }
        // Building can fail on the value of a constant, which a domain of symbols cannot take back.
        let builds = |datum: &Datum<'r, V>| {
            matches!(datum.as_open(), Some(Open::List(_) | Open::Instruction(..) | Open::Phi(_)))
        };
        match self.equal(left, right) {
            Err(Stop::Abandon(_)) if !builds(left) && !builds(right) => Ok(false.into()),
            answer => answer,
        }
    }

    fn all_match(
        &mut self,
        patterns: &'r [Pattern],
        data: &[Datum<'r, V>],
        next: Next<'_, Self, V>,
    ) -> Tried<V::Truth> {
        let (Some((pattern, patterns)), Some((datum, data))) = (patterns.split_first(), data.split_first()) else {
            return next(self);
        };
        self.matches(pattern, datum, At::ELSEWHERE, &mut |it| it.all_match(patterns, data, next))
    }

    fn is_literal(&mut self, literal: &'r Literal, value: V, signed: bool) -> Tried<V::Truth> {
        match (literal, self.types().lane(self.ty(value))) {
            (Literal::Null, Some(Scalar::Pointer(_))) => Ok(self.is_special(value, Op::NULL)?.into()),
            (Literal::Poison, _) => Ok(self.is_special(value, Op::POISON)?.into()),
            (_, Some(lane)) if let Some(bits) = literals::bits_of(literal, lane, signed) => self.has_bits(value, bits),
            _ => Ok(false.into()),
        }
    }

    fn operation(
        &mut self,
        pattern: &'r OperationPattern,
        value: V,
        at: At,
        next: Next<'_, Self, V>,
    ) -> Tried<V::Truth> {
        let Some(View { op, predicate, held, fits, order }) = self.view(value, pattern)? else {
            return Ok(false.into());
        };
        let at = At { signed: op.reads_signed(pattern.flags, predicate), ..at };
        let mut in_order = |it: &mut Self, way: usize| {
            let swapped = way == 1;
            let predicate = if swapped { predicate.map(Predicate::swapped) } else { predicate };
            it.optional(&pattern.predicate, predicate.map(Datum::Predicate), &mut |it| {
                it.match_operands(&pattern.operands, 0, Operands { of: value, swapped, at }, next)
            })
        };
        self.given(fits, &mut |it| {
            it.optional(&pattern.label, Some(Datum::Operation(op)), &mut |it| {
                it.optional(&pattern.held, held.map(Datum::Type), &mut |it| {
                    if op.is(Traits::COMMUTATIVE) { it.either(order, &mut in_order) } else { in_order(it, 0) }
                })
            })
        })
    }

    #[inline(always)]
    fn optional(
        &mut self,
        pattern: &'r Option<Pattern>,
        datum: Option<Datum<'r, V>>,
        next: &mut impl FnMut(&mut Self) -> Tried<V::Truth>,
    ) -> Tried<V::Truth> {
        match (pattern, datum) {
            (None, _) => next(self),
            (Some(pattern), Some(datum)) if self.takes_anything(pattern, &datum, At::ELSEWHERE) => next(self),
            (Some(pattern), Some(datum)) => self.matches(pattern, &datum, At::ELSEWHERE, next),
            (Some(_), None) => Ok(false.into()),
        }
    }

    fn match_operands(
        &mut self,
        patterns: &'r [Pattern],
        first: usize,
        operands: Operands<V>,
        next: Next<'_, Self, V>,
    ) -> Tried<V::Truth> {
        for (index, pattern) in patterns.iter().enumerate().skip(first) {
            let position = if operands.swapped && index < 2 { 1 - index } else { index };
            let (operand, at) = (Datum::Value(self.operands(operands.of)[position]), operands.at.inside(position));
            if !self.takes_anything(pattern, &operand, at) {
                let mut rest = |it: &mut Self| it.match_operands(patterns, index + 1, operands, next);
                return self.matches(pattern, &operand, at, &mut rest);
            }
        }
        next(self)
    }
}
