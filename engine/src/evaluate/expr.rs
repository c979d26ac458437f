//! Evaluates an expression.

use super::builtins::Builtins;
use super::over::Repeating;
use super::{At, Blueprint, Building, Datum, Domain, Exact, Finding, FlagSet, Handle, Limit, Next, Open, OrAbandon};
use super::{FAILED, ILL_TYPED};
use super::{Order, Patterns, Step, Stop, Tracing, Tried, WRONG_KIND};
use patc_dsl::diagnostic::Span;
use patc_dsl::limits;
use patc_dsl::modifiers::Flags;
use patc_dsl::ops::Op;
use patc_dsl::rules::{Build, Expr, ExprKind, Literal, Slot};
use patc_dsl::syntax::Operator;
use std::rc::Rc;

impl<'r, V: Handle, D: Domain<'r, V>> Expressions<'r, V> for D {}

pub trait Expressions<'r, V: Handle>: Domain<'r, V> {
    /// Whether a condition holds in some way for which `next` then does.
    fn test(&mut self, condition: &'r Expr, next: Next<'_, Self, V>) -> Tried<V::Truth> {
        match &condition.kind {
            ExprKind::And(pair) => self.test(&pair[0], &mut |it| it.test(&pair[1], next)),
            ExprKind::Is(subject, pattern) => {
                let (subject, mut matched) = match self.eval(subject) {
                    Err(Stop::Abandon(FAILED)) => return Ok(false.into()),
                    subject => (subject?, false),
                };
                let held = self.matches(pattern, &subject, At::ELSEWHERE, &mut |it| {
                    matched = true;
                    next(it)
                });
                if !matched {
                    self.reason(condition.span, Finding::Mismatch(pattern, &subject));
                }
                held
            }
            _ => {
                let mark = self.listener().map_or(0, |trace| trace.reasons.len());
                let holds = self.truth_of(condition)?;
                if let Some(trace) = self.listener().filter(|trace| holds != trace.negated.into()) {
                    trace.reasons.truncate(mark);
                }
                self.given(holds, next)
            }
        }
    }

    /// Whether a condition holds in any way.
    #[inline]
    fn holds(&mut self, condition: &'r Expr) -> Tried<V::Truth> {
        self.asking(|it| match it.listener() {
            None => it.truth_of(condition),
            Some(_) => it.test(condition, &mut |_| Ok(true.into())),
        })
    }

    /// Most of a failed attempt is spent here, so it makes no [`Datum`] that it need not.
    fn truth_of(&mut self, condition: &'r Expr) -> Tried<V::Truth> {
        self.state_mut().step()?;
        match &condition.kind {
            ExprKind::Not(inner) => {
                self.trace(|trace| trace.negated ^= true);
                let holds = self.holds(inner);
                self.trace(|trace| trace.negated ^= true);
                Ok(!holds?)
            }
            ExprKind::Or(pair) => self.asking(|it| it.either(Order::as_written(), |it, way| it.holds(&pair[way]))),
            ExprKind::And(_) | ExprKind::Is(..) => self.asking(|it| it.test(condition, &mut |_| Ok(true.into()))),
            ExprKind::Operator(operator, pair) if operator.is_comparison() => {
                let (left, right) = match self.eval(&pair[0]).and_then(|left| Ok((left, self.eval(&pair[1])?))) {
                    Err(Stop::Abandon(FAILED)) => return Ok(false.into()),
                    both => both?,
                };
                self.reason(condition.span, Finding::Comparison(&left, &right));
                self.asking(|it| it.compare(*operator, &left, &right))
            }
            _ => match self.eval(condition) {
                Err(Stop::Abandon(FAILED)) => Ok(false.into()),
                datum => self.as_truth(&datum?),
            },
        }
    }

    fn as_truth(&mut self, datum: &Datum<'r, V>) -> Tried<V::Truth> {
        const NO_BIT: &str = "a condition is not a constant `i1`";
        let value = match datum {
            Datum::Truth(truth) => return Ok(*truth),
            Datum::Value(value) => *value,
            open => {
                let bit = self.types_mut().int(1);
                self.coerce(open, bit, false.into())?
            }
        };
        (self.types().int_width(self.ty(value)) == Some(1)).or_abandon(NO_BIT)?;
        Ok(!self.number_in(value, false, NO_BIT)?.is_zero())
    }

