//! Which way a run goes where the answer is not known: it takes one, and leaves the others to later runs.

use super::{Attempt, Datum, NO_CASE};
use crate::graph::Value;
use crate::number::Bounded;
use crate::term::{FALSE, TRUE, Term};
use patc_dsl::limits;
use patc_dsl::rules::{Expr, ExprKind, Part, Pattern, PatternKind};
use patc_engine::evaluate::{Exact, Expressions, Next, OrAbandon, Order, Stop, Tried};

/// What is asked of a pattern or a condition.
#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    /// It is to hold, in any of its ways. The input is shaped to suit.
    Assume,
    /// As `Assume`, in the first way that holds.
    AssumeFirst,
    /// Whether it holds.
    Ask,
    /// Whether it holds by what is known of the input already.
    Peek,
}

/// A condition that was taken to be false before enough of the input was known to tell.
pub struct Denial<'r> {
    condition: &'r Expr,
    frame: Vec<Datum<'r>>,
    guard: Term,
    /// The inputs that it would have looked into.
    unseen: Vec<Value>,
}

/// Whether a condition can bind names for what follows it.
fn binds(condition: &Expr) -> bool {
    match &condition.kind {
        ExprKind::And(pair) => pair.iter().any(binds),
        ExprKind::Is(_, pattern) => {
            let mut binds = false;
            Part::Pattern(pattern).walk(&mut |part| {
                binds |= matches!(part, Part::Pattern(it) if matches!(it.kind, PatternKind::Bind(_)));
            });
            binds
        }
        _ => false,
    }
}

/// Whether it only gives names to a result, as a `let` does, and so holds in one way or none.
fn only_names(condition: &Expr) -> bool {
    let is_name = |pattern: &Pattern| matches!(pattern.kind, PatternKind::Any | PatternKind::Bind(_));
    match &condition.kind {
        ExprKind::Is(_, pattern) if let PatternKind::Tuple(parts) = &pattern.kind => parts.iter().all(is_name),
        ExprKind::Is(_, pattern) => is_name(pattern),
        _ => false,
    }
}

