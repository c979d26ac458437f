//! Evaluates an expression.

use super::pattern::At;
use super::thing::{Blueprint, Open, Step, Thing, WRONG_KIND};
use super::{Attempt, Limit, Next, OrAbandon, Stop, Tried};
use crate::ir::Value;
use dashu_int::ops::BitTest;
use patc_dsl::diagnostic::Span;
use patc_dsl::modifiers::Flags;
use patc_dsl::ops::Op;
use patc_dsl::rules::{Build, Def, Expr, ExprKind, Literal};
use patc_dsl::syntax::Operator;
use patc_dsl::{Number, limits};
use std::rc::Rc;

impl<'r, 'a, 'f> Attempt<'r, 'a, 'f> {
    /// Goes on to `next` for each way that a condition holds.
    pub(super) fn test(&mut self, condition: &'r Expr, next: Next<'_, 'r, 'a, 'f>) -> Tried<bool> {
        match &condition.kind {
            ExprKind::And(pair) => self.test(&pair[0], &mut |attempt| attempt.test(&pair[1], next)),
            ExprKind::Is(subject, pattern) => {
                let (subject, mut matched) = (self.eval(subject)?, false);
                let held = self.matches(pattern, &subject, At::ELSEWHERE, &mut |attempt| {
                    matched = true;
                    next(attempt)
                });
                self.reason(condition.span, |attempt| (!matched).then(|| attempt.mismatch(pattern, &subject)));
                held
            }
            _ => {
                let mark = self.scratch.trace.as_ref().map_or(0, |trace| trace.reasons.len());
                let holds = self.decide(condition)?;
                self.trace(|trace| trace.reasons.truncate(if holds == trace.negated { usize::MAX } else { mark }));
                if holds { next(self) } else { Ok(false) }
            }
        }
    }

    #[inline]
    fn holds(&mut self, condition: &'r Expr) -> Tried<bool> {
        if self.scratch.trace.is_none() { self.decide(condition) } else { self.test(condition, &mut |_| Ok(true)) }
    }

    /// Evaluates a condition. Most of a failed attempt is spent here, so it makes no [`Thing`] that it need not.
    fn decide(&mut self, condition: &'r Expr) -> Tried<bool> {
        self.step()?;
        match &condition.kind {
            ExprKind::Not(inner) => {
                self.trace(|trace| trace.negated ^= true);
                let holds = self.holds(inner);
                self.trace(|trace| trace.negated ^= true);
                Ok(!holds?)
            }
            ExprKind::Or(pair) => Ok(self.holds(&pair[0])? || self.holds(&pair[1])?),
            ExprKind::And(_) | ExprKind::Is(..) => self.test(condition, &mut |_| Ok(true)),
            ExprKind::Operator(operator, pair) if operator.is_comparison() => {
                let (left, right) = (self.eval(&pair[0])?, self.eval(&pair[1])?);
                self.reason(condition.span, |attempt| {
                    Some(format!("this compares {} with {}", attempt.words(&left), attempt.words(&right)))
                });
                self.compare(*operator, &left, &right)
            }
            _ => self.eval(condition).and_then(|thing| self.truth(&thing)),
        }
    }

    fn truth(&mut self, thing: &Thing<'r>) -> Tried<bool> {
        let value = match thing {
            Thing::Truth(truth) => return Ok(*truth),
            Thing::Value(value) => *value,
            open => {
                let bit = self.ir.types.int(1);
                self.coerce(open, bit, false)?
            }
        };
        let bits = self.ir.function.bits(value).filter(|_| self.ir.types.int_width(self.node(value).ty) == Some(1));
        Ok(bits.or_abandon("a condition is not a constant `i1`")? == 1)
    }

