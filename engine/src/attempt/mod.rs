//! One rule tried at one instruction: a backtracking matcher, and an evaluator for clauses and results.
//!
//! Each step of matching is handed what comes next, and tries its other choices when that fails. So a failed clause
//! goes back to the next order of operands. An attempt makes only drafts, and changes nothing.

mod build;
mod builtins;
mod expr;
mod fold;
mod pattern;
mod plan;
mod thing;
mod trace;

pub use pattern::At;
pub use plan::{EveryUse, Plan};
pub use trace::{Miss, Trace};

use crate::analysis::Analysed;
use crate::ir::{Node, Value};
use patc_dsl::diagnostic::Span;
use patc_dsl::limits;
use patc_dsl::rules::{Arm, Clause, Def, Outcome, Rule, Slot};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use thing::Thing;

/// Why evaluation did not give an answer.
#[derive(Clone, Copy, Debug)]
pub enum Stop {
    /// This way of matching does not fire, for the reason given.
    Abandon(&'static str),
    /// The rule is past one of the language's limits.
    Limit(Limit),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    Steps,
    /// Of the def whose name is here.
    Depth(Span),
    /// At this expression.
    Number(Span),
}

type Tried<T> = Result<T, Stop>;

/// Turns a missing answer into an abandoned attempt.
trait OrAbandon<T> {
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

/// What is left to do once a part has matched. It gives whether the whole matched.
type Next<'n, 'r, 'a, 'f> = &'n mut dyn FnMut(&mut Attempt<'r, 'a, 'f>) -> Tried<bool>;

/// Buffers that one attempt leaves for the next.
#[derive(Default)]
pub struct Scratch<'r> {
    /// The rule's slots, then those of each def being called.
    frames: Vec<Thing<'r>>,
    /// For a slot bound to a direct operand of the root, which operand.
    positions: Vec<u8>,
    /// The pure drafts made so far, so that an expression written twice is built once.
    drafts: FxHashMap<(Node, SmallVec<[Value; 3]>), Value>,
    /// The matched instructions, but for roots, that access memory or are convergent.
    inner_effects: Vec<Value>,
    /// Only when a miss is to be explained.
    pub trace: Option<Trace>,
}

impl Scratch<'_> {
    pub fn traced(trace: Trace) -> Self {
        Scratch { trace: Some(trace), ..Scratch::default() }
    }

    /// Drops the values of one function before the next.
    pub fn forget(&mut self) {
        self.frames.clear();
    }
}

pub struct Attempt<'r, 'a, 'f> {
    ir: &'a mut Analysed<'f>,
    defs: &'r [Def],
    scratch: &'a mut Scratch<'r>,
    root: Value,
    /// Where the innermost frame begins.
    base: usize,
    depth: usize,
    steps: u32,
    /// In an arm of `each use`: the value whose uses are being rewritten.
    subject: Option<Value>,
    /// A bit for each operand of the root that was matched as the subject or as an address.
    accounted: u64,
}

impl<'r, 'a, 'f> Attempt<'r, 'a, 'f> {
    /// What `rule` would do at `root`, if it fires there.
    pub fn run(
        ir: &'a mut Analysed<'f>,
        defs: &'r [Def],
        scratch: &'a mut Scratch<'r>,
        rule: &'r Rule,
        root: Value,
    ) -> Result<Option<Plan<'r>>, Limit> {
        if scratch.frames.len() < rule.slots.len() {
            scratch.frames.resize(rule.slots.len(), Thing::Truth(false));
            scratch.positions.resize(rule.slots.len(), 0);
        }
        let mut attempt = Attempt { ir, defs, scratch, root, base: 0, depth: 0, steps: 0, subject: None, accounted: 0 };
        match attempt.arm(&rule.arm, root, &mut |_, _| Ok(())) {
            Err(Stop::Limit(limit)) => Err(limit),
            outcome => Ok(outcome.ok().flatten()),
        }
    }

    /// The plan from the first way that `arm` matches at `root` and `accept` has no objection.
    fn arm(
        &mut self,
        arm: &'r Arm,
        root: Value,
        accept: &mut dyn FnMut(&mut Self, &Plan<'r>) -> Tried<()>,
    ) -> Tried<Option<Plan<'r>>> {
        (self.root, self.steps, self.accounted) = (root, 0, 0);
        self.scratch.inner_effects.clear();
        if !self.scratch.drafts.is_empty() {
            // Clearing takes time in proportion to the capacity.
            self.scratch.drafts.clear();
            self.scratch.drafts.shrink_to(32);
        }
        let mut found = None;
        let mut finish = |attempt: &mut Self| {
            let plan = match &arm.result {
                Outcome::Expr(result) => attempt.eval(result).and_then(|result| attempt.plan(result))?,
                Outcome::EachUse(each) => attempt.each_use(each)?,
            };
            accept(attempt, &plan)?;
            found = Some(Plan { arm: arm.span, ..plan });
            Ok(true)
        };
        let subject = Thing::Value(root);
        self.matches(&arm.pattern, &subject, At::ROOT, &mut |attempt| attempt.clauses(arm, 0, &mut finish))?;
        Ok(found)
    }

    /// Abandoning anything from here on only sends the matcher back to its latest choice.
    fn clauses(&mut self, arm: &'r Arm, index: usize, finish: Next<'_, 'r, 'a, 'f>) -> Tried<bool> {
        self.trace(|trace| trace.progress.0 += 1);
        let mut went_on = false;
        let mut rest = |attempt: &mut Self, finish: Next<'_, 'r, 'a, 'f>| {
            went_on = true;
            attempt.trace(|trace| trace.reasons.clear());
            attempt.clauses(arm, index + 1, finish)
        };
        let (outcome, span) = match (arm.clauses.get(index), &arm.result) {
            (Some(Clause::If(condition)), _) => {
                (self.test(condition, &mut |attempt| rest(attempt, finish)), condition.span)
            }
            (Some(Clause::Let(slot, value)), _) => {
                (self.eval(value).map(|thing| self.bind(*slot, thing)).and_then(|()| rest(self, finish)), value.span)
            }
            (None, Outcome::Expr(result)) => (finish(self), result.span),
            (None, Outcome::EachUse(each)) => (finish(self), Span { end: each.span.start, ..each.span }),
        };
        self.trace(|trace| {
            if let Err(Stop::Abandon(why)) = outcome
                && !trace.reasons.last().is_some_and(|last| last.1.contains(why))
            {
                trace.reasons.push((span, why.to_owned()));
            }
            if !went_on && !matches!(outcome, Ok(true)) {
                trace.miss(span);
            }
            trace.progress.0 -= 1;
        });
        if let Err(Stop::Abandon(_)) = outcome { Ok(false) } else { outcome }
    }

    fn step(&mut self) -> Tried<()> {
        self.steps += 1;
        if self.steps > limits::STEPS { Err(Stop::Limit(Limit::Steps)) } else { Ok(()) }
    }

    fn slot(&self, slot: Slot) -> &Thing<'r> {
        &self.scratch.frames[self.base + usize::from(slot)]
    }

    fn bind(&mut self, slot: Slot, thing: Thing<'r>) {
        self.scratch.frames[self.base + usize::from(slot)] = thing;
    }

    fn node(&self, value: Value) -> Node {
        self.ir.function[value]
    }
}
