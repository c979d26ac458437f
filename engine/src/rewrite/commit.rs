//! Carries out a plan.

use super::variable;
use crate::analysis::Analysed;
use crate::attempt::Plan;
use crate::ir::Value;
use patc_dsl::ops::Op;

#[derive(Default)]
pub struct Commit {
    /// The instructions where a rule may newly apply, in the order to visit them.
    pub touched: Vec<Value>,
    /// The instructions that have lost a use in this sweep and still have one.
    pub(super) loosened: Vec<Value>,
    /// The instructions that may have just lost their last use.
    pub(super) released: Vec<Value>,
    /// For an `each use`: its root, and the number below which a draft belongs there.
    shared: Option<(Value, Value)>,
}

impl Commit {
    /// Gives the number of instructions that it built.
    pub fn apply(&mut self, ir: &mut Analysed, plan: &Plan) -> usize {
        let plans = || plan.with_uses();
        let mut phis = Vec::new();
        self.shared = plan.each_use.as_ref().map(|each| (plan.root, each.first_of_arms));
        if let Some(each) = &plan.each_use {
            for (index, &(_, first)) in each.variables.iter().enumerate() {
                ir.variable_bytes += ir.types.size(ir.function[first].ty).unwrap_or(0);
                self.place(ir, first, plan.root);
                self.released.push(first);
                phis.extend(variable::connect(ir, plan.root, each, index));
            }
        }
        // Everything is placed before anything is replaced, since a draft is on no use list.
        for plan in plans() {
            let is_its_own =
                |&new: &Value| ir.function.is_draft(new) && ir.home(new).is_none() || ir.has_own_place(new);
            if let Some(new) = plan.replacement.filter(is_its_own) {
                ir.function.pass_name(new, plan.root);
            }
        }
        phis.iter().for_each(|&(phi, before)| ir.function.insert(phi, before));
        self.touched.extend(phis.iter().map(|phi| phi.0));
        for plan in plans() {
            self.place_all(ir, plan);
            plan.hints.iter().for_each(|&(this, name)| ir.add_hint(this, name));
        }
        let built = self.touched.len();
        ir.inserted(&self.touched, plan.each_use.is_some());
        plans().filter(|plan| plan.removes_root).for_each(|plan| self.remove_root(ir, plan));
        if let Some(each) = &plan.each_use {
            // With variables nothing uses the derived pointers now, but they may use each other.
            if !each.variables.is_empty() {
                each.derived.iter().rev().for_each(|&pointer| self.erase(ir, pointer));
            }
            self.released.extend(phis.iter().map(|phi| phi.0).chain([plan.root]));
        } else if !plan.removes_root {
            self.touched.push(plan.root);
        }
        self.remove_dead(ir);
        built
    }

    /// Places the reads before any write, so that each sees memory as it was.
    fn place_all(&mut self, ir: &mut Analysed, plan: &Plan) {
        for write in plan.writes.iter().copied().chain(plan.replacement).filter(|_| !plan.writes.is_empty()) {
            let is_write = ir.function[write].effects.contains(patc_dsl::ops::Effects::WRITES);
            let reads = if is_write { ir.function.operands(write).to_vec() } else { vec![write] };
            reads.into_iter().for_each(|read| self.place(ir, read, plan.root));
        }
        plan.values().for_each(|value| self.place(ir, value, plan.root));
        self.released.extend(plan.assignments.iter().map(|assignment| ir.function.current(assignment.1)));
    }

    /// Inserts the drafts that `value` is made of, each after its operands: at its home, or else before `root`.
    fn place(&mut self, ir: &mut Analysed, value: Value, root: Value) {
        let mut after_phis = std::iter::successors(Some(root), |&it| ir.function.next(it));
        let root = after_phis.find(|&it| ir.function[it].op != Op::PHI).unwrap_or(root);
        // A phi's operands wait until the tree at hand is placed, since they may lead back into it.
        let (mut stack, mut waiting) = (vec![(value, 0)], Vec::new());
        while let Some((value, next)) = stack.pop().or_else(|| waiting.pop().map(|value| (value, 0))) {
            let function = &mut *ir.function;
            if !function.is_draft(value) {
                continue;
            } else if function[value].op == Op::PHI {
                waiting.extend_from_slice(function.operands(value));
            } else if let Some(&operand) = function.operands(value).get(next) {
                stack.extend([(value, next + 1), (operand, 0)]);
                continue;
            }
            let home = ir.home(value).filter(|&home| ir.function.block(home).is_some());
            let outer = self.shared.filter(|&(_, first_of_arms)| value < first_of_arms).map(|shared| shared.0);
            ir.function.insert(value, home.or(outer).unwrap_or(root));
            self.touched.push(value);
        }
    }

    fn remove_root(&mut self, ir: &mut Analysed, plan: &Plan) {
        let Some(new) = plan.replacement.map(|new| ir.function.current(new)) else { return self.erase(ir, plan.root) };
        // Only in unreachable code can an instruction come to be its own replacement.
        let new = if new == plan.root { ir.function.special(Op::POISON, ir.function[new].ty) } else { new };
        let first_user = self.touched.len();
        self.touched.extend(ir.function.users(plan.root));
        self.released.extend_from_slice(ir.function.operands(plan.root));
        ir.replace(plan.root, new, &self.touched[first_user..]);
    }

    pub(super) fn erase(&mut self, ir: &mut Analysed, instruction: Value) {
        self.released.extend_from_slice(ir.function.operands(instruction));
        ir.erase(instruction);
    }
}