    /// Half of all expressions are names of values or types, which are not worth a call.
    #[inline(always)]
    pub(super) fn eval(&mut self, expr: &'r Expr) -> Tried<Thing<'r>> {
        match &expr.kind {
            ExprKind::Slot(slot) if let Thing::Value(value) = *self.slot(*slot) => Ok(Thing::Value(value)),
            ExprKind::Slot(slot) if let Thing::Type(ty) = *self.slot(*slot) => Ok(Thing::Type(ty)),
            _ => self.eval_any(expr),
        }
    }

    fn eval_any(&mut self, expr: &'r Expr) -> Tried<Thing<'r>> {
        self.step()?;
        Ok(match &expr.kind {
            ExprKind::Slot(slot) => self.slot(*slot).clone(),
            ExprKind::Literal(literal) => self.literal(literal),
            ExprKind::List(lanes) => {
                self.with_all(lanes, |_, lanes| Ok(Thing::Open(Rc::new(Open::List(lanes.to_vec())))))?
            }
            ExprKind::Build(build) => {
                let blueprint = self.blueprint(build)?;
                return self.with_all(&build.operands, |attempt, operands| attempt.build(blueprint, operands));
            }
            ExprKind::Builtin(builtin, arguments) => {
                return self.with_all(arguments, |attempt, arguments| {
                    let answer = attempt.builtin(*builtin, arguments);
                    attempt.reason(expr.span, |attempt| attempt.finding(*builtin, arguments, &answer));
                    answer
                });
            }
            ExprKind::Def(def, arguments) => return self.call(*def, arguments),
            ExprKind::Operator(operator, pair) if !operator.is_comparison() => {
                let (left, right) = (self.eval(&pair[0])?, self.eval(&pair[1])?);
                Thing::Number(calculate(*operator, left.number()?, right.number()?, expr.span)?)
            }
            ExprKind::And(_) | ExprKind::Or(_) | ExprKind::Not(_) | ExprKind::Is(..) | ExprKind::Operator(..) => {
                Thing::Truth(self.decide(expr)?)
            }
            ExprKind::If(parts) => {
                let branch = if self.holds(&parts[0])? { &parts[1] } else { &parts[2] };
                return self.eval(branch);
            }
            ExprKind::Typed(pair) => {
                let (thing, ty) = (self.eval(&pair[0])?, self.eval(&pair[1])?.ty()?);
                Thing::Value(self.annotate(&thing, ty)?)
            }
            ExprKind::With(changes) => {
                let mut operands: Vec<Thing> =
                    self.ir.function.operands(self.root).iter().copied().map(Thing::Value).collect();
                for (slot, value) in changes {
                    let position = usize::from(self.scratch.positions[usize::from(*slot)]);
                    *operands.get_mut(position).or_abandon(WRONG_KIND)? = self.eval(value)?;
                }
                Thing::Value(self.copy_root(&operands)?)
            }
            ExprKind::Erase => Thing::step(Step::Erase),
            ExprKind::Assign(slot, value) => {
                let (ty, value) = (self.node(self.slot(*slot).value()?).ty, self.eval(value)?);
                Thing::step(Step::Assign(*slot, self.coerce(&value, ty, false)?))
            }
            ExprKind::Then(pair) => {
                let mut steps = self.eval(&pair[0])?.into_steps();
                steps.extend(self.eval(&pair[1])?.into_steps());
                self.steps = self.steps.saturating_add(steps.len() as u32 / 16);
                Thing::Steps(Rc::new(steps))
            }
        })
    }

    /// Evaluates `exprs` in order, and lends what they give to `then`.
    #[inline(always)]
    fn with_all(
        &mut self,
        exprs: &'r [Expr],
        then: impl FnOnce(&mut Self, &[Thing<'r>]) -> Tried<Thing<'r>>,
    ) -> Tried<Thing<'r>> {
        let things: &[Thing] = match exprs {
            [a] => &[self.eval(a)?],
            [a, b] => &[self.eval(a)?, self.eval(b)?],
            [a, b, c] => &[self.eval(a)?, self.eval(b)?, self.eval(c)?],
            _ => &exprs.iter().map(|expr| self.eval(expr)).collect::<Tried<Vec<Thing>>>()?,
        };
        then(self, things)
    }

    pub(super) fn literal(&mut self, literal: &'r Literal) -> Thing<'r> {
        match literal {
            Literal::Integer(number) => Thing::Number(number.clone()),
            Literal::Float(digits) => Thing::Open(Rc::new(Open::Float(digits))),
            Literal::Bool(truth) => Thing::Truth(*truth),
            Literal::Null => Thing::Open(Rc::new(Open::Special(Op::NULL))),
            Literal::Poison => Thing::Open(Rc::new(Open::Special(Op::POISON))),
            Literal::Text(text) => Thing::Text(text),
            Literal::Predicate(predicate) => Thing::Predicate(*predicate),
            Literal::Type(scalar) => Thing::Type(self.ir.types.scalar(*scalar)),
        }
    }

    fn call(&mut self, def: u32, arguments: &'r [Expr]) -> Tried<Thing<'r>> {
        let (caller, base) = ((self.base, self.depth), self.scratch.frames.len());
        let result = self.enter(&self.defs[def as usize], arguments, base);
        (self.base, self.depth) = caller;
        self.scratch.frames.truncate(base);
        result
    }

    /// Evaluates a def in a new frame that begins at `base`.
    fn enter(&mut self, def: &'r Def, arguments: &'r [Expr], base: usize) -> Tried<Thing<'r>> {
        for argument in arguments {
            let argument = self.eval(argument)?;
            self.scratch.frames.push(argument);
        }
        if self.depth >= limits::DEF_DEPTH {
            return Err(Stop::Limit(Limit::Depth(def.span)));
        }
        (arguments.len()..def.slots.len()).for_each(|_| self.scratch.frames.push(Thing::Truth(false)));
        (self.base, self.depth) = (base, self.depth + 1);
        self.eval(def.body.as_ref().or_abandon("a def has errors")?)
    }

    fn blueprint(&mut self, build: &'r Build) -> Tried<Blueprint> {
        let op = match build.label.map(|label| self.slot(label)) {
            Some(Thing::Operation(op)) => *op,
            _ => build.ops[0],
        };
        let mut copied = Flags::empty();
        for (wanted, sources) in &build.copied {
            let flags_of = |slot| self.slot(slot).as_value().map_or(Flags::empty(), |source| self.node(source).flags);
            let common = sources.iter().fold(*wanted, |common, &source| common & flags_of(source));
            // `inbounds` has the bit of `nusw` in it, which is no reason to copy that alone.
            copied |= if *wanted == Flags::INBOUNDS && common != *wanted { Flags::empty() } else { common };
        }
        let mut optional = |expr: &'r Option<Expr>| expr.as_ref().map(|expr| self.eval(expr)).transpose();
        let (predicate, held, alignment) =
            (optional(&build.predicate)?, optional(&build.held)?, optional(&build.alignment)?);
        let alignment = alignment.map_or(Ok(Some(1)), |bytes| bytes.number().map(|bytes| u32::try_from(bytes).ok()))?;
        let alignment =
            alignment.filter(|bytes| bytes.is_power_of_two()).or_abandon("an alignment is no power of two")?;
        let in_family = |thing: Thing| {
            let word = thing.predicate()?.word();
            op.family().and_then(|family| family.predicate(word)).or_abandon("a predicate belongs to another operation")
        };
        let (predicate, held) = (predicate.map(in_family).transpose()?, held.map(|ty| ty.ty()).transpose()?);
        Ok(Blueprint { op, written: build.flags, copied, predicate, held, alignment_log2: alignment.ilog2() as u8 })
    }

    /// Whether two things are the same. A number that does not fit the other's type abandons the attempt.
    pub(super) fn equal(&mut self, left: &Thing<'r>, right: &Thing<'r>) -> Tried<bool> {
        Ok(match (left, right) {
            (Thing::Value(a), Thing::Value(b)) => a == b || self.is_same_as_splat(*a, *b) || self.is_same(*a, *b),
            (Thing::Value(value), other) | (other, Thing::Value(value)) => {
                let other = self.coerce(other, self.node(*value).ty, false)?;
                self.is_same(*value, other)
            }
            (Thing::Number(a), Thing::Number(b)) => a == b,
            (Thing::Truth(a), Thing::Truth(b)) => a == b,
            (Thing::Text(a), Thing::Text(b)) => a == b,
            (Thing::Type(a), Thing::Type(b)) => a == b,
            (Thing::Predicate(a), Thing::Predicate(b)) => a == b || a.family() != b.family() && a.word() == b.word(),
            (Thing::Operation(a), Thing::Operation(b)) => a == b,
            (Thing::Loop(a), Thing::Loop(b)) => a == b,
            _ => return Err(Stop::Abandon(WRONG_KIND)),
        })
    }

    /// Whether one constant is the other in every lane.
    fn is_same_as_splat(&self, a: Value, b: Value) -> bool {
        let (function, types) = (&self.ir.function, &self.ir.types);
        let [(a_lanes, a_lane), (b_lanes, b_lane)] = [a, b].map(|value| types.split(function[value].ty));
        function.bits(a).is_some()
            && function.bits(a) == function.bits(b)
            && a_lane == b_lane
            && a_lanes.and(b_lanes).is_none()
    }

    fn compare(&mut self, operator: Operator, left: &Thing<'r>, right: &Thing<'r>) -> Tried<bool> {
        Ok(match operator {
            Operator::Equal => self.equal(left, right)?,
            Operator::NotEqual => {
                let is_decided = |thing: &Thing| thing.as_value().is_none_or(|value| self.is_constant(value));
                (is_decided(left) && is_decided(right)).or_abandon("`!=` met a value that is not a constant")?;
                !self.equal(left, right)?
            }
            Operator::Less => left.number()? < right.number()?,
            Operator::AtMost => left.number()? <= right.number()?,
            Operator::Greater => left.number()? > right.number()?,
            _ => left.number()? >= right.number()?,
        })
    }
}

fn calculate(operator: Operator, a: &Number, b: &Number, span: Span) -> Tried<Number> {
    let amount = || match usize::try_from(b) {
        _ if *b < Number::ZERO => Err(Stop::Abandon("a shift by a negative number")),
        amount => Ok(amount.unwrap_or(usize::MAX).min(limits::NUMBER_BITS + 1)),
    };
    let result = match operator {
        Operator::ShiftLeft => a << amount()?,
        Operator::ShiftRight => a >> amount()?,
        Operator::Add => a + b,
        Operator::Subtract => a - b,
        Operator::Multiply => a * b,
        _ if b.is_zero() => return Err(Stop::Abandon("a division by zero")),
        Operator::Divide => a / b,
        _ => a % b,
    };
    if result.bit_len() > limits::NUMBER_BITS { Err(Stop::Limit(Limit::Number(span))) } else { Ok(result) }
}