impl<'r> Attempt<'r, '_> {
    pub(super) fn choose(&mut self, options: usize) -> Tried<usize> {
        (options > 0).or_abandon(NO_CASE)?;
        Ok(if options == 1 { 0 } else { self.trail.choose(options) })
    }

    pub(super) fn pick<T: Clone>(&mut self, options: &[T]) -> Tried<T> {
        Ok(options[self.choose(options.len())?].clone())
    }

    /// The attempt is abandoned unless this holds.
    pub(super) fn assume(&mut self, condition: Term) -> Tried<()> {
        (condition != FALSE && self.assumptions.add(self.guard.implies(condition))).or_abandon(NO_CASE)
    }

    /// Goes on with one answer to a condition, and leaves the other to another run.
    pub(super) fn decide(&mut self, condition: Term) -> Tried<bool> {
        if let Some(answer) = self.assumptions.settles(condition) {
            return Ok(answer);
        }
        let answer = self.choose(2)? == 0;
        self.assume(if answer { condition } else { !condition })?;
        // Only a solver can tell where a recursion on a number ends.
        if self.recursion > 1 && condition.compares() {
            self.require_possible()?;
        }
        Ok(answer)
    }

    /// Ends the run if a solver shows that no input gets here.
    pub(super) fn require_possible(&mut self) -> Tried<()> {
        /// About as long as a query takes.
        const STEPS: u32 = 200;
        self.state.steps += STEPS;
        let search = self.search.filter(|_| !self.trail.choices.is_repeating() && self.guard == TRUE);
        search.is_none_or(|search| search.may_hold(self.assumptions.all())).or_abandon(NO_CASE)
    }

    /// One of the values of a number that a type or a count is made of.
    pub(super) fn settle(&mut self, number: &Bounded) -> Tried<Option<u32>> {
        if let Some(known) = number.known() {
            return Ok(known.try_into().ok());
        }
        self.assume(!number.is_negative())?;
        for value in 0..=limits::INT_BITS {
            let found = self.decide(number.equals(&Bounded::exactly(value)))?;
            self.require_possible()?;
            if found {
                return Ok(Some(value));
            }
        }
        self.lacks(format!("a type or a count made of a constant above {}", limits::INT_BITS))
    }

    pub(super) fn in_mode<T>(&mut self, mode: Mode, body: impl FnOnce(&mut Self) -> Tried<T>) -> Tried<T> {
        let outer = std::mem::replace(&mut self.mode, mode);
        let result = body(self);
        self.mode = outer;
        result
    }

    fn in_frame<T>(&mut self, frame: Vec<Datum<'r>>, body: impl FnOnce(&mut Self) -> Tried<T>) -> Tried<T> {
        let outer = self.state.enter(frame);
        let result = body(self);
        self.state.leave(outer);
        result
    }

    pub(super) fn is_assuming(&self) -> bool {
        matches!(self.mode, Mode::Assume | Mode::AssumeFirst)
    }

    /// Evaluates what the engine reaches only if `condition` holds.
    pub(super) fn under(&mut self, condition: Term, body: Next<'_, Self, Value>) -> Tried<Term> {
        let outer = self.guard;
        let inner = if self.assumptions.settles(condition) == Some(true) { outer } else { outer & condition };
        if inner == FALSE || self.assumptions.settles(condition) == Some(false) {
            return Ok(FALSE);
        }
        self.guard = inner;
        let result = body(self);
        self.guard = outer;
        match result {
            Err(Stop::Abandon(_)) => self.assume(!condition).map(|()| FALSE),
            result => result,
        }
    }

    pub(super) fn one_of_two(
        &mut self,
        order: Order<Term>,
        way: &mut dyn FnMut(&mut Self, usize) -> Tried<Term>,
    ) -> Tried<Term> {
        let reversed = order.is_reversed;
        if !self.is_assuming() {
            let first = self.under(!reversed, &mut |it| way(it, 0))?;
            return Ok(first | self.under(reversed | !first, &mut |it| way(it, 1))?);
        }
        let taken = if order.suits_first { 0 } else { self.choose(2)? };
        let held = way(self, taken)?;
        if self.mode == Mode::AssumeFirst && held != FALSE {
            let passed_over = if taken == 0 { reversed } else { !reversed };
            let other = self.in_frame(self.state.frame().to_vec(), |it| {
                it.in_mode(Mode::Peek, |it| it.under(passed_over, &mut |it| way(it, 1 - taken)))
            })?;
            self.assume(!(passed_over & other))?;
        }
        Ok(held)
    }

    pub(super) fn take_branch(&mut self, condition: &'r Expr) -> Tried<bool> {
        if !binds(condition) || only_names(condition) {
            let holds = self.holds(condition)?;
            return self.decide(holds);
        }
        let taken = self.choose(2)? == 1;
        if taken {
            let held = self.in_mode(Mode::AssumeFirst, |it| it.test(condition, &mut |_| Ok(TRUE)))?;
            self.assume(held)?;
            self.review_denials()?;
        } else {
            self.deny(condition)?;
        }
        Ok(taken)
    }

    /// Takes a condition to be false, without making up any more of the input for it to fail on.
    fn deny(&mut self, condition: &'r Expr) -> Tried<()> {
        let (frame, outer) = (self.state.frame().to_vec(), std::mem::take(&mut self.unseen));
        let held = self.in_mode(Mode::Peek, |it| it.test(condition, &mut |_| Ok(TRUE)));
        let unseen = std::mem::replace(&mut self.unseen, outer);
        if !unseen.is_empty() {
            self.denials.push(Denial { condition, frame, guard: self.guard, unseen });
        }
        self.assume(!held?)
    }

    /// Keeps each denied condition false of the input as it is known now.
    pub(super) fn review_denials(&mut self) -> Tried<()> {
        let is_stale = |it: &Self, denial: &Denial| denial.unseen.iter().any(|&value| !it.is_input(value));
        while let Some(index) = self.denials.iter().position(|denial| is_stale(self, denial)) {
            let Denial { condition, frame, guard, .. } = self.denials.swap_remove(index);
            let outer = std::mem::replace(&mut self.guard, TRUE);
            let denied = self.in_frame(frame, |it| it.under(guard, &mut |it| it.deny(condition).map(|()| TRUE)));
            self.guard = outer;
            denied?;
        }
        Ok(())
    }
}
