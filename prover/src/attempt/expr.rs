//! Evaluates an expression.

use super::build::Open;
use super::plan::Step;
use super::{Attempt, Mode, Next, OrAbandon, Stop, Tried};
use crate::graph::{Flagged, Form, Instruction, Origin, Value};
use crate::number::Bounded;
use crate::term::{self, FALSE, TRUE, Term};
use patc_dsl::modifiers::{Flags, Predicate};
use patc_dsl::ops::Op;
use patc_dsl::rules::{Build, Expr, ExprKind, Literal, Part};
use patc_dsl::syntax::Operator;
use patc_dsl::{Number, limits};
use patc_engine::attempt::At;
use patc_engine::ir::Type;
use patc_engine::semantics::{Binary, Bits};
use std::rc::Rc;

/// What an expression gives.
#[derive(Clone)]
pub enum Thing<'r> {
    Unbound,
    Value(Value),
    Number(Bounded),
    Truth(Term),
    Text(&'r str),
    Type(Type),
    Predicate(Predicate),
    Operation(Op),
    Loop,
    Open(Rc<Open<'r>>),
    Steps(Vec<Step<'r>>),
}

macro_rules! accessors {
    ($($name:ident $variant:ident $ty:ty;)*) => {
        impl<'r> Thing<'r> {$(
            pub(super) fn $name(&self) -> Tried<$ty> {
                if let Thing::$variant(it) = self { Ok(it.to_owned()) } else { Err(Stop::Abandon) }
            }
        )*}
    };
}

accessors! {
    value Value Value;
    number Number Bounded;
    text Text &'r str;
    ty Type Type;
    predicate Predicate Predicate;
}

/// Whether a condition can bind names for what follows it.
fn binds(condition: &Expr) -> bool {
    match &condition.kind {
        ExprKind::And(pair) => pair.iter().any(binds),
        ExprKind::Is(_, pattern) => {
            let mut binds = false;
            Part::Pattern(pattern).walk(&mut |part| {
                binds |= matches!(part, Part::Pattern(it) if matches!(it.kind, patc_dsl::rules::PatternKind::Bind(_)));
            });
            binds
        }
        _ => false,
    }
}

impl<'r, 'a> Attempt<'r, 'a> {
    /// Whether a condition holds and then `next` does.
    pub(super) fn test(&mut self, condition: &'r Expr, next: Next<'_, 'r, 'a>) -> Tried<Term> {
        match &condition.kind {
            ExprKind::And(pair) => self.test(&pair[0], &mut |it| it.test(&pair[1], next)),
            ExprKind::Is(subject, pattern) => {
                let subject = self.eval(subject)?;
                self.matches(pattern, &subject, At::ELSEWHERE, next)
            }
            _ => {
                let holds = match self.eval(condition)? {
                    Thing::Truth(holds) => holds,
                    thing => {
                        let bit = self.universe.types.int(1);
                        let value = thing.value().or_else(|_| self.coerce(&thing, bit, FALSE))?;
                        (self.universe.types.int_width(self.graph.ty(value)) == Some(1)).or_abandon()?;
                        self.required_constant(value)?
                    }
                };
                self.given(holds, next)
            }
        }
    }

    fn holds(&mut self, condition: &'r Expr) -> Tried<Term> {
        self.in_mode(Mode::Ask, |it| it.test(condition, &mut |_| Ok(TRUE)))
    }

    fn branch(&mut self, condition: &'r Expr) -> Tried<bool> {
        if !binds(condition) {
            let holds = self.holds(condition)?;
            return self.decide(holds);
        }
        let taken = self.choose(2)? == 1;
        if taken {
            self.insist(Mode::AssumeFirst, |it| it.test(condition, &mut |_| Ok(TRUE)))?;
            self.review_denials()?;
        } else {
            self.deny(condition)?;
        }
        Ok(taken)
    }

    pub(super) fn eval(&mut self, expr: &'r Expr) -> Tried<Thing<'r>> {
        self.step()?;
        Ok(match &expr.kind {
            ExprKind::Slot(slot) => self.slot(*slot).clone(),
            ExprKind::Literal(literal) => self.literal(literal),
            ExprKind::List(lanes) => Thing::Open(Rc::new(Open::List(self.eval_all(lanes)?))),
            ExprKind::Build(build) => {
                let (blueprint, operands) = (self.blueprint(build)?, self.eval_all(&build.operands)?);
                self.build(blueprint, build.flags, operands)?
            }
            ExprKind::Builtin(builtin, arguments) => {
                let arguments = self.eval_all(arguments)?;
                self.builtin(*builtin, &arguments)?
            }
            ExprKind::Def(def, arguments) => self.call(*def, arguments)?,
            ExprKind::Not(inner) => Thing::Truth(!self.holds(inner)?),
            ExprKind::Or(pair) => {
                let first = self.holds(&pair[0])?;
                Thing::Truth(first | self.under(!first, &mut |it| it.holds(&pair[1]))?)
            }
            ExprKind::And(_) | ExprKind::Is(..) => Thing::Truth(self.holds(expr)?),
            ExprKind::Operator(operator, pair) => {
                let (left, right) = (self.eval(&pair[0])?, self.eval(&pair[1])?);
                self.in_mode(Mode::Ask, |it| it.operator(*operator, &left, &right))?
            }
            ExprKind::If(parts) => {
                let taken = self.branch(&parts[0])?;
                self.eval(&parts[if taken { 1 } else { 2 }])?
            }
            ExprKind::Typed(pair) => {
                let (thing, ty) = (self.eval(&pair[0])?, self.eval(&pair[1])?.ty()?);
                Thing::Value(self.annotate(&thing, ty)?)
            }
            ExprKind::With(changes) => {
                let root = self.root.or_abandon()?;
                let mut operands: Vec<Thing> = self.graph.operands(root).iter().copied().map(Thing::Value).collect();
                for (slot, value) in changes {
                    *operands.get_mut(self.positions[usize::from(*slot)]).or_abandon()? = self.eval(value)?;
                }
                Thing::Value(self.copy(root, &operands)?)
            }
            ExprKind::Erase => Thing::Steps(vec![Step::Erase]),
            ExprKind::Assign(slot, value) => {
                let (ty, value) = (self.graph.ty(self.slot(*slot).value()?), self.eval(value)?);
                Thing::Steps(vec![Step::Assign(self.coerce(&value, ty, FALSE)?)])
            }
            ExprKind::Then(pair) => {
                Thing::Steps([Step::all(self.eval(&pair[0])?), Step::all(self.eval(&pair[1])?)].concat())
            }
        })
    }

    fn eval_all(&mut self, exprs: &'r [Expr]) -> Tried<Vec<Thing<'r>>> {
        exprs.iter().map(|expr| self.eval(expr)).collect()
    }

    pub(super) fn literal(&mut self, literal: &'r Literal) -> Thing<'r> {
        match literal {
            Literal::Integer(number) => Thing::Number(Bounded::exactly(number.clone())),
            Literal::Float(digits) => Thing::Open(Rc::new(Open::Float(digits))),
            Literal::Bool(truth) => Thing::Truth(Term::truth(*truth)),
            Literal::Null => Thing::Open(Rc::new(Open::Special(Op::NULL))),
            Literal::Poison => Thing::Open(Rc::new(Open::Special(Op::POISON))),
            Literal::Text(text) => Thing::Text(text),
            Literal::Predicate(predicate) => Thing::Predicate(*predicate),
            Literal::Type(scalar) => Thing::Type(self.universe.types.scalar(*scalar)),
        }
    }

    fn call(&mut self, def: u32, arguments: &'r [Expr]) -> Tried<Thing<'r>> {
        let recurses = usize::from(self.setting.words.recursive.contains(&def));
        let (def, mut frame) = (&self.setting.defs[def as usize], self.eval_all(arguments)?);
        if self.depth >= limits::DEF_DEPTH / 2 {
            return Err(Stop::Unmodelled(format!("recursion as deep as that of `{}`", def.name)));
        }
        frame.resize(def.slots.len(), Thing::Unbound);
        let caller = std::mem::replace(&mut self.frame, frame);
        (self.depth, self.recursion) = (self.depth + 1, self.recursion + recurses);
        let result = def.body.as_ref().or_abandon().and_then(|body| self.eval(body));
        (self.depth, self.recursion) = (self.depth - 1, self.recursion - recurses);
        self.frame = caller;
        result
    }

    /// The instruction, less its operands.
    fn blueprint(&mut self, build: &'r Build) -> Tried<Instruction> {
        let op = match build.label.map(|label| self.slot(label)) {
            Some(Thing::Operation(op)) => *op,
            _ => build.ops[0],
        };
        let has = |slot, flag| {
            let source = self.slot(slot).value().ok().and_then(|source| self.graph.instruction(source));
            source.map_or(FALSE, |source| source.flags.has(flag))
        };
        let is_unseen = |&slot: &u16| self.slot(slot).value().is_ok_and(|source| self.is_input(source));
        if build.copied.iter().any(|copied| copied.1.iter().any(is_unseen)) {
            return Err(Stop::Unmodelled("flags copied from a value that the pattern does not spell out".to_owned()));
        }
        let flags = Flagged::new(build.copied.iter().fold(build.flags, |all, copied| all | copied.0), |flag| {
            let copies = build.copied.iter().filter(|copied| copied.0.contains(flag)).map(|(wanted, sources)| {
                let needed = if *wanted == Flags::INBOUNDS { *wanted } else { flag };
                term::all(sources.iter().map(|&slot| has(slot, needed)))
            });
            let copied = term::any(copies);
            Term::truth(build.flags.contains(flag)) | copied
        });
        let mut optional = |expr: &'r Option<Expr>| expr.as_ref().map(|expr| self.eval(expr)).transpose();
        let (predicate, held, alignment) =
            (optional(&build.predicate)?, optional(&build.held)?, optional(&build.alignment)?);
        let alignment = alignment.map(|bytes| self.settle(&bytes.number()?)).transpose()?;
        alignment.is_none_or(u32::is_power_of_two).or_abandon()?;
        let in_family = |thing: Thing| op.family().or_abandon()?.predicate(thing.predicate()?.word()).or_abandon();
        let (predicate, held) = (predicate.map(in_family).transpose()?, held.map(|ty| ty.ty()).transpose()?);
        (flags.has(Flags::ATOMIC) == FALSE).or_abandon()?;
        Ok(Instruction { op, flags, predicate, held, alignment, operands: Vec::new(), origin: Origin::Built })
    }

    /// One of the values of a number that a type or a count is made of.
    pub(super) fn settle(&mut self, number: &Bounded) -> Tried<u32> {
        if let Some(known) = number.known() {
            return u32::try_from(known).ok().or_abandon();
        }
        self.require(!number.is_negative())?;
        for value in 0..=limits::INT_BITS {
            let found = self.decide(number.equals(&Bounded::exactly(value)))?;
            self.require_possible()?;
            if found {
                return Ok(value);
            }
        }
        Err(Stop::Unmodelled(format!("a type or a count made of a constant above {}", limits::INT_BITS)))
    }

    /// Whether two things are the same; `None` if they cannot be compared.
    pub(super) fn equal(&mut self, left: &Thing<'r>, right: &Thing<'r>) -> Tried<Option<Term>> {
        Ok(Some(match (left, right) {
            (Thing::Value(a), Thing::Value(b)) => self.same(*a, *b)?,
            (Thing::Value(value), other) | (other, Thing::Value(value)) => {
                let other = self.coerce(other, self.graph.ty(*value), FALSE)?;
                self.same(other, *value)?
            }
            (Thing::Number(a), Thing::Number(b)) => a.equals(b),
            (Thing::Truth(a), Thing::Truth(b)) => a.equals(b),
            (Thing::Text(a), Thing::Text(b)) => Term::truth(a == b),
            (Thing::Type(a), Thing::Type(b)) => Term::truth(a == b),
            (Thing::Predicate(a), Thing::Predicate(b)) => Term::truth(a.word() == b.word()),
            (Thing::Operation(a), Thing::Operation(b)) => Term::truth(a == b),
            (Thing::Loop, Thing::Loop) => Term::fresh(1),
            _ => return Ok(None),
        }))
    }

    fn operator(&mut self, operator: Operator, left: &Thing<'r>, right: &Thing<'r>) -> Tried<Thing<'r>> {
        if matches!(operator, Operator::Equal | Operator::NotEqual) {
            for value in [left, right].into_iter().flat_map(Thing::value).filter(|_| operator == Operator::NotEqual) {
                if !matches!(self.graph.form(value), Form::Lanes(_)) {
                    self.required_constant(value)?;
                }
            }
            let equal = self.equal(left, right)?.or_abandon()?;
            return Ok(Thing::Truth(if operator == Operator::Equal { equal } else { !equal }));
        }
        let (a, b) = (left.number()?, right.number()?);
        Ok(Thing::Number(match operator {
            Operator::Less => return Ok(Thing::Truth(a.less(&b))),
            Operator::AtMost => return Ok(Thing::Truth(!b.less(&a))),
            Operator::Greater => return Ok(Thing::Truth(b.less(&a))),
            Operator::AtLeast => return Ok(Thing::Truth(!a.less(&b))),
            Operator::Add => a.arithmetic(Binary::Add, &b),
            Operator::Subtract => a.arithmetic(Binary::Sub, &b),
            Operator::Multiply => a.arithmetic(Binary::Mul, &b),
            Operator::ShiftLeft | Operator::ShiftRight => {
                self.require(!b.is_negative())?;
                let amount = b.within(0, b.high.clone().max(Number::ZERO));
                if operator == Operator::ShiftLeft { self.shift_left(&a, &amount)? } else { a.shift_right(&amount) }
            }
            _ => {
                self.require(!b.is_zero())?;
                let [quotient, remainder] = a.divide(&b);
                if operator == Operator::Divide { quotient } else { remainder }
            }
        }))
        .and_then(|result| match &result {
            Thing::Number(number) if number.bits().width() as usize > 2 * limits::NUMBER_BITS => {
                Err(Stop::Unmodelled("so large a number".to_owned()))
            }
            _ => Ok(result),
        })
    }

    /// The result is as wide as the amount can be large, and guards seldom let it be large.
    fn shift_left(&mut self, number: &Bounded, amount: &Bounded) -> Tried<Bounded> {
        let mut most = usize::try_from(&amount.high).unwrap_or(usize::MAX);
        let usual = limits::INT_BITS as usize;
        if most > usual && self.decide(!Bounded::exactly(usual).less(amount))? {
            most = usual;
        } else if most > usual {
            most = most.min(limits::NUMBER_BITS);
            self.require(number.is_zero() | !Bounded::exactly(most).less(amount))?;
            self.require_possible()?;
        }
        Ok(number.shift_left(&amount.within(0, most), most))
    }
}
