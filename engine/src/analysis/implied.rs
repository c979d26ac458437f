//! What follows, for the values that a condition is made of, from its being true or false.
//!
//! A branch or an `llvm.assume` on poison is undefined, so none of those values is poison. No flag is relied on.

use super::{Fact, transfer};
use crate::ir::{Function, Place, Types, Value};
use crate::semantics::mask;
use patc_dsl::modifiers::{Flags, Predicate};
use patc_dsl::ops::Op;

/// The most values that are looked at for one condition.
const MOST_VISITED: u32 = 64;

/// A value, or its magnitude, has passed a comparison with `bound`.
#[derive(Clone, Copy)]
pub struct Relation {
    pub predicate: Predicate,
    pub bound: Value,
    pub of_magnitude: bool,
}

#[derive(Clone, Copy)]
pub enum Clue {
    Limit(Fact),
    Relation(Relation),
    /// A float is in none of these classes, numbered as for `llvm.is.fpclass`.
    Excludes(u16),
}

pub struct Implied<'a> {
    function: &'a Function,
    types: &'a Types,
    budget: u32,
    pub clues: Vec<(Value, Clue)>,
}

impl<'a> Implied<'a> {
    pub fn new(function: &'a Function, types: &'a Types) -> Self {
        Implied { function, types, budget: 0, clues: Vec::new() }
    }

    /// Adds what follows from `fact` being true of `value`.
    pub fn learn(&mut self, value: Value, fact: Fact) {
        self.budget = MOST_VISITED;
        self.holds(value, fact.tighten());
    }

    fn is_variable(&self, value: Value) -> bool {
        self.function.place(value) != Place::Outside || self.function[value].op == Op::ARGUMENT
    }

    fn constant(&self, value: Value) -> Option<Fact> {
        Some(Fact::constant(self.types.int_width(self.function[value].ty)?, self.function.bits(value)?))
    }

    fn holds(&mut self, value: Value, fact: Option<Fact>) {
        let Some(fact) = fact.filter(|fact| *fact != Fact::unknown(fact.width)) else { return };
        if self.budget == 0 || !self.is_variable(value) {
            return;
        }
        self.budget -= 1;
        self.clues.push((value, Clue::Limit(fact)));
        let (function, is_true) = (self.function, fact.one == 1);
        match (function[value].op, function[value].predicate, function.operands(value)) {
            (Op::ICMP | Op::FCMP, Some(predicate), &[left, right]) => {
                let predicate = if is_true { predicate } else { predicate.inverse() };
                self.compared(left, predicate, right);
                self.compared(right, predicate.swapped(), left);
            }
            (op @ (Op::AND | Op::OR), _, &[a, b]) if fact.width == 1 && is_true == (op == Op::OR) => {
                self.either(|side| side.holds(a, Some(fact)), |side| side.holds(b, Some(fact)));
            }
            (Op::SELECT, _, &[condition, a, b]) => self.chosen(condition, [a, b], fact),
            (op, _, &[float, classes]) if op.name() == "llvm.is.fpclass" => {
                let classes = function.bits(classes).unwrap_or(0) as u16;
                self.clues.push((float, Clue::Excludes(if is_true { !classes } else { classes })));
            }
            (op, _, &[source]) => self.holds(source, self.before_cast(op, source, fact)),
            (op, _, &[a, b]) => {
                self.holds(a, before(op, fact, self.constant(b)));
                if matches!(op, Op::ADD | Op::AND | Op::OR | Op::XOR | Op::UMAX | Op::UMIN | Op::SMAX | Op::SMIN) {
                    self.holds(b, before(op, fact, self.constant(a)));
                }
            }
            _ => {}
        }
    }

    fn compared(&mut self, value: Value, predicate: Predicate, bound: Value) {
        let (ty, constant) = (self.function[value].ty, self.constant(bound));
        if !self.is_variable(value) || self.types.int_width(ty).is_none() && self.types.format(ty).is_none() {
            return;
        }
        if let Some(constant) = constant {
            self.holds(value, Fact::unknown(constant.width).assuming(predicate, &constant));
        }
        // What `!=` takes off a range depends on the range.
        if constant.is_none() || predicate == Predicate::NE {
            self.clues.push((value, Clue::Relation(Relation { predicate, bound, of_magnitude: false })));
        }
        if let (Op::FABS, &[float]) = (self.function[value].op, self.function.operands(value)) {
            self.clues.push((float, Clue::Relation(Relation { predicate, bound, of_magnitude: true })));
        }
    }

