//! Plans an `each use`: an arm for every user of the root and of the pointers derived from it, or nothing.

use super::{Attempt, Datum, Plan};
use crate::analysis::Spot;
use crate::evaluate::{Expressions, OrAbandon, Tracing, Tried};
use crate::ir::{Node, Value};
use patc_dsl::diagnostic::Span;
use patc_dsl::ops::{Op, Traits};
use patc_dsl::rules::{EachUse, Slot};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

/// What an `each use` does.
pub struct EveryUse<'r> {
    /// Each variable, with the draft that is its first value.
    pub variables: Vec<(Slot, Value)>,
    /// Drafts numbered below this are the rule's own. Any arm may use one, so they are placed at the root.
    pub first_of_arms: Value,
    /// The pointers derived from the root.
    pub derived: Vec<Value>,
    /// A plan for each other user, with the drafts that stand for the variables there.
    pub users: Vec<(Plan<'r>, Vec<Value>)>,
}

impl Plan<'_> {
    /// This plan, then those of its uses.
    pub fn with_uses(&self) -> impl Iterator<Item = &Self> {
        std::iter::once(self).chain(self.each_use.iter().flat_map(|each| &each.users).map(|user| &user.0))
    }
}

impl<'r> Attempt<'r, '_, '_> {
    /// Plans every use of the root, or abandons.
    pub(super) fn plan_every_use(&mut self, each: &'r EachUse) -> Tried<Plan<'r>> {
        let (subject, mut variables) = (self.root, Vec::new());
        for (slot, ty) in &each.variables {
            let ty = self.eval(ty)?.ty()?;
            (self.ir.types.is_supported(ty) && self.ir.types.size(ty).is_some())
                .or_abandon("a variable cannot have that type")?;
            let poison = self.ir.function.special(Op::POISON, ty);
            variables.push((*slot, self.ir.function.draft(Node::new(Op::FREEZE, ty), &[poison])));
        }
        let (derived, users) = self.derived_and_users(subject);
        (!users.is_empty()).or_abandon("there is no use to rewrite")?;
        let pointers: FxHashSet<Value> = derived.iter().copied().chain([subject]).collect();
        let first_of_arms = Value::from_u32(self.ir.function.values().len() as u32);
        let state = &mut self.scratch.state;
        let outer = (state.steps, state.accounted);
        state.subject = Some(subject);
        let plans: Tried<Vec<_>> =
            users.into_iter().map(|user| self.plan_use(each, user, &variables, &pointers, first_of_arms)).collect();
        let state = &mut self.scratch.state;
        (self.root, state.subject, (state.steps, state.accounted)) = (subject, None, outer);
        self.ir.spot = self.ir.spot.and(Some(Spot::Before(subject)));
        let each_use = Some(Box::new(EveryUse { variables, first_of_arms, derived, users: plans? }));
        Ok(Plan { each_use, ..Plan::leaving(subject) })
    }

    /// The pointers that point only into `subject`, and the other instructions that use it or them.
    fn derived_and_users(&mut self, subject: Value) -> (Vec<Value>, Vec<Value>) {
        let (mut derived, mut users, mut seen) = (vec![subject], Vec::new(), FxHashSet::default());
        let mut next = 0;
        while let Some(&pointer) = derived.get(next) {
            let unseen = self.ir.function.users(pointer).filter(|&user| seen.insert(user));
            for user in unseen.collect::<SmallVec<[Value; 4]>>() {
                let is_derived = user != subject && self.ir.underlying_object(user) == Some(subject);
                if is_derived { &mut derived } else { &mut users }.push(user);
            }
            next += 1;
        }
        users.sort_unstable();
        (derived.split_off(1), users)
    }

    fn plan_use(
        &mut self,
        each: &'r EachUse,
        user: Value,
        variables: &[(Slot, Value)],
        pointers: &FxHashSet<Value>,
        first_of_arms: Value,
    ) -> Tried<(Plan<'r>, Vec<Value>)> {
        let mut stand_ins = Vec::new();
        for &(slot, first) in variables {
            let stand_in = self.ir.function.draft(Node::new(Op::OPAQUE, self.node(first).ty), &[]);
            self.scratch.state.bind(slot, Datum::Value(stand_in));
            stand_ins.push(stand_in);
        }
        // What is assumed of an array goes with it, as its debug info does.
        if !variables.is_empty() && self.node(user).op == Op::OPAQUE && self.ir.annotations.only_assumes(user) {
            return Ok((Plan { removes_root: true, ..Plan::leaving(user) }, stand_ins));
        }
        let mut accept = |attempt: &mut Self, plan: &Plan<'r>| {
            let mut operands = (0..).zip(attempt.ir.function.operands(user));
            let accounted = |index: u32| attempt.scratch.state.accounted.unbounded_shr(index) & 1 == 1;
            operands
                .all(|(index, operand)| !pointers.contains(operand) || accounted(index))
                .or_abandon("the pointer escapes")?;
            let (reached, function) = (attempt.placed_and_used(plan), &attempt.ir.function);
            let mut shared = reached.iter().filter(|&&it| it < first_of_arms && function.is_draft(it));
            let before_root = |&it: &Value| {
                function[it].effects.is_empty()
                    && !function.operands(it).iter().any(|operand| pointers.contains(operand))
            };
            shared.all(before_root).or_abandon("a `let` outside the arms cannot be built before the root")?;
            // Once the contents live in variables, the memory is out of date.
            let keeps_pointer = !plan.removes_root || reached.iter().any(|value| pointers.contains(value));
            (variables.is_empty() || !keeps_pointer || plan.error.is_some())
                .or_abandon("the result still uses the pointer")
        };
        // The arms have a trace of their own, which becomes the reason if none takes this use.
        let outer = self.scratch.trace.as_mut().map(std::mem::take);
        let arms = if self.node(user).op.is(Traits::INTERNAL) { &[] } else { each.arms.as_slice() };
        let taken = arms.iter().find_map(|arm| self.arm_at(arm, user, &mut accept).transpose()).transpose();
        let inner = std::mem::replace(&mut self.scratch.trace, outer);
        if matches!(taken, Ok(None)) && self.scratch.trace.is_some() {
            let nearest = inner.and_then(|inner| inner.best).filter(|miss| miss.progress > (0, 0));
            let words = format!("{UNTAKEN} `{}`", self.ir.printer().instruction(user));
            let own = (Span { end: each.span.start, ..each.span }, words);
            self.trace(|trace| trace.reasons.extend(nearest.into_iter().flat_map(|miss| miss.reasons).chain([own])));
        }
        Ok((taken?.or_abandon(UNTAKEN)?, stand_ins))
    }
}

const UNTAKEN: &str = "no arm takes the use";
