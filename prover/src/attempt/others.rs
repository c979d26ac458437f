//! Tries a second rule on the case that a first has made.

use super::control::Mode;
use super::{Attempt, Plan};
use crate::graph::Value;
use crate::term::{FALSE, TRUE, Term};
use patc_dsl::rules::{ArmResult, Rule};
use patc_engine::evaluate::{Expressions, Results, State, Tried};

impl<'r> Attempt<'r, '_> {
    fn with_rule<T>(&mut self, rule: &'r Rule, root: Value, body: impl FnOnce(&mut Self) -> T) -> T {
        let mut state = State::default();
        state.begin(rule, self.setting.defs);
        (state.steps, state.most_steps) = (self.state.steps, self.state.most_steps);
        let outer = (std::mem::replace(&mut self.state, state), std::mem::replace(&mut self.root, root));
        let (result, steps) = (body(self), self.state.steps);
        (self.state, self.root) = outer;
        self.state.steps = steps;
        result
    }

    /// Shapes the input further, so that `next` fires on an instruction that `plan` builds. Says whether it could.
    pub fn go_on_with(&mut self, next: &'r Rule, plan: &Plan) -> bool {
        let mut built = self.graph.reached(plan.values());
        built.retain(|&value| self.graph.is_new(value));
        let Ok(root) = self.pick(&built) else { return false };
        self.with_rule(next, root, |it| matches!(it.try_arm(&next.arm, &mut |_, _| Ok(())), Ok(Some(_))))
    }

    /// A condition under which `rival` is sure to fire at the root, whatever else the input is.
    pub fn surely_fires(&mut self, rival: &'r Rule, root: Value) -> Term {
        let ArmResult::Expr(result) = &rival.arm.result else { return FALSE };
        let inputs = |it: &Self| Vec::from_iter(it.graph.reached([root]).into_iter().map(|value| it.is_input(value)));
        let (before, assumed) = (inputs(self), self.assumptions.clone());
        let own_trail = std::mem::take(self.trail);
        let mut finish = |it: &mut Self| -> Tried<Term> {
            let plan = it.eval(result).and_then(|result| it.plan(result))?;
            // On the arena it would be abandoned if it only spelt the root again.
            let op = |value: Value| it.graph.instruction(value).map(|instruction| instruction.op);
            let may_restate = plan.replacement.is_some_and(|new| it.graph.is_new(new) && op(new) == op(root));
            Ok(if may_restate || !plan.removes_root { FALSE } else { TRUE })
        };
        let held = self.with_rule(rival, root, |it| it.in_mode(Mode::Peek, |it| it.match_arm(&rival.arm, &mut finish)));
        *self.trail = own_trail;
        let demanded = std::mem::replace(&mut self.assumptions, assumed).all();
        held.ok().filter(|_| inputs(self) == before).map_or(FALSE, |held| held & demanded)
    }
}