    fn chosen(&mut self, condition: Value, arms: [Value; 2], fact: Fact) {
        let way = |arm: usize| {
            move |side: &mut Self| {
                side.holds(condition, Some(Fact::constant(1, (arm == 0).into())));
                side.holds(arms[arm], Some(fact));
            }
        };
        match arms.map(|arm| self.function.bits(arm).is_none_or(|bits| fact.contains(bits))) {
            [true, true] => self.either(way(0), way(1)),
            [true, false] => way(0)(self),
            _ => way(1)(self),
        }
    }

    /// Keeps what follows both ways.
    fn either(&mut self, left: impl FnOnce(&mut Self), right: impl FnOnce(&mut Self)) {
        let start = self.clues.len();
        left(self);
        let left = self.clues.split_off(start);
        right(self);
        let right = self.clues.split_off(start);
        let limit = |clues: &[(Value, Clue)], subject: Value| {
            let limits = clues.iter().filter_map(|&(value, clue)| match clue {
                Clue::Limit(fact) if value == subject => Some(fact),
                _ => None,
            });
            limits.reduce(|a, b| a.meet(&b).unwrap_or(a))
        };
        for &(subject, _) in &left {
            if let (Some(a), Some(b)) = (limit(&left, subject), limit(&right, subject)) {
                self.clues.push((subject, Clue::Limit(a.join(&b))));
            }
        }
    }

    /// What holds of the operand of a cast, or of a count, whose result has `fact`.
    fn before_cast(&self, op: Op, source: Value, fact: Fact) -> Option<Fact> {
        let any = Fact::unknown(self.types.int_width(self.function[source].ty)?);
        match op {
            Op::ZEXT | Op::SEXT => {
                let wide = fact.meet(&transfer(op, Flags::empty(), None, fact.width, &[any])?)?;
                transfer(Op::TRUNC, Flags::empty(), None, any.width, &[wide])
            }
            Op::TRUNC => Fact { zero: fact.zero, one: fact.one, ..any }.tighten(),
            Op::CTPOP => Fact { single_bit: fact.umax <= 1, umin: fact.umin.min(1), ..any }.tighten(),
            _ => None,
        }
    }
}

/// What holds of the first operand of `op` where the result has `fact`. `other` is the second, if that is a constant.
fn before(op: Op, fact: Fact, other: Option<Fact>) -> Option<Fact> {
    let (width, any) = (fact.width, Fact::unknown(fact.width));
    let undo = |op: Op, other: Fact| transfer(op, Flags::empty(), None, width, &[fact, other]);
    let moved = |by: u128| {
        let range = |first: u128, last: u128| {
            Fact::range(width, first.wrapping_add(by) & any.umax, last.wrapping_add(by) & any.umax)
        };
        range(fact.umin, fact.umax).meet(&range(fact.smin as u128, fact.smax as u128))
    };
    match (op, other) {
        (Op::ADD, Some(other)) => undo(Op::SUB, other)?.meet(&moved(other.one.wrapping_neg())?),
        (Op::SUB, Some(other)) => undo(Op::ADD, other)?.meet(&moved(other.one)?),
        (Op::XOR, Some(other)) => undo(Op::XOR, other),
        (Op::AND, _) => {
            let other = other.unwrap_or(any);
            let fact = fact.meet(&Fact { zero: other.zero, ..any })?;
            Fact { zero: fact.zero & other.one, one: fact.one, umin: fact.umin, ..any }.tighten()
        }
        (Op::OR, _) => Fact { zero: fact.zero, umax: fact.umax, ..any }.tighten(),
        (Op::LSHR, Some(by)) if by.one < width.into() => {
            let (by, top) = (by.one as u32, mask(width) >> by.one);
            let fact = fact.meet(&Fact { umax: top, ..any })?;
            let [zero, one, umin, umax] = [fact.zero & top, fact.one, fact.umin, fact.umax].map(|bits| bits << by);
            Fact { zero, one, umin, umax: umax | mask(by), ..any }.tighten()
        }
        (Op::UMAX, _) => Fact { umax: fact.umax, ..any }.tighten(),
        (Op::UMIN, _) => Fact { umin: fact.umin, ..any }.tighten(),
        (Op::SMAX, _) => Fact { smax: fact.smax, ..any }.tighten(),
        (Op::SMIN, _) => Fact { smin: fact.smin, ..any }.tighten(),
        _ => None,
    }
}
