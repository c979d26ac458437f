//! Keeps the way of matching that came nearest to firing, with the reasons that it did not.

use super::thing::Thing;
use super::{Attempt, Stop, Tried};
use crate::analysis::Divergence;
use crate::ir::Value;
use patc_dsl::builtins::{Builtin, Sort};
use patc_dsl::diagnostic::Span;
use patc_dsl::rules::{Pattern, PatternKind, Target};

/// The most reasons that a miss keeps: the last ones, which decided it.
const REASONS: usize = 4;

/// Where an attempt stopped.
#[derive(Clone, Debug)]
pub struct Miss {
    /// How far it came: the clauses that it began, then the tests in the pattern that it passed.
    pub progress: (usize, usize),
    /// The sub-pattern, condition or result that failed.
    pub span: Span,
    pub reasons: Vec<(Span, String)>,
}

#[derive(Default)]
pub struct Trace {
    pub best: Option<Miss>,
    pub(super) progress: (usize, usize),
    /// What was found in the clause at hand, less what only helped it.
    pub(super) reasons: Vec<(Span, String)>,
    /// Under an odd number of `!`.
    pub(super) negated: bool,
}

fn plural(count: u32, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}

impl Trace {
    pub(super) fn miss(&mut self, span: Span) {
        let reasons = self.reasons.split_off(self.reasons.len().saturating_sub(REASONS));
        self.reasons.clear();
        if self.best.as_ref().is_none_or(|best| best.progress < self.progress) {
            self.best = Some(Miss { progress: self.progress, span, reasons });
        }
    }
}

impl<'r> Attempt<'r, '_, '_> {
    pub(super) fn trace(&mut self, update: impl FnOnce(&mut Trace)) {
        self.scratch.trace.as_mut().map(update);
    }

    /// Adds a reason, if anyone is listening.
    pub(super) fn reason(&mut self, span: Span, words: impl FnOnce(&mut Self) -> Option<String>) {
        if self.scratch.trace.is_some() {
            let words = words(self);
            self.trace(|trace| trace.reasons.extend(words.map(|words| (span, words))));
        }
    }

    /// Matches with a trace: counts a test that passes, and explains one that fails in the rule's own pattern.
    #[cold]
    pub(super) fn traced(
        &mut self,
        pattern: &Pattern,
        subject: &Thing<'r>,
        matches: &mut dyn FnMut(&mut Self) -> Tried<bool>,
    ) -> Tried<bool> {
        let Some(trace) = self.scratch.trace.as_mut().filter(|trace| trace.progress.0 == 0) else {
            return matches(self);
        };
        let (before, steps) = (trace.progress, self.steps);
        let is_test = !matches!(
            pattern.kind,
            PatternKind::Any
                | PatternKind::Bind(_)
                | PatternKind::Both(_)
                | PatternKind::Either(_)
                | PatternKind::Typed(_)
        );
        trace.progress.1 += usize::from(is_test);
        let matched = matches(self);
        self.trace(|trace| trace.progress = before);
        // If nothing came after it, it is what failed.
        if is_test && self.steps <= steps + 1 && matches!(matched, Ok(false)) {
            self.reason(pattern.span, |attempt| Some(attempt.mismatch(pattern, subject)));
            self.trace(|trace| trace.miss(pattern.span));
        }
        matched
    }

    pub(super) fn mismatch(&mut self, pattern: &Pattern, subject: &Thing<'r>) -> String {
        let found = self.words(subject);
        match (&pattern.kind, subject) {
            (PatternKind::Same(slot), _) => format!("this is {found}, not {}", self.words(&self.slot(*slot).clone())),
            (PatternKind::Constant, _) => format!("{found} is not a constant"),
            (PatternKind::Address(_), _) => format!("{found} does not point into just one object"),
            (_, Thing::Value(value)) if self.ir.function.block(*value).is_some() => {
                format!("this is `{}`", self.ir.printer().instruction(*value))
            }
            _ => format!("this is {found}"),
        }
    }

