//! Evaluates an expression as far as symbols allow.

use super::case::{Case, Frame, Reading};
use super::matching::is_transparent;
use super::symbols::{Form, Instruction, Symbol};
use dashu_int::ops::BitTest;
use patc_dsl::Number;
use patc_dsl::builtins::Builtin;
use patc_dsl::modifiers::Flags;
use patc_dsl::ops::{Op, Traits};
use patc_dsl::rules::{Build, Expr, ExprKind, Pattern};
use patc_dsl::scalar::{self, Scalar};
use patc_dsl::syntax::Operator;
use patc_engine::semantics::{self, Bits, Concrete, Lane, Operation};

/// The width of every value in an example.
const EXAMPLE_WIDTH: u32 = 32;
/// How many calls deep defs are written out.
const DEF_DEPTH: usize = 4;

impl Case<'_> {
    pub fn evaluate(&mut self, expr: &Expr, frame: &mut Frame) -> Symbol {
        self.evaluate_at(expr, frame, 0)
    }

    fn evaluate_at(&mut self, expr: &Expr, frame: &mut Frame, depth: usize) -> Symbol {
        if !self.step() {
            return self.symbols.unknown();
        }
        if let ExprKind::If(parts) = &expr.kind {
            let condition = self.evaluate_at(&parts[0], frame, depth);
            if let Some(holds) = self.decide(condition) {
                return self.evaluate_at(&parts[if holds { 1 } else { 2 }], frame, depth);
            }
        }
        let parts: Vec<Symbol> = expr.children().map(|child| self.evaluate_at(child, frame, depth)).collect();
        match &expr.kind {
            ExprKind::Slot(slot) => frame[usize::from(*slot)].unwrap_or_else(|| self.symbols.unknown()),
            ExprKind::Literal(literal) => self.symbols.literal(literal),
            ExprKind::Build(build) => self.build(build, parts, frame),
            ExprKind::Builtin(builtin, _) => self.builtin(*builtin, parts),
            ExprKind::Def(index, _) => match &self.defs[*index as usize] {
                def if let Some(body) = def.body.as_ref().filter(|_| depth < DEF_DEPTH) => {
                    let mut frame: Frame = parts.into_iter().map(Some).collect();
                    frame.resize(def.slots.len(), None);
                    self.evaluate_at(body, &mut frame, depth + 1)
                }
                _ => self.symbols.opaque(("def", index), parts),
            },
            ExprKind::Not(_) => self.symbols.not(parts[0]),
            ExprKind::And(_) => self.symbols.intern(Form::All(parts[0], parts[1])),
            ExprKind::Or(_) => {
                let neither = Form::All(self.symbols.not(parts[0]), self.symbols.not(parts[1]));
                let neither = self.symbols.intern(neither);
                self.symbols.not(neither)
            }
            ExprKind::Operator(operator, _) => self.operator(*operator, parts[0], parts[1]),
            ExprKind::Is(_, pattern) => self.is(parts[0], pattern, frame),
            ExprKind::With(changes) => {
                let changed = changes.iter().filter_map(|(slot, _)| frame[usize::from(*slot)]);
                self.symbols.opaque("with", changed.chain(parts).collect())
            }
            ExprKind::If(_) | ExprKind::Typed(_) | ExprKind::List(_) | ExprKind::Erase => {
                self.symbols.opaque(std::mem::discriminant(&expr.kind), parts)
            }
            _ => self.symbols.unknown(),
        }
    }

    fn is(&mut self, subject: Symbol, pattern: &Pattern, frame: &mut Frame) -> Symbol {
        // Nothing more can be learnt of a predicate, nor of a value in an example.
        let is_whole = match self.symbols[subject] {
            Form::Predicate(_) => true,
            Form::Opaque(..) => false,
            _ => self.reading != Reading::General && is_transparent(pattern),
        };
        match self.matches(pattern, subject, frame.clone()).into_iter().next() {
            Some(matched) => {
                *frame = matched;
                self.symbols.intern(Form::Truth(true))
            }
            None if is_whole && !self.is_spent() => self.symbols.intern(Form::Truth(false)),
            None => self.opaque_test(subject, pattern, frame),
        }
    }

    /// `parts` are the modifiers that `build` has, then its operands.
    fn build(&mut self, build: &Build, parts: Vec<Symbol>, frame: &Frame) -> Symbol {
        let op = match build.label.map(|label| frame[usize::from(label)].map(|label| &self.symbols[label])) {
            None => build.ops[0],
            Some(Some(Form::Operation(op))) => *op,
            Some(_) => return self.symbols.unknown(),
        };
        let flags_of = |slot: &u16| {
            let source = frame[usize::from(*slot)].and_then(|source| self.symbols.instruction(source));
            source.map_or(Flags::empty(), |source| source.flags)
        };
        let copied = build.copied.iter().map(|(wanted, from)| from.iter().map(flags_of).fold(*wanted, |a, b| a & b));
        let flags = copied.fold(build.flags, |all, copied| all | copied & op.flags());
        let mut parts = parts.into_iter();
        let [predicate, held, _] =
            [&build.predicate, &build.held, &build.alignment].map(|it| it.as_ref().and_then(|_| parts.next()));
        let instruction = Instruction { op, flags, predicate, held, operands: parts.collect(), identity: None };
        match self.fold(&instruction) {
            Some(form) => self.symbols.intern(form),
            None => self.symbols.build(instruction),
        }
    }

    /// What an operation on numbers gives in an example. In general it depends on the width.
    fn fold(&self, instruction: &Instruction) -> Option<Form> {
        let &Instruction { op, flags, .. } = instruction;
        if self.reading == Reading::General || op.is(Traits::WIDENS | Traits::NARROWS) {
            return None;
        }
        let lane = |&operand: &Symbol| {
            let bits = scalar::fit(self.symbols.number(operand)?, EXAMPLE_WIDTH, false)?;
            Some(Lane { bits: Concrete::literal(EXAMPLE_WIDTH, bits), poison: Concrete::truth(false) })
        };
        let lanes: Vec<Lane<Concrete>> = instruction.operands.iter().map(lane).collect::<Option<_>>()?;
        let predicate = instruction.predicate.and_then(|predicate| self.symbols.predicate(predicate));
        let [from, to] = [EXAMPLE_WIDTH, if op == Op::ICMP { 1 } else { EXAMPLE_WIDTH }].map(Scalar::Int);
        let outcome = semantics::apply(Operation { op, flags, predicate, from, to }, &lanes)?;
        let (bits, is_defined) = (outcome.lane.bits, !outcome.undefined.or(&outcome.lane.poison).holds());
        is_defined.then(|| if op == Op::ICMP { Form::Truth(bits.holds()) } else { Form::Number(bits.signed().into()) })
    }

    fn builtin(&mut self, builtin: Builtin, arguments: Vec<Symbol>) -> Symbol {
        let is_example = self.reading != Reading::General;
        let known = match (builtin, arguments.first().map(|&first| &self.symbols[first])) {
            (Builtin::Divergent, _) => {
                let uniform = self.builtin(Builtin::Uniform, arguments);
                return self.symbols.not(uniform);
            }
            (Builtin::Swapped, _) => return self.symbols.swapped(arguments[0]),
            (Builtin::Inverse, Some(Form::Predicate(predicate))) => Some(Form::Predicate(predicate.inverse())),
            (Builtin::Uniform, _) if self.symbols.is_constant(arguments[0]) => Some(Form::Truth(true)),
            (Builtin::OneUse, Some(Form::Instruction(Instruction { identity: None, .. }))) => Some(Form::Truth(true)),
            (Builtin::Width, _) if is_example && self.is_exact => Some(Form::Number(EXAMPLE_WIDTH.into())),
            (Builtin::Signed, Some(Form::Number(number))) if is_example || *number <= Number::ZERO => {
                Some(Form::Number(number.clone()))
            }
            (_, Some(Form::Number(number))) if *number >= Number::ZERO => of_natural(builtin, number),
            _ => None,
        };
        match known {
            Some(form) => self.symbols.intern(form),
            None => self.symbols.opaque(builtin, arguments),
        }
    }

    fn operator(&mut self, operator: Operator, left: Symbol, right: Symbol) -> Symbol {
        let opposite = match operator {
            Operator::Less => return self.symbols.intern(Form::Below(left, right)),
            Operator::Greater => return self.symbols.intern(Form::Below(right, left)),
            Operator::Equal => return self.equal(left, right),
            Operator::AtLeast => Operator::Less,
            Operator::AtMost => Operator::Greater,
            Operator::NotEqual => Operator::Equal,
            _ => {
                let small = |symbol: Symbol| i128::try_from(self.symbols.number(symbol)?).ok();
                return match small(left).zip(small(right)).and_then(|(left, right)| compute(operator, left, right)) {
                    Some(number) => self.symbols.intern(Form::Number(number.into())),
                    None => self.symbols.opaque(operator, vec![left, right]),
                };
            }
        };
        let condition = self.operator(opposite, left, right);
        self.symbols.not(condition)
    }

    fn equal(&mut self, left: Symbol, right: Symbol) -> Symbol {
        let differ = match (&self.symbols[left], &self.symbols[right]) {
            // -1 and 255 are one `i8`.
            (Form::Number(a), Form::Number(b)) => self.reading != Reading::General || a.sign() == b.sign(),
            (Form::Predicate(a), Form::Predicate(b)) => a.word() != b.word(),
            _ => false,
        };
        if left == right || differ {
            return self.symbols.intern(Form::Truth(left == right));
        }
        self.symbols.opaque(Operator::Equal, vec![left.min(right), left.max(right)])
    }
}

/// What a builtin gives, at any width, for a number that is not negative.
fn of_natural(builtin: Builtin, number: &Number) -> Option<Form> {
    let log2 = number.bit_len().checked_sub(1);
    Some(match builtin {
        Builtin::Unsigned => Form::Number(number.clone()),
        Builtin::Log2 => Form::Number(log2?.into()),
        Builtin::NonZero => Form::Truth(log2.is_some()),
        Builtin::IsPowerOfTwo => Form::Truth(log2.is_some() && log2 == number.trailing_zeros()),
        _ => return None,
    })
}

fn compute(operator: Operator, left: i128, right: i128) -> Option<i128> {
    match operator {
        Operator::Add => left.checked_add(right),
        Operator::Subtract => left.checked_sub(right),
        Operator::Multiply => left.checked_mul(right),
        Operator::Divide => left.checked_div(right),
        Operator::Remainder => left.checked_rem(right),
        Operator::ShiftLeft => left.checked_mul(2_i128.checked_pow(right.try_into().ok()?)?),
        _ => left.checked_shr(right.try_into().ok()?),
    }
}
