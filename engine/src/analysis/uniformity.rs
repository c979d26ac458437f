//! Which values all active lanes of a wave agree on.
//!
//! Divergence starts where the target says and only spreads: to users, to the phis where a divergent branch's paths
//! join, and to uses outside a loop that lanes leave at different times. So an edit needs only to spread it further.

use super::joins::AcyclicFlow;
use super::{Flow, Loop, Loops};
use crate::ir::{Block, Function, Place, Types, Value};
use crate::target::{Target, Variation};
use cranelift_entity::{EntitySet, SecondaryMap};
use patc_dsl::ops::Op;

#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub function: &'a Function,
    pub types: &'a Types,
    pub flow: &'a Flow,
    pub loops: &'a Loops,
    pub target: &'a dyn Target,
    pub sense: Sense,
}

/// What is asked of a value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sense {
    /// That the lanes agree on it.
    Agreed,
    /// That the code generator also keeps it once for the wave.
    Scalar,
}

impl Context<'_> {
    pub fn variation(&self, value: Value) -> Variation {
        match (self.function[value].op, self.function.place(value)) {
            (Op::PHI | Op::BRANCH | Op::SWITCH, _) => Variation::WithOperands,
            (op, Place::Outside) if op != Op::ARGUMENT => Variation::Never,
            _ => match self.target.variation(self.function, self.types, value) {
                Variation::PerWave if self.sense == Sense::Agreed => Variation::Never,
                Variation::PerWave => Variation::Always,
                other => other,
            },
        }
    }
}

/// Where divergence begins.
#[derive(Clone, Copy, Debug)]
pub enum Divergence {
    /// The target says so.
    Source,
    /// A phi, after a branch on this condition, if it has one.
    Join(Option<Value>),
    LoopExit,
    /// Control flow that is irreducible, or too tangled to follow.
    Tangle,
}

#[derive(Default)]
pub struct Uniformity {
    divergent: EntitySet<Value>,
    /// For a block where paths from a divergent branch meet, the block of one such branch.
    joins: SecondaryMap<Block, Option<Block>>,
    /// The blocks that can come after a divergent branch.
    after_parting: EntitySet<Block>,
    /// For each loop, the innermost one that lanes leave at different times, among itself and those around it.
    divergent_loop: SecondaryMap<Loop, Option<Loop>>,
    /// Missing if control flow is irreducible or too tangled. Only the entry block then computes uniform values.
    acyclic: Option<AcyclicFlow>,
    pending: Vec<Value>,
    pending_loops: Vec<Loop>,
}

impl Uniformity {
    pub fn new(context: Context) -> Uniformity {
        let Context { function, flow, loops, .. } = context;
        let acyclic = (!loops.irreducible).then(|| AcyclicFlow::new(function, flow, loops));
        let mut uniformity = Uniformity { acyclic, ..Uniformity::default() };
        uniformity.add(context, function.values());
        uniformity
    }

    /// Whether all lanes that run `block` together agree on `value`, which is no draft.
    pub fn is_uniform_at(&self, context: Context, value: Value, block: Block) -> bool {
        let outlives_its_loop = |defined: Block| match self.acyclic {
            None => defined.as_u32() != 0,
            Some(_) => (context.loops.innermost(defined).and_then(|inner| self.divergent_loop[inner]))
                .is_some_and(|this| !context.loops.contains(this, block)),
        };
        !self.divergent.contains(value) && !context.function.block(value).is_some_and(outlives_its_loop)
    }

    /// The nearest cause of the divergence of a value that is not uniform at `block`.
    pub fn cause(&self, context: Context, value: Value, block: Block) -> (Value, Divergence) {
        let (function, mut seen) = (context.function, EntitySet::new());
        let mut queue = std::collections::VecDeque::from([(value, block)]);
        while let Some((value, used_in)) = queue.pop_front() {
            let defined_in = function.block(value).unwrap_or(used_in);
            if self.is_uniform_at(context, value, used_in) || !seen.insert(value) {
                continue;
            } else if self.acyclic.is_none()
                && context.variation(value) != Variation::Always
                && defined_in.as_u32() != 0
            {
                return (value, Divergence::Tangle);
            } else if !self.divergent.contains(value) {
                return (value, Divergence::LoopExit);
            } else if context.variation(value) == Variation::Always {
                return (value, Divergence::Source);
            } else if function[value].op == Op::PHI && self.joins[defined_in].is_some() {
                let branch = self.joins[defined_in].and_then(|branch| function.terminator(branch));
                return (value, Divergence::Join(branch.and_then(|branch| function.operands(branch).first().copied())));
            }
            queue.extend(function.operands(value).iter().map(|&operand| (operand, defined_in)));
        }
        (value, Divergence::Source)
    }

