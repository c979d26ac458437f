//! Tries a rule on a case.

use super::case::{Case, Frame, Reading};
use super::symbols::{Form, Instruction, Symbol};
use patc_dsl::builtins::Builtin;
use patc_dsl::rules::{Clause, OperationPattern, Outcome, Part, Pattern, PatternKind, Rule};

pub enum Trial {
    /// The pattern matches and the clauses hold, with this result. Building it may yet abandon the attempt.
    Gives(Symbol),
    /// It does not fire on an example. In the general reading, it is only not sure to.
    Misses,
    Open,
}

/// Whether a pattern has only forms that [`Case::matches`] looks into.
pub fn is_transparent(pattern: &Pattern) -> bool {
    let mut transparent = true;
    Part::Pattern(pattern).walk(&mut |part| {
        transparent &= matches!(part, Part::Pattern(pattern) if match &pattern.kind {
            PatternKind::Typed(ty) => matches!(ty.kind, PatternKind::Bind(_)),
            PatternKind::Any | PatternKind::Bind(_) | PatternKind::Same(_) | PatternKind::Constant => true,
            PatternKind::Literal(_) | PatternKind::Both(_) | PatternKind::Either(_) | PatternKind::Operation(_) => true,
            _ => false,
        });
    });
    transparent
}

