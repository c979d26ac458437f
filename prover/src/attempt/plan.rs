//! Turns a result into a plan, and abandons those that the engine's rules on effects forbid.

use super::{Attempt, OrAbandon, Stop, Thing, Tried};
use crate::graph::{Form, Instruction, Value};
use crate::term::FALSE;
use patc_dsl::ops::{Effects, Op};
use patc_dsl::rules::{EachUse, Outcome};

/// One part of a result.
#[derive(Clone)]
pub enum Step<'r> {
    /// A write; or, last, the root's replacement.
    Give(Thing<'r>),
    Erase,
    Assign(Value),
    /// A hint or an error.
    Note,
}

impl<'r> Step<'r> {
    pub fn all(result: Thing<'r>) -> Vec<Step<'r>> {
        if let Thing::Steps(steps) = result { steps } else { vec![Step::Give(result)] }
    }
}

/// What a rule does at one instruction.
pub struct Plan {
    pub root: Value,
    pub removes_root: bool,
    /// New instructions that write, in order, other than the replacement.
    pub writes: Vec<Value>,
    pub replacement: Option<Value>,
    /// In an arm of `each use`: the alloca, and the variable that stands for its contents.
    pub promoted: Option<[Value; 2]>,
    /// The variable's new value.
    pub assigned: Option<Value>,
}

impl Plan {
    /// The values that the result needs.
    pub fn values(&self) -> impl Iterator<Item = Value> {
        self.writes.iter().copied().chain(self.assigned).chain(self.replacement)
    }
}

impl<'r> Attempt<'r, '_> {
    pub(super) fn plan(&mut self, root: Value, result: &'r Outcome) -> Tried<Plan> {
        let steps = match result {
            Outcome::Expr(result) => Step::all(self.eval(result)?),
            Outcome::EachUse(each) => return self.each_use(root, each),
        };
        let (last, mut explicit) = (steps.len() - 1, false);
        let mut plan =
            Plan { root, removes_root: false, writes: Vec::new(), replacement: None, promoted: None, assigned: None };
        for (index, step) in steps.into_iter().enumerate() {
            match step {
                Step::Give(thing) if index == last => {
                    plan.replacement = Some(self.coerce(&thing, self.graph.ty(root), FALSE)?)
                }
                Step::Give(thing) => {
                    self.new_effects(thing.value()?).contains(Effects::WRITES).or_abandon()?;
                    plan.writes.push(thing.value()?);
                }
                Step::Erase => explicit = true,
                Step::Assign(value) => (plan.assigned, explicit) = (Some(value), true),
                Step::Note => {}
            }
        }
        plan.removes_root = explicit || plan.values().next().is_some();
        let reached = self.graph.reached(plan.values());
        (!reached.contains(&self.graph.resolve(root))).or_abandon()?;
        if explicit && self.is_input(root) {
            return Err(Stop::Unmodelled("erasing an instruction of any kind".to_owned()));
        }
        let old = self.graph.instruction(root).map_or(Effects::empty(), Instruction::effects);
        let new: Effects = reached.iter().map(|&value| self.new_effects(value)).collect();
        (!plan.removes_root || explicit || new.contains(old & Effects::WRITES)).or_abandon()?;
        (!new.intersects(Effects::MEMORY) || old.intersects(Effects::MEMORY) || self.is_input(root)).or_abandon()?;
        Ok(plan)
    }

    fn new_effects(&self, value: Value) -> Effects {
        self.graph.instruction(value).filter(|it| it.is_new()).map_or(Effects::empty(), Instruction::effects)
    }

    /// One arm at one use. If each keeps the variable a refinement of the memory, so do they all, in any order.
    fn each_use(&mut self, subject: Value, each: &'r EachUse) -> Tried<Plan> {
        let held = self.graph.instruction(subject).filter(|it| it.op == Op::ALLOCA).and_then(|it| it.held);
        let variable = match (each.variables.as_slice(), held) {
            ([], _) => None,
            ([(slot, ty)], Some(held)) => {
                let ty = self.eval(ty)?.ty()?;
                if self.universe.types.store_size(ty).or_abandon()? < self.universe.types.size(held).or_abandon()? {
                    return Err(Stop::Unmodelled("a variable smaller than its alloca".to_owned()));
                }
                let variable =
                    self.graph.add(ty, Form::Input(vec![Op::OPAQUE, Op::CONSTANT, Op::POISON, Op::NULL, Op::LANES]));
                self.frame[usize::from(*slot)] = Thing::Value(variable);
                Some(variable)
            }
            _ => return Err(Stop::Unmodelled("variables other than one that stands for an alloca".to_owned())),
        };
        let arm = &each.arms[self.choose(each.arms.len())?];
        let plan = self.arm(arm)?;
        // An `address` whose object the arm does not name may be in the subject too.
        for pointer in self.graph.reached([plan.root]) {
            if let Form::Address([object, _]) = *self.graph.form(pointer)
                && self.is_input(object)
                && self.graph.ty(object) == self.graph.ty(subject)
                && self.choose(2)? == 1
            {
                *self.graph.form_mut(object) = Form::Same(subject);
            }
        }
        self.graph.reached([plan.root]).contains(&subject).or_abandon()?;
        (variable.is_none() || !self.graph.reached(plan.values()).contains(&subject)).or_abandon()?;
        Ok(Plan { promoted: variable.map(|variable| [subject, variable]), ..plan })
    }
}
