//! Keeps the way of matching that came nearest to firing, with the reasons that it did not.

use super::{Datum, Domain, Handle, Next, Stop, Tried};
use crate::ir::Type;
use patc_dsl::builtins::Builtin;
use patc_dsl::diagnostic::Span;
use patc_dsl::ops::Op;
use patc_dsl::rules::{Pattern, PatternKind};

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

/// Something that may be why a rule does not fire, for a domain to put into words.
pub enum Finding<'a, 'r, V: Handle> {
    Mismatch(&'a Pattern, &'a Datum<'r, V>),
    Comparison(&'a Datum<'r, V>, &'a Datum<'r, V>),
    /// An operation cannot have these operands.
    Clash(Op, &'a [Datum<'r, V>]),
    /// Something cannot have this type.
    Unfit(&'a Datum<'r, V>, Type),
    Answer(Builtin, &'a [Datum<'r, V>], &'a Tried<Datum<'r, V>>),
}

#[derive(Default)]
pub struct Trace {
    pub best: Option<Miss>,
    pub(super) progress: (usize, usize),
    /// What was found in the clause at hand, less what only helped it.
    pub(crate) reasons: Vec<(Span, String)>,
    /// Under an odd number of `!`.
    pub(super) negated: bool,
}

impl Trace {
    fn miss(&mut self, span: Span) {
        let reasons = self.reasons.split_off(self.reasons.len().saturating_sub(REASONS));
        self.reasons.clear();
        if self.best.as_ref().is_none_or(|best| best.progress < self.progress) {
            self.best = Some(Miss { progress: self.progress, span, reasons });
        }
    }

    /// `went_on` says that a later clause was begun, so that any miss is that one's.
    pub(super) fn end_clause(&mut self, span: Span, outcome: Tried<bool>, went_on: bool) {
        if let Err(Stop::Abandon(why)) = outcome
            && !self.reasons.last().is_some_and(|last| last.1.contains(why))
        {
            self.reasons.push((span, why.to_owned()));
        }
        if !went_on && !matches!(outcome, Ok(true)) {
            self.miss(span);
        }
        self.progress.0 -= 1;
    }
}

impl<'r, V: Handle, D: Domain<'r, V>> Tracing<'r, V> for D {}

pub trait Tracing<'r, V: Handle>: Domain<'r, V> {
    #[inline]
    fn trace(&mut self, update: impl FnOnce(&mut Trace)) {
        self.listener().map(update);
    }

    /// Adds a reason, if anyone is listening.
    #[inline]
    fn reason(&mut self, span: Span, finding: Finding<'_, 'r, V>) {
        if self.listener().is_some()
            && let Some(words) = self.describe(finding)
        {
            self.trace(|trace| trace.reasons.push((span, words)));
        }
    }

    /// Matches with a trace: counts a test that passes, and explains one that fails in the rule's own pattern.
    #[cold]
    fn traced(&mut self, pattern: &Pattern, subject: &Datum<'r, V>, matches: Next<'_, Self, V>) -> Tried<V::Truth> {
        use PatternKind::{Any, Bind, Both, Either, Typed};
        let Some(trace) = self.listener().filter(|trace| trace.progress.0 == 0) else { return matches(self) };
        let is_test = !matches!(pattern.kind, Any | Bind(_) | Both(_) | Either(_) | Typed(_));
        let before = trace.progress;
        trace.progress.1 += usize::from(is_test);
        let steps = self.state().steps;
        let matched = matches(self);
        self.trace(|trace| trace.progress = before);
        // If nothing came after it, it is what failed.
        if is_test && self.state().steps <= steps + 1 && matched.is_ok_and(|held| held == false.into()) {
            self.reason(pattern.span, Finding::Mismatch(pattern, subject));
            self.trace(|trace| trace.miss(pattern.span));
        }
        matched
    }
}