    /// Whether no lane can have parted from the others before `block`.
    pub fn is_before_any_parting(&self, block: Block) -> bool {
        !self.after_parting.contains(block)
    }

    /// Judges values that are new or have a new operand.
    pub fn add(&mut self, context: Context, values: impl IntoIterator<Item = Value>) {
        values.into_iter().for_each(|value| self.judge(context, value));
        self.spread(context);
    }

    /// Spreads to `users` any divergence of `value`, which has just become their operand.
    pub fn flow_into(&mut self, context: Context, value: Value, users: &[Value]) {
        for &user in users {
            if context.function.block(user).is_some_and(|block| !self.is_uniform_at(context, value, block)) {
                self.taint(context, user);
            }
        }
        self.spread(context);
    }

    fn judge(&mut self, context: Context, value: Value) {
        let (function, operands) = (context.function, context.function.operands(value));
        let divergent = match function.place(value) {
            Place::Outside => context.variation(value) == Variation::Always,
            Place::In(block) if !context.flow.is_reachable(block) => true,
            Place::In(block) => {
                let merges = function[value].op == Op::PHI && operands.iter().any(|&other| other != operands[0]);
                merges && self.joins[block].is_some()
                    || context.variation(value) == Variation::Always
                    || operands.iter().any(|&operand| !self.is_uniform_at(context, operand, block))
            }
            _ => false,
        };
        if divergent {
            self.taint(context, value);
        }
    }

    fn taint(&mut self, context: Context, value: Value) {
        if !self.divergent.contains(value) && context.variation(value) != Variation::Never {
            self.divergent.insert(value);
            self.pending.push(value);
        }
    }

    fn spread(&mut self, context: Context) {
        let function = context.function;
        loop {
            if let Some(value) = self.pending.pop() {
                function.users(value).for_each(|user| self.taint(context, user));
                let ends = function.block(value).filter(|&block| function.terminator(block) == Some(value));
                if let Some(block) = ends.filter(|&block| function.successors(block).len() > 1) {
                    self.part_at(context, block);
                }
            } else if self.pending_loops.is_empty() {
                return;
            } else {
                // Inner loops first, so that an outer one need not look into them again.
                let mut loops = std::mem::take(&mut self.pending_loops);
                loops.sort_unstable_by_key(|this| this.as_u32());
                loops.into_iter().for_each(|this| self.leave_at_different_times(context, this));
            }
        }
    }

    fn part_at(&mut self, context: Context, branch: Block) {
        let function = context.function;
        if !context.flow.is_reachable(branch) {
            return;
        }
        let mut after = function.successors(branch).to_vec();
        while let Some(block) = after.pop() {
            if self.after_parting.insert(block) {
                after.extend(function.successors(block));
            }
        }
        let Some(acyclic) = &mut self.acyclic else { return };
        let Some(parting) = acyclic.part_at(branch, context.loops) else {
            self.acyclic = None;
            return function.values().for_each(|value| self.judge(context, value));
        };
        self.pending_loops.extend(parting.loops);
        for join in parting.joins {
            if self.joins[join].is_none() {
                self.joins[join] = Some(branch);
                let phis = function.instructions(join).take_while(|&value| function[value].op == Op::PHI);
                phis.for_each(|phi| self.judge(context, phi));
            }
        }
    }

    fn leave_at_different_times(&mut self, context: Context, this: Loop) {
        let Context { function, loops, .. } = context;
        let mut nest = vec![this];
        while let Some(inner) = nest.pop() {
            if self.divergent_loop[inner] == Some(inner) {
                continue;
            }
            self.divergent_loop[inner] = Some(this);
            nest.extend(&loops[inner].children);
            let values = loops[inner].blocks.iter().flat_map(|&block| function.instructions(block));
            for user in values.flat_map(|value| function.users(value)) {
                if function.block(user).is_some_and(|block| !loops.contains(this, block)) {
                    self.taint(context, user);
                }
            }
        }
    }
}
