//! Runs an arm's clauses, turns its result into a plan, and holds that to the rules on effects.

use super::{At, Building, Datum, Domain, Expressions, Handle, Next, OrAbandon, Patterns, Step, Stop, Tracing, Tried};
use crate::semantics::may_flush;
use patc_dsl::diagnostic::Span;
use patc_dsl::ops::Effects;
use patc_dsl::rules::{Arm, ArmResult, Clause, Expr, Slot};

/// What a rule does at one instruction. Every read in it sees memory and variables as they were before the root.
pub struct Plan<'r, V: Handle> {
    pub root: V,
    /// Where the arm that made it is written.
    pub arm: Span,
    /// New instructions that write, in order, other than the replacement.
    pub writes: Vec<V>,
    pub replacement: Option<V>,
    pub removes_root: bool,
    /// The result says `erase` or assigns a variable, so it may drop the root's effect.
    pub erases: bool,
    pub assignments: Vec<(Slot, V)>,
    pub hints: Vec<(V::Loop, &'r str)>,
    pub error: Option<&'r str>,
    pub each_use: Option<V::Uses<'r>>,
}

impl<V: Handle> Plan<'_, V> {
    /// One that does nothing.
    pub fn leaving(root: V) -> Self {
        let (arm, writes, replacement, removes_root, erases, assignments, hints, error, each_use) = Default::default();
        Plan { root, arm, writes, replacement, removes_root, erases, assignments, hints, error, each_use }
    }

    /// The values that the plan needs to be in the function.
    pub fn values(&self) -> impl Iterator<Item = V> {
        let assigned = self.assignments.iter().map(|assignment| assignment.1);
        assigned.chain(self.writes.iter().copied()).chain(self.replacement)
    }
}

impl<'r, V: Handle, D: Domain<'r, V>> Results<'r, V> for D {}

pub trait Results<'r, V: Handle>: Domain<'r, V> {
    /// The plan from the first way that `arm` matches at the root and `accept` has no objection.
    fn try_arm(
        &mut self,
        arm: &'r Arm,
        accept: &mut dyn FnMut(&mut Self, &Plan<'r, V>) -> Tried<()>,
    ) -> Tried<Option<Plan<'r, V>>> {
        let mut found = None;
        let mut finish = |it: &mut Self| {
            let plan = match &arm.result {
                ArmResult::Expr(result) => it.plan_of(result)?,
                ArmResult::EachUse(each) => it.each_use(each)?,
            };
            accept(it, &plan)?;
            found = Some(Plan { arm: arm.span, ..plan });
            Ok(true.into())
        };
        self.match_arm(arm, &mut finish)?;
        Ok(found)
    }

    /// Whether the pattern and the clauses hold at the root in some way for which `finish` then does.
    fn match_arm(&mut self, arm: &'r Arm, finish: Next<'_, Self, V>) -> Tried<V::Truth> {
        let root = Datum::Value(self.root());
        self.matches(&arm.pattern, &root, At::ROOT, &mut |it| it.clauses(arm, 0, finish))
    }