    pub(super) fn words(&self, thing: &Thing<'r>) -> String {
        match thing {
            Thing::Value(value) => self.quote(*value),
            Thing::Number(number) => number.to_string(),
            Thing::Truth(truth) => truth.to_string(),
            Thing::Text(text) => format!("\"{text}\""),
            Thing::Type(ty) => format!("`{}`", self.ir.types.describe(*ty)),
            Thing::Predicate(predicate) => format!("`{}`", predicate.word()),
            Thing::Operation(op) => format!("`{}`", op.name()),
            Thing::Loop(_) => "the loop".to_owned(),
            Thing::Open(_) | Thing::Steps(_) => "a new value".to_owned(),
        }
    }

    fn quote(&self, value: Value) -> String {
        format!("`{}`", self.ir.printer().operand(value))
    }

    /// What a guard found, in words.
    pub(super) fn finding(
        &mut self,
        builtin: Builtin,
        arguments: &[Thing<'r>],
        answer: &Tried<Thing<'r>>,
    ) -> Option<String> {
        let value = arguments.first().and_then(Thing::as_value);
        let subject = arguments.first().map(|first| self.words(first)).unwrap_or_default();
        let fact = value.and_then(|value| self.ir.fact(value)).filter(|fact| fact.exact().is_none());
        Some(match (builtin, answer, fact) {
            (_, Err(Stop::Abandon(why)), _) => format!("for {subject}: {why}").replace("for : ", ""),
            (Builtin::Uniform | Builtin::Divergent, ..) => self.uniformity(value?)?,
            (Builtin::OneUse, Ok(Thing::Truth(false)), _) if self.ir.function.use_count(value?) == 1 => {
                format!("{subject} is frozen once, and used in each round of a loop")
            }
            (Builtin::OneUse, ..) => {
                format!("{subject} has {}", plural(self.ir.function.use_count(value?), "use", "uses"))
            }
            (Builtin::MultipleOf, _, Some(fact)) => match fact.zero.trailing_ones() {
                0 => format!("no low bit of {subject} is known zero"),
                zeros => format!("only {} known zero in {subject}", plural(zeros, "low bit is", "low bits are")),
            },
            (Builtin::KnownZero, _, Some(fact)) => format!("the bits of {subject} known to be 0 are {:#x}", fact.zero),
            (Builtin::KnownOne, _, Some(fact)) => format!("the bits of {subject} known to be 1 are {:#x}", fact.one),
            (Builtin::NonNegative | Builtin::MinSigned | Builtin::MaxSigned | Builtin::SignBits, _, Some(fact)) => {
                format!("{subject} may be from {} to {}", fact.smin, fact.smax)
            }
            (Builtin::NonZero | Builtin::IsPowerOfTwo | Builtin::MinUnsigned | Builtin::MaxUnsigned, _, Some(fact)) => {
                format!("{subject} may be from {} to {}, as unsigned", fact.umin, fact.umax)
            }
            (Builtin::Assumed, Ok(Thing::Truth(false)), _) => format!("{subject} is not assumed"),
            (_, Ok(answer), _) if builtin.info().result == Sort::Condition => {
                let arguments: Vec<String> =
                    arguments.iter().map(|argument| self.words(argument).replace('`', "")).collect();
                format!("`{}({})` is {}", builtin.info().name, arguments.join(", "), self.words(answer))
            }
            _ => return None,
        })
    }

    fn uniformity(&mut self, value: Value) -> Option<String> {
        let (subject, block) = (self.quote(value), self.ir.function.block(self.root)?);
        let Some((source, divergence)) = self.ir.why_divergent(value, block) else {
            return Some(format!("{subject} is uniform"));
        };
        let does = match divergence {
            Divergence::Source if self.ir.target.family() != Some(Target::Amdgpu) => {
                "is not known to be uniform on any target but AMDGPU".to_owned()
            }
            Divergence::Source => "can differ from lane to lane".to_owned(),
            Divergence::Join(Some(condition)) => format!("merges the branch on {}", self.quote(condition)),
            Divergence::Join(None) => "merges a divergent branch".to_owned(),
            Divergence::Tangle => "is in a function whose control flow is irreducible or too tangled".to_owned(),
            Divergence::LoopExit => "is used outside a loop that lanes leave at different times".to_owned(),
        };
        let it = if source == value { "it".to_owned() } else { format!("it depends on {}, which", self.quote(source)) };
        Some(format!("{subject} is divergent: {it} {does}"))
    }
}
