//! Turns a result into a plan, and holds it to the rules on effects. A plan that exists can be committed.

use super::thing::{Step, Thing};
use super::{Attempt, OrAbandon, Tried};
use crate::analysis::Loop;
use crate::ir::{Node, Value};
use patc_dsl::diagnostic::Span;
use patc_dsl::ops::{Effects, Op, Traits};
use patc_dsl::rules::{EachUse, Slot};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

/// What a rule does at one instruction. Every read in it sees memory and variables as they were before the root.
pub struct Plan<'r> {
    pub root: Value,
    /// Where the arm that made it is written.
    pub arm: Span,
    /// New instructions that write, in order, other than the replacement.
    pub writes: Vec<Value>,
    pub replacement: Option<Value>,
    pub removes_root: bool,
    pub assignments: Vec<(Slot, Value)>,
    pub hints: Vec<(Loop, &'r str)>,
    pub error: Option<&'r str>,
    pub each_use: Option<Box<EveryUse<'r>>>,
}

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
    fn leaving(root: Value) -> Self {
        let (arm, writes, assignments, hints) = Default::default();
        Plan {
            root,
            arm,
            writes,
            replacement: None,
            removes_root: false,
            assignments,
            hints,
            error: None,
            each_use: None,
        }
    }

    /// This plan, then those of its uses.
    pub fn with_uses(&self) -> impl Iterator<Item = &Self> {
        std::iter::once(self).chain(self.each_use.iter().flat_map(|each| &each.users).map(|user| &user.0))
    }

    /// The values that the plan needs to be in the function.
    pub fn values(&self) -> impl Iterator<Item = Value> {
        self.assignments
            .iter()
            .map(|assignment| assignment.1)
            .chain(self.writes.iter().copied())
            .chain(self.replacement)
    }
}