    /// Abandoning anything from here on only sends the matcher back to its latest choice.
    fn clauses(&mut self, arm: &'r Arm, index: usize, finish: Next<'_, Self, V>) -> Tried<V::Truth> {
        self.trace(|trace| trace.progress.0 += 1);
        let mut went_on = false;
        let mut rest = |it: &mut Self, finish: Next<'_, Self, V>| {
            went_on = true;
            it.trace(|trace| trace.reasons.clear());
            it.clauses(arm, index + 1, finish)
        };
        let (outcome, span) = match (arm.clauses.get(index), &arm.result) {
            (Some(Clause::If(condition)), _) => (self.test(condition, &mut |it| rest(it, finish)), condition.span),
            (Some(Clause::Let(slot, value)), _) => {
                let bound = self.eval(value).map(|datum| self.state_mut().bind(*slot, datum));
                (bound.and_then(|()| rest(self, finish)), value.span)
            }
            (None, ArmResult::Expr(result)) => (finish(self), result.span),
            (None, ArmResult::EachUse(each)) => (finish(self), Span { end: each.span.start, ..each.span }),
        };
        self.trace(|trace| trace.end_clause(span, outcome.map(|held| held == true.into()), went_on));
        if let Err(Stop::Abandon(_)) = outcome { Ok(false.into()) } else { outcome }
    }

    fn plan_of(&mut self, result: &'r Expr) -> Tried<Plan<'r, V>> {
        let datum = self.eval(result)?;
        let plan = self.plan(datum.clone());
        if let Err(Stop::Abandon(super::ILL_TYPED)) = plan {
            self.reason(result.span, super::Finding::Unfit(&datum, self.ty(self.root())));
        }
        plan
    }

    fn plan(&mut self, result: Datum<'r, V>) -> Tried<Plan<'r, V>> {
        let is_literal = matches!(result, Datum::Number(_)) || matches!(result.as_open(), Some(super::Open::Float(_)));
        let mut plan = self.plan_of_steps(result.into_steps())?;
        let reached = self.reached(&plan);
        self.review(&mut plan, &reached)?;
        if plan.removes_root {
            self.check_effects(&plan, &reached)?;
        }
        if !is_literal {
            self.check_flushing(&reached)?;
        }
        Ok(plan)
    }

    fn plan_of_steps(&mut self, steps: Vec<Step<'r, V>>) -> Tried<Plan<'r, V>> {
        let (mut plan, last) = (Plan::leaving(self.root()), steps.len() - 1);
        for (index, step) in steps.into_iter().enumerate() {
            match step {
                Step::Give(datum) if index == last => {
                    plan.replacement = Some(self.coerce(&datum, self.ty(plan.root), false.into())?);
                }
                Step::Give(datum) => {
                    let write = datum.as_value().filter(|&value| self.new_effects(value).contains(Effects::WRITES));
                    plan.writes.push(write.or_abandon("a value before `;` is no write")?);
                }
                Step::Erase => plan.erases = true,
                Step::Assign(slot, value) => plan.assignments.push((slot, value)),
                Step::Hint(this, name) => plan.hints.push((this, name)),
                Step::Error(message) => plan.error = Some(message),
            }
        }
        plan.erases |= !plan.assignments.is_empty();
        plan.removes_root = plan.erases || plan.values().next().is_some();
        Ok(plan)
    }

    fn new_effects(&self, value: V) -> Effects {
        self.effects(value).filter(|_| self.is_new(value)).unwrap_or(Effects::empty())
    }

    fn check_effects(&self, plan: &Plan<'r, V>, reached: &[V]) -> Tried<()> {
        (!reached.contains(&plan.root)).or_abandon("the result uses the instruction that it replaces")?;
        let Some(old) = self.effects(plan.root) else { return Ok(()) };
        let new: Effects = reached.iter().map(|&value| self.new_effects(value)).collect();
        (!new.intersects(Effects::MEMORY) || old.intersects(Effects::MEMORY))
            .or_abandon("the result accesses memory and the root does not")?;
        old.contains(new & Effects::WRITES).or_abandon("the result writes and the root does not")?;
        (plan.erases || new.contains(old & Effects::WRITES)).or_abandon("the root's effect would be lost")
    }

    /// Where subnormals are flushed, even `fmul(x, 1.0)` does something, so it may give way only to other arithmetic.
    fn check_flushing(&mut self, reached: &[V]) -> Tried<()> {
        let root = self.root();
        let Some(format) = self.types().format(self.ty(root)) else { return Ok(()) };
        let flushes = |value: V| self.blueprint(value).is_some_and(|instruction| may_flush(instruction.op));
        if !flushes(root) || reached.iter().any(|&value| self.is_new(value) && flushes(value)) {
            return Ok(());
        }
        let read = self.operands(root).first().and_then(|&operand| self.types().format(self.ty(operand)));
        let keeps = self.keeps_subnormals(format)? & self.keeps_subnormals(read.unwrap_or(format))?;
        self.require(keeps, "the root may flush a subnormal here, and the result would not")
    }
}
