//! What a rule does in one case; for `each use`, what one arm does at one use.

use super::{Attempt, Datum, NO_CASE};
use crate::graph::{Form, Value};
use patc_dsl::ops::Op;
use patc_dsl::rules::EachUse;
use patc_engine::evaluate::{self, Domain, Expressions, OrAbandon, Tried};

/// As much of a plan as decides whether it is right.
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

impl From<evaluate::Plan<'_, Value>> for Plan {
    fn from(plan: evaluate::Plan<'_, Value>) -> Plan {
        let assigned = plan.assignments.last().map(|assignment| assignment.1);
        let evaluate::Plan { root, removes_root, writes, replacement, each_use: promoted, .. } = plan;
        Plan { root, removes_root, writes, replacement, promoted, assigned }
    }
}

impl<'r> Attempt<'r, '_> {
    /// One arm at one use. If each keeps the variable a refinement of the memory, so do they all, in any order.
    pub(super) fn one_use_of(&mut self, each: &'r EachUse) -> Tried<evaluate::Plan<'r, Value>> {
        let subject = self.root();
        let variable = self.variable_for(subject, each)?;
        let arm = &each.arms[self.choose(each.arms.len())?];
        let plan = self.arm(arm)?;
        // An `address` whose object the arm does not name may be in the subject too.
        for pointer in self.graph.reached([plan.root]) {
            if let Form::Address([object, _]) = *self.graph.form(pointer)
                && self.is_input(object)
                && self.ty(object) == self.ty(subject)
                && self.choose(2)? == 1
            {
                *self.graph.form_mut(object) = Form::Same(subject);
            }
        }
        self.graph.reached([plan.root]).contains(&subject).or_abandon(NO_CASE)?;
        (variable.is_none() || !self.graph.reached(plan.values()).contains(&subject)).or_abandon(NO_CASE)?;
        Ok(evaluate::Plan { each_use: variable.map(|variable| [subject, variable]), ..plan })
    }

    fn variable_for(&mut self, subject: Value, each: &'r EachUse) -> Tried<Option<Value>> {
        let held = self.graph.instruction(subject).filter(|it| it.op == Op::ALLOCA).and_then(|it| it.held);
        let (slot, ty, held) = match (each.variables.as_slice(), held) {
            ([], _) => return Ok(None),
            ([(slot, ty)], Some(held)) => (*slot, self.eval(ty)?.ty()?, held),
            _ => return self.lacks("variables other than one that stands for an alloca"),
        };
        if self.types().store_size(ty).or_abandon(NO_CASE)? < self.types().size(held).or_abandon(NO_CASE)? {
            return self.lacks("a variable smaller than its alloca");
        }
        let variable = self.graph.add(ty, Form::Input(vec![Op::OPAQUE, Op::CONSTANT, Op::POISON, Op::NULL, Op::LANES]));
        self.state.bind(slot, Datum::Value(variable));
        Ok(Some(variable))
    }
}