impl Case<'_> {
    pub fn try_rule(&mut self, rule: &Rule, root: Symbol) -> Trial {
        self.refuel();
        let mut is_open = false;
        for mut frame in self.matches(&rule.arm.pattern, root, vec![None; rule.slots.len()]) {
            match (self.clauses_hold(&rule.arm.clauses, &mut frame), &rule.arm.result) {
                (Some(true), Outcome::Expr(result)) => return Trial::Gives(self.evaluate(result, &mut frame)),
                (Some(false), _) => {}
                _ => is_open = true,
            }
        }
        if is_open || self.is_spent() { Trial::Open } else { Trial::Misses }
    }

    fn clauses_hold(&mut self, clauses: &[Clause], frame: &mut Frame) -> Option<bool> {
        let mut all = Some(true);
        for clause in clauses {
            match clause {
                Clause::Let(slot, value) => frame[usize::from(*slot)] = Some(self.evaluate(value, frame)),
                Clause::If(condition) => {
                    let condition = self.evaluate(condition, frame);
                    match self.decide(condition).or_else(|| self.grant(condition).then_some(true)) {
                        Some(false) => return Some(false),
                        holds => all = all.and(holds),
                    }
                }
            }
        }
        all
    }

    /// An example may be made to satisfy a guard that nothing else constrains, such as `uniform` of an argument.
    fn grant(&mut self, condition: Symbol) -> bool {
        const FREE: [Builtin; 4] = [Builtin::Uniform, Builtin::OneUse, Builtin::Assumed, Builtin::Feature];
        if self.reading == Reading::General || !self.step() {
            return false;
        }
        let atom = match self.symbols[condition] {
            Form::All(left, right) => {
                return [left, right].into_iter().all(|part| self.decide(part).unwrap_or_else(|| self.grant(part)));
            }
            Form::Not(atom) => atom,
            _ => condition,
        };
        let is_free = matches!(&self.symbols[atom], Form::Opaque(name, arguments)
            if FREE.iter().any(|free| format!("{free:?}") == *name)
                && arguments.iter().all(|&it| matches!(self.symbols[it], Form::Unknown(_) | Form::Opaque(..))));
        self.facts.extend(is_free.then_some(condition));
        is_free
    }

    /// The frame for each way that `pattern` is sure to match `subject`.
    pub fn matches(&mut self, pattern: &Pattern, subject: Symbol, mut frame: Frame) -> Vec<Frame> {
        let holds = match &pattern.kind {
            _ if !self.step() => false,
            PatternKind::Any => true,
            PatternKind::Bind(slot) => {
                frame[usize::from(*slot)] = Some(subject);
                true
            }
            PatternKind::Same(slot) => frame[usize::from(*slot)] == Some(subject),
            PatternKind::Constant => self.symbols.is_constant(subject),
            PatternKind::Literal(literal) => self.symbols.literal(literal) == subject,
            PatternKind::Both(pair) => return self.all_match(pair.iter().zip([subject; 2]), frame),
            PatternKind::Either(pair) => {
                return pair.iter().flat_map(|side| self.matches(side, subject, frame.clone())).collect();
            }
            PatternKind::Operation(operation) => {
                let Some(instruction) = self.symbols.instruction(subject).cloned() else { return Vec::new() };
                let orders = [self.symbols.commuted(&instruction), Some(instruction)].into_iter().rev().flatten();
                return orders.flat_map(|order| self.operation(operation, &order, frame.clone())).collect();
            }
            PatternKind::Typed(ty) if matches!(ty.kind, PatternKind::Bind(_)) => {
                let of_subject = self.symbols.opaque(Builtin::TypeOf, vec![subject]);
                return self.matches(ty, of_subject, frame);
            }
            _ => {
                let test = self.opaque_test(subject, pattern, &mut frame);
                self.facts.contains(&test)
            }
        };
        if holds { vec![frame] } else { Vec::new() }
    }

    fn all_match<'a>(&mut self, pairs: impl Iterator<Item = (&'a Pattern, Symbol)>, frame: Frame) -> Vec<Frame> {
        pairs.fold(vec![frame], |frames, (pattern, subject)| {
            frames.into_iter().flat_map(|frame| self.matches(pattern, subject, frame)).collect()
        })
    }

    fn operation(&mut self, pattern: &OperationPattern, instruction: &Instruction, frame: Frame) -> Vec<Frame> {
        let op = self.symbols.intern(Form::Operation(instruction.op));
        let modifiers = [
            (&pattern.label, Some(op)),
            (&pattern.predicate, instruction.predicate),
            (&pattern.held, instruction.held),
        ];
        if !pattern.suits(instruction.op, instruction.flags, instruction.operands.len())
            || !instruction.flags.contains(pattern.flags)
            || modifiers.iter().any(|(pattern, subject)| pattern.is_some() && subject.is_none())
        {
            return Vec::new();
        }
        let modifiers = modifiers.into_iter().filter_map(|(pattern, subject)| pattern.as_ref().zip(subject));
        self.all_match(modifiers.chain(pattern.operands.iter().zip(instruction.operands.iter().copied())), frame)
    }

    /// The condition that `pattern` matches `subject`. Two such are one symbol if their patterns differ only in names.
    pub fn opaque_test(&mut self, subject: Symbol, pattern: &Pattern, frame: &mut Frame) -> Symbol {
        let (mut spelling, mut arguments, mut bound) = (String::new(), vec![subject], Vec::new());
        Part::Pattern(pattern).walk(&mut |part| {
            let Part::Pattern(Pattern { kind, .. }) = part else { return };
            spelling += &match kind {
                PatternKind::Bind(slot) | PatternKind::Same(slot) if bound.contains(slot) => {
                    format!("name {:?};", bound.iter().position(|other| other == slot))
                }
                PatternKind::Bind(slot) => {
                    bound.push(*slot);
                    "new name;".to_owned()
                }
                PatternKind::Same(slot) => {
                    arguments.push(frame[usize::from(*slot)].unwrap_or_else(|| self.symbols.unknown()));
                    "argument;".to_owned()
                }
                PatternKind::Operation(it) => {
                    let modifiers = [&it.label, &it.predicate, &it.held].map(Option::is_some);
                    format!("{:?};", (&it.ops, it.flags, modifiers, it.operands.len(), it.rest))
                }
                PatternKind::List(lanes) => format!("{} lanes;", lanes.len()),
                PatternKind::Constructor(builtin, _) => format!("{builtin:?};"),
                PatternKind::Literal(_) | PatternKind::LanesOf(_) => format!("{kind:?};"),
                _ => format!("{:?};", std::mem::discriminant(kind)),
            };
        });
        let test = self.symbols.intern(Form::Opaque(spelling, arguments));
        for (index, slot) in bound.into_iter().enumerate() {
            frame[usize::from(slot)] = Some(self.symbols.opaque(index, vec![test]));
        }
        test
    }
}
