//! The one evaluator of rules: patterns, clauses, defs and results, over any [`Domain`].
//!
//! The rewriter runs it on the arena, and the prover on symbols. So what a construct means is written here and nowhere
//! else, and a domain says only what a value is. Each part is a trait that every domain has.
//!
//! Each step of matching is handed what comes next, and tries its other choices when that fails. So a failed clause
//! goes back to the next order of operands.

mod build;
mod builtins;
mod datum;
mod domain;
mod expr;
mod infer;
mod over;
mod pattern;
mod result;
mod state;
mod trace;

pub use build::{Building, ILL_TYPED};
pub use datum::{Blueprint, Datum, Open, Step, WRONG_KIND};
pub use domain::{Domain, Exact, FlagSet, Handle, Logic, Order, View};
pub use expr::Expressions;
pub use over::Incoming;
pub use pattern::{At, Patterns};
pub use result::{Plan, Results};
pub use state::State;
pub use trace::{Finding, Miss, Trace, Tracing};

use patc_dsl::diagnostic::Span;

/// Why evaluation did not give an answer.
#[derive(Clone, Copy, Debug)]
pub enum Stop {
    /// This way of matching does not fire, for the reason given.
    Abandon(&'static str),
    /// The rule is past one of the language's limits.
    Limit(Limit),
    /// The domain cannot tell what would happen, and has noted why.
    Unmodelled,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    Steps,
    /// Of the def whose name is here.
    Depth(Span),
    /// At this expression.
    Number(Span),
}

pub type Tried<T> = Result<T, Stop>;

/// Why a `fail` abandons an attempt, if no condition takes it as false first.
pub const FAILED: &str = "a def or a `let` has no result";

/// What is left to do once a part has matched. It gives whether the whole matched.
pub type Next<'n, D, V> = &'n mut dyn FnMut(&mut D) -> Tried<<V as Handle>::Truth>;

/// Turns a missing answer into an abandoned attempt.
pub trait OrAbandon<T> {
    fn or_abandon(self, why: &'static str) -> Tried<T>;
}

impl<T> OrAbandon<T> for Option<T> {
    fn or_abandon(self, why: &'static str) -> Tried<T> {
        self.ok_or(Stop::Abandon(why))
    }
}

impl OrAbandon<()> for bool {
    fn or_abandon(self, why: &'static str) -> Tried<()> {
        self.then_some(()).or_abandon(why)
    }
}
