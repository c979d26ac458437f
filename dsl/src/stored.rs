//! Checks typed rules that were read from a file, for all that the engine takes for granted in the front end's.
//!
//! Whether they say what their sources say is found only by compiling those again.

use crate::builtins::Builtin;
use crate::diagnostic::Span;
use crate::limits;
use crate::load::Sources;
use crate::ops::{Op, Traits};
use crate::rules::{
    Arm, ArmResult, Build, Clause, Expr, ExprKind, Gather, Items, Literal, Part, Pattern, PatternKind, Program, Slot,
};
use crate::scalar::Scalar;
use dashu_int::ops::BitTest;

impl Program {
    /// Whether each number in it names something that is there, and each call has what it takes.
    pub fn is_well_formed(&self, sources: &Sources) -> bool {
        let frame = |slots: &[Span], is_rule| Frame { program: self, sources, slots: slots.len(), is_rule };
        self.rules.iter().all(|rule| {
            let frame = frame(&rule.slots, true);
            let mut holds = frame.span(rule.span) && frame.arm(&rule.arm);
            rule.arm.walk(&mut |part| holds &= frame.part(part));
            holds
        }) && self.defs.iter().all(|def| {
            let frame = frame(&def.slots, false);
            let mut holds = frame.span(def.span) && def.parameters <= frame.slots;
            def.body.iter().for_each(|body| Part::Expr(body).walk(&mut |part| holds &= frame.part(part)));
            holds
        })
    }
}

/// One rule or def. Each method checks one thing, and not the parts within it.
struct Frame<'a> {
    program: &'a Program,
    sources: &'a Sources,
    slots: usize,
    is_rule: bool,
}

impl Frame<'_> {
    fn slot(&self, slot: &Slot) -> bool {
        usize::from(*slot) < self.slots
    }

    fn span(&self, span: Span) -> bool {
        self.sources.files.get(span.file as usize).is_some_and(|file| file.source.text.get(span.range()).is_some())
    }

    /// With the arms in it.
    fn arm(&self, arm: &Arm) -> bool {
        arm.clauses.iter().all(|clause| !matches!(clause, Clause::Let(slot, _) if !self.slot(slot)))
            && match &arm.result {
                ArmResult::Expr(_) => true,
                ArmResult::EachUse(each) => {
                    each.variables.iter().all(|variable| self.slot(&variable.0))
                        && each.arms.iter().all(|arm| matches!(arm.result, ArmResult::Expr(_)) && self.arm(arm))
                }
            }
    }

    fn part(&self, part: Part) -> bool {
        match part {
            Part::Pattern(Pattern { span, kind }) => self.span(*span) && self.pattern(kind),
            Part::Expr(Expr { span, kind }) => self.span(*span) && self.expr(kind),
        }
    }

    fn pattern(&self, kind: &PatternKind) -> bool {
        match kind {
            PatternKind::Bind(slot) | PatternKind::Same(slot) => self.slot(slot),
            PatternKind::Literal(literal) => is_literal(literal),
            PatternKind::Constructor(builtin, parts) => takes(*builtin, parts.len()),
            PatternKind::Operation(operation) => match operation.ops[..] {
                [Op::PHI] => operation.operands.is_empty(),
                _ => !operation.ops.iter().any(|op| op.is(Traits::INTERNAL)),
            },
            _ => true,
        }
    }

    fn expr(&self, kind: &ExprKind) -> bool {
        match kind {
            ExprKind::Slot(slot) | ExprKind::Assign(slot, _) => self.slot(slot),
            ExprKind::Literal(literal) => is_literal(literal),
            ExprKind::Builtin(builtin, arguments) => takes(*builtin, arguments.len()),
            ExprKind::Def(def, arguments) => {
                self.program.defs.get(*def as usize).is_some_and(|def| def.parameters == arguments.len())
            }
            ExprKind::With(changes) => self.is_rule && changes.iter().all(|change| self.slot(&change.0)),
            ExprKind::Over(over) => {
                self.slot(&over.item)
                    && match (&over.items, &over.gather) {
                        (Items::Numbers(_), Gather::Phi) | (Items::Incoming { .. }, Gather::Fold(..)) => false,
                        (Items::Numbers(_), _) => true,
                        (Items::Incoming { phi, outer }, _) => outer.iter().chain([phi]).all(|slot| self.slot(slot)),
                    }
            }
            ExprKind::Build(build) => self.build(build),
            _ => true,
        }
    }

    fn build(&self, build: &Build) -> bool {
        let fits = |op: &Op| {
            !op.is(Traits::INTERNAL | Traits::MATCH_ONLY) && op.family().is_some() == build.predicate.is_some()
        };
        let mut slots = build.label.iter().chain(build.copied.iter().flat_map(|copied| &copied.1));
        !build.ops.is_empty() && build.ops.iter().all(fits) && slots.all(|slot| self.slot(slot))
    }
}

fn takes(builtin: Builtin, count: usize) -> bool {
    builtin.info().parameters.len() == count
}

fn is_literal(literal: &Literal) -> bool {
    match *literal {
        Literal::Integer(ref number) => number.bit_len() <= limits::NUMBER_BITS,
        Literal::Predicate(predicate) => !predicate.word().is_empty(),
        Literal::Type(Scalar::Int(width)) => (1..=limits::INT_BITS).contains(&width),
        Literal::Type(Scalar::Pointer(space)) => space < 1 << 24,
        _ => true,
    }
}