    /// Half of all expressions are names of values or types, which are not worth a call.
    #[inline(always)]
    fn eval(&mut self, expr: &'r Expr) -> Tried<Datum<'r, V>> {
        match &expr.kind {
            ExprKind::Slot(slot) if let Datum::Value(value) = *self.state().slot(*slot) => Ok(Datum::Value(value)),
            ExprKind::Slot(slot) if let Datum::Type(ty) = *self.state().slot(*slot) => Ok(Datum::Type(ty)),
            _ => self.eval_any(expr),
        }
    }

    fn eval_any(&mut self, expr: &'r Expr) -> Tried<Datum<'r, V>> {
        self.state_mut().step()?;
        Ok(match &expr.kind {
            ExprKind::Slot(slot) => self.state().slot(*slot).clone(),
            ExprKind::Literal(literal) => self.literal(literal),
            ExprKind::List(lanes) => self.with_all(lanes, |_, lanes| Ok(Datum::open(Open::List(lanes.to_vec()))))?,
            ExprKind::Build(build) => {
                let blueprint = self.blueprint_for(build)?;
                return self.with_all(&build.operands, |it, operands| {
                    let (op, built) = (blueprint.op, it.build(blueprint, operands));
                    if let Err(Stop::Abandon(ILL_TYPED)) = built {
                        it.reason(expr.span, Finding::Clash(op, operands));
                    }
                    built
                });
            }
            ExprKind::Builtin(builtin, arguments) => {
                return self.with_all(arguments, |it, arguments| {
                    let answer = it.builtin(*builtin, arguments);
                    it.reason(expr.span, Finding::Answer(*builtin, arguments, &answer));
                    answer
                });
            }
            ExprKind::Tuple(parts) => self.with_all(parts, |_, parts| Ok(Datum::Tuple(Rc::new(parts.to_vec()))))?,
            ExprKind::Fail => return Err(Stop::Abandon(FAILED)),
            ExprKind::Over(over) => return self.over(over),
            ExprKind::Def(def, arguments) => return self.call(*def, arguments),
            ExprKind::Operator(operator, pair) if !operator.is_comparison() => {
                let (left, right) = (self.eval(&pair[0])?, self.eval(&pair[1])?);
                Datum::Number(self.calculate(*operator, left.number()?, right.number()?, expr.span)?)
            }
            ExprKind::And(_) | ExprKind::Or(_) | ExprKind::Not(_) | ExprKind::Is(..) | ExprKind::Operator(..) => {
                Datum::Truth(self.truth_of(expr)?)
            }
            ExprKind::If(parts) => {
                let branch = if self.branch(&parts[0])? { &parts[1] } else { &parts[2] };
                return self.eval(branch);
            }
            ExprKind::Typed(pair) => {
                let (datum, ty) = (self.eval(&pair[0])?, self.eval(&pair[1])?.ty()?);
                let annotated = self.annotate(&datum, ty);
                if let Err(Stop::Abandon(ILL_TYPED)) = annotated {
                    self.reason(expr.span, Finding::Unfit(&datum, ty));
                }
                Datum::Value(annotated?)
            }
            ExprKind::With(changes) => Datum::Value(self.root_with(changes)?),
            ExprKind::Erase => Datum::step(Step::Erase),
            ExprKind::Assign(slot, value) => {
                let (ty, value) = (self.ty(self.state().slot(*slot).value()?), self.eval(value)?);
                Datum::step(Step::Assign(*slot, self.coerce(&value, ty, false.into())?))
            }
            ExprKind::Then(pair) => {
                let mut steps = self.eval(&pair[0])?.into_steps();
                steps.extend(self.eval(&pair[1])?.into_steps());
                self.state_mut().steps += steps.len() as u32 / 16;
                Datum::Steps(Rc::new(steps))
            }
        })
    }

    /// Evaluates `exprs` in order, and lends what they give to `then`.
    #[inline(always)]
    fn with_all(
        &mut self,
        exprs: &'r [Expr],
        then: impl FnOnce(&mut Self, &[Datum<'r, V>]) -> Tried<Datum<'r, V>>,
    ) -> Tried<Datum<'r, V>> {
        let data: &[Datum<V>] = match exprs {
            [a] => &[self.eval(a)?],
            [a, b] => &[self.eval(a)?, self.eval(b)?],
            [a, b, c] => &[self.eval(a)?, self.eval(b)?, self.eval(c)?],
            _ => &exprs.iter().map(|expr| self.eval(expr)).collect::<Tried<Vec<Datum<V>>>>()?,
        };
        then(self, data)
    }

    fn literal(&mut self, literal: &'r Literal) -> Datum<'r, V> {
        match literal {
            Literal::Integer(number) => Datum::exactly(number.clone()),
            Literal::Float(digits) => Datum::open(Open::Float(digits)),
            Literal::Bool(truth) => Datum::Truth((*truth).into()),
            Literal::Null => Datum::open(Open::Special(Op::NULL)),
            Literal::Poison => Datum::open(Open::Special(Op::POISON)),
            Literal::Text(text) => Datum::Text(text),
            Literal::Predicate(predicate) => Datum::Predicate(*predicate),
            Literal::Type(scalar) => Datum::Type(self.types_mut().scalar(*scalar)),
        }
    }

    fn root_with(&mut self, changes: &'r [(Slot, Expr)]) -> Tried<V> {
        let mut operands: Vec<Datum<V>> = self.operands(self.root()).iter().copied().map(Datum::Value).collect();
        for (slot, value) in changes {
            let position = usize::from(self.state().positions[usize::from(*slot)]);
            *operands.get_mut(position).or_abandon(WRONG_KIND)? = self.eval(value)?;
        }
        self.copy_root(&operands)
    }

    fn call(&mut self, def: u32, arguments: &'r [Expr]) -> Tried<Datum<'r, V>> {
        let state = self.state();
        let (caller, base) = ((state.base, state.depth), state.slots.len());
        let result = self.call_at(def, arguments, base);
        let state = self.state_mut();
        (state.base, state.depth) = caller;
        state.slots.truncate(base);
        result
    }

    /// Evaluates a def on arguments that are at hand.
    fn apply_def(&mut self, def: u32, arguments: Vec<Datum<'r, V>>) -> Tried<Datum<'r, V>> {
        let (outer, depth) = (self.state_mut().enter(arguments), self.state().depth);
        let result = self.call_at(def, &[], self.state().base);
        self.state_mut().leave(outer);
        self.state_mut().depth = depth;
        result
    }

    /// Evaluates a def in a new frame that begins at `base`.
    fn call_at(&mut self, index: u32, arguments: &'r [Expr], base: usize) -> Tried<Datum<'r, V>> {
        for argument in arguments {
            let argument = self.eval(argument)?;
            self.state_mut().slots.push(argument);
        }
        let state = self.state_mut();
        let def = &state.defs[index as usize];
        if state.depth >= limits::DEF_DEPTH {
            return Err(Stop::Limit(Limit::Depth(def.span)));
        }
        state.slots.resize_with(base + def.slots.len(), || Datum::Unbound);
        (state.base, state.depth) = (base, state.depth + 1);
        self.calling(index, |it| it.eval(def.body.as_ref().or_abandon("a def has errors")?))
    }

    fn blueprint_for(&mut self, build: &'r Build) -> Tried<Blueprint<V>> {
        let op = match build.label.map(|label| self.state().slot(label)) {
            Some(Datum::Operation(op)) => *op,
            _ => build.ops[0],
        };
        let mut blueprint: Blueprint<V> = Blueprint::new(op, build.flags);
        for (wanted, sources) in &build.copied {
            blueprint.flags = blueprint.flags | self.common_flags(*wanted, sources)?;
        }
        if let Some(predicate) = &build.predicate {
            let word = self.eval(predicate)?.predicate()?.word();
            let own = op.family().and_then(|family| family.predicate(word));
            blueprint.predicate = Some(own.or_abandon("a predicate belongs to another operation")?);
        }
        if let Some(held) = &build.held {
            blueprint.held = Some(self.eval(held)?.ty()?);
        }
        if let Some(alignment) = &build.alignment {
            let bytes = self.eval(alignment)?;
            let bytes = self.count(bytes.number()?)?.filter(|bytes| bytes.is_power_of_two());
            blueprint.alignment = Some(bytes.or_abandon("an alignment is no power of two")?);
        }
        Ok(blueprint)
    }

    /// Those of `wanted` that all these instructions have.
    fn common_flags(&mut self, wanted: Flags, sources: &[Slot]) -> Tried<V::Flags> {
        let mut common = V::Flags::from(wanted);
        for &source in sources {
            let Some(source) = self.state().slot(source).as_value() else { return Ok(Flags::empty().into()) };
            common = common & self.flags(source)?;
        }
        if wanted == Flags::INBOUNDS {
            // It has the bit of `nusw` in it, which is no reason to copy that alone.
            let is_whole = common.has(wanted);
            common = common.only_if(is_whole);
        }
        Ok(common)
    }

    /// Whether two things are the same. A number that does not fit the other's type abandons the attempt.
    fn equal(&mut self, left: &Datum<'r, V>, right: &Datum<'r, V>) -> Tried<V::Truth> {
        Ok(match (left, right) {
            (Datum::Value(a), Datum::Value(b)) => self.same(*a, *b)?,
            (Datum::Value(value), other) | (other, Datum::Value(value)) => {
                let other = self.coerce(other, self.ty(*value), false.into())?;
                self.same(other, *value)?
            }
            (Datum::Number(a), Datum::Number(b)) => a.equals(b),
            (Datum::Truth(a), Datum::Truth(b)) => *a & *b | !*a & !*b,
            (Datum::Text(a), Datum::Text(b)) => (a == b).into(),
            (Datum::Type(a), Datum::Type(b)) => (a == b).into(),
            (Datum::Predicate(a), Datum::Predicate(b)) => (a == b || a.word() == b.word()).into(),
            (Datum::Operation(a), Datum::Operation(b)) => (a == b).into(),
            (Datum::Loop(a), Datum::Loop(b)) => self.same_loop(*a, *b),
            _ => return Err(Stop::Abandon(WRONG_KIND)),
        })
    }

    fn compare(&mut self, operator: Operator, left: &Datum<'r, V>, right: &Datum<'r, V>) -> Tried<V::Truth> {
        Ok(match operator {
            Operator::Equal => self.equal(left, right)?,
            Operator::NotEqual => {
                for value in [left, right].into_iter().filter_map(Datum::as_value) {
                    self.require_constant(value, "`!=` met a value that is not a constant")?;
                }
                !self.equal(left, right)?
            }
            Operator::Less => left.number()?.less(right.number()?),
            Operator::AtMost => !right.number()?.less(left.number()?),
            Operator::Greater => right.number()?.less(left.number()?),
            _ => !left.number()?.less(right.number()?),
        })
    }

    fn calculate(&mut self, operator: Operator, a: &V::Number, b: &V::Number, span: Span) -> Tried<V::Number> {
        let result = match operator {
            Operator::Add => a.plus(b),
            Operator::Subtract => a.minus(b),
            Operator::Multiply => a.times(b),
            Operator::ShiftLeft | Operator::ShiftRight => {
                self.require(!b.is_negative(), "a shift by a negative number")?;
                if operator == Operator::ShiftLeft { self.shift_left(a, b)? } else { a.shift_right(b) }
            }
            _ => {
                self.require(!b.is_zero(), "a division by zero")?;
                let [quotient, remainder] = a.divide(b);
                if operator == Operator::Divide { quotient } else { remainder }
            }
        };
        if result.is_too_large() { Err(Stop::Limit(Limit::Number(span))) } else { Ok(result) }
    }
}