impl<'r> Attempt<'r, '_, '_> {
    pub(super) fn plan(&mut self, result: Thing<'r>) -> Tried<Plan<'r>> {
        let (root, mut plan) = (self.node(self.root), Plan::leaving(self.root));
        let (steps, mut explicit) = (result.into_steps(), false);
        let last = steps.len() - 1;
        for (index, step) in steps.into_iter().enumerate() {
            match step {
                Step::Give(thing) if index == last => plan.replacement = Some(self.coerce(&thing, root.ty, false)?),
                Step::Give(thing) => {
                    let write = thing.as_value().filter(|&value| self.is_new_write(value));
                    plan.writes.push(write.or_abandon("a value before `;` is no write")?);
                }
                Step::Erase => explicit = true,
                Step::Assign(slot, value) => plan.assignments.push((slot, value)),
                Step::Hint(this, name) if self.ir.has_hint(this, name) => {}
                Step::Hint(this, name) => plan.hints.push((this, name)),
                Step::Error(message) => plan.error = Some(message),
            }
        }
        explicit |= !plan.assignments.is_empty();
        plan.removes_root = explicit || plan.replacement.is_some() || !plan.writes.is_empty();
        let only_restates = plan.replacement.is_some_and(|new| last == 0 && self.is_same(new, self.root));
        (!only_restates && (plan.removes_root || !plan.hints.is_empty() || plan.error.is_some()))
            .or_abandon("the result is what is there already")?;
        if plan.removes_root {
            let is_used = self.ir.function.use_count(self.root) > 0;
            (plan.replacement.is_some() || !is_used).or_abandon("the root's value is still used")?;
            let effects = self.check_drafts(&plan)?;
            (explicit || effects.contains(root.effects & Effects::WRITES))
                .or_abandon("the root's effect would be lost")?;
        }
        Ok(plan)
    }

    fn is_new_write(&self, value: Value) -> bool {
        self.ir.function.is_draft(value) && self.node(value).effects.contains(Effects::WRITES)
    }

    /// The drafts that a plan would place at its root, and the other values that those use.
    fn reached(&self, plan: &Plan<'r>) -> SmallVec<[Value; 8]> {
        let function = &self.ir.function;
        let (mut reached, mut seen): (SmallVec<[Value; 8]>, _) = (plan.values().collect(), FxHashSet::default());
        let mut next = 0;
        while let Some(&value) = reached.get(next) {
            let at_root = function.is_draft(value) && self.ir.home(value).is_none_or(|home| function.is_draft(home));
            if at_root
                && (!function.operands(value).iter().any(|&operand| function.is_draft(operand)) || seen.insert(value))
            {
                reached.extend_from_slice(function.operands(value));
            }
            next += 1;
        }
        reached
    }

    /// The effects of all that a plan builds, if it may have them.
    fn check_drafts(&self, plan: &Plan<'r>) -> Tried<Effects> {
        let (root, mut all, function) = (self.node(self.root), Effects::empty(), &self.ir.function);
        let is_copy = |value: Value| function.is_draft(value) && function.provenance(value).template.is_some();
        // A copy keeps attributes and metadata such as `range`, which hold only of the root's own value.
        const COPY_IS_USED: &str = "the value of `with` is used, and does not replace the root";
        (!plan.assignments.iter().any(|assignment| is_copy(assignment.1))).or_abandon(COPY_IS_USED)?;
        for value in self.reached(plan) {
            (value != self.root).or_abandon("the result uses the instruction that it replaces")?;
            if !function.is_draft(value) {
                continue;
            }
            (!function.operands(value).iter().any(|&operand| is_copy(operand))).or_abandon(COPY_IS_USED)?;
            let node = self.node(value);
            all |= node.effects;
            if node.effects.is_empty() || is_copy(value) {
                continue;
            }
            let repeats =
                |&inner: &Value| function[inner].op == node.op && function.operands(inner) == function.operands(value);
            let inner = &self.scratch.inner_effects;
            // A matched read may have been of memory that has changed since.
            let reads_anew = node.effects.contains(Effects::READS) && !root.effects.contains(Effects::READS);
            let rereads = reads_anew && inner.iter().any(|&inner| function[inner].effects.intersects(Effects::MEMORY));
            (!inner.iter().any(repeats) && !rereads)
                .or_abandon("the result repeats an inner access or convergent operation")?;
            (!node.effects.contains(Effects::CONVERGENT) || !function.has_convergence_tokens)
                .or_abandon("a new convergent operation would need a convergence token")?;
        }
        (!all.intersects(Effects::MEMORY) || root.effects.intersects(Effects::MEMORY))
            .or_abandon("the result accesses memory and the root does not")?;
        root.effects.contains(all & Effects::WRITES).or_abandon("the result writes and the root does not")?;
        Ok(all)
    }

    /// Plans every use of the root, or abandons.
    pub(super) fn each_use(&mut self, each: &'r EachUse) -> Tried<Plan<'r>> {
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
        let outer = (self.steps, self.accounted);
        self.subject = Some(subject);
        let plans: Tried<Vec<_>> =
            users.into_iter().map(|user| self.plan_use(each, user, &variables, &pointers, first_of_arms)).collect();
        (self.root, self.subject, (self.steps, self.accounted)) = (subject, None, outer);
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
            self.bind(slot, Thing::Value(stand_in));
            stand_ins.push(stand_in);
        }
        let mut accept = |attempt: &mut Self, plan: &Plan<'r>| {
            let mut operands = (0..).zip(attempt.ir.function.operands(user));
            let accounted = |index: u32| attempt.accounted.unbounded_shr(index) & 1 == 1;
            operands
                .all(|(index, operand)| !pointers.contains(operand) || accounted(index))
                .or_abandon("the pointer escapes")?;
            let (reached, function) = (attempt.reached(plan), &attempt.ir.function);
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
        let taken = arms.iter().find_map(|arm| self.arm(arm, user, &mut accept).transpose()).transpose();
        let inner = std::mem::replace(&mut self.scratch.trace, outer);
        if let Ok(None) = taken {
            let nearest = inner.and_then(|inner| inner.best).filter(|miss| miss.progress > (0, 0));
            self.trace(|trace| trace.reasons.extend(nearest.into_iter().flat_map(|miss| miss.reasons)));
            let words = |attempt: &mut Self| Some(format!("{UNTAKEN} `{}`", attempt.ir.printer().instruction(user)));
            self.reason(Span { end: each.span.start, ..each.span }, words);
        }
        Ok((taken?.or_abandon(UNTAKEN)?, stand_ins))
    }
}

const UNTAKEN: &str = "no arm takes the use";
