//! One rule tried at one instruction of the arena: the [`Domain`](crate::evaluate::Domain) that rewriting runs on.
//!
//! An attempt makes only drafts, and changes nothing.

mod domain;
mod each_use;
mod explain;
mod fold;
mod guards;
mod kinds;
mod phis;
mod review;
mod same;

pub use crate::evaluate::{Limit, Miss, Trace};
pub use each_use::EveryUse;

use crate::analysis::{Analysed, Spot};
use crate::evaluate::{self, Results, State, Stop, Tried};
use crate::ir::{Block, Node, Type, Value};
use crate::semantics::may_flush;
use patc_dsl::ops::Op;
use patc_dsl::rules::{Arm, Def, Rule, Target};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// A plan that exists can be committed.
pub type Plan<'r> = evaluate::Plan<'r, Value>;
type Datum<'r> = evaluate::Datum<'r, Value>;
type Blueprint = evaluate::Blueprint<Value>;

/// Buffers that one attempt leaves for the next.
#[derive(Default)]
pub struct Scratch<'r> {
    state: State<'r, Value>,
    /// The pure drafts made so far, so that an expression written twice is built once.
    drafts: FxHashMap<(Node, SmallVec<[Value; 3]>), Value>,
    /// The matched instructions, but for roots, that access memory or are convergent.
    inner_effects: Vec<Value>,
    /// The blocks that control comes from, for each phi that has been looked into.
    edges: FxHashMap<Value, Vec<Block>>,
    /// The rule is for SPIR-V, whose back end reads no denormal mode.
    ignores_denormal_mode: bool,
    /// Whether float arithmetic has been matched or built.
    saw_arithmetic: bool,
    /// Only when a miss is to be explained.
    pub trace: Option<Trace>,
}

impl Scratch<'_> {
    pub fn traced(trace: Trace) -> Self {
        Scratch { trace: Some(trace), ..Scratch::default() }
    }

    /// Drops the values of one function before the next.
    pub fn forget(&mut self) {
        self.state.forget();
        self.edges = FxHashMap::default();
    }
}

pub struct Attempt<'r, 'a, 'f> {
    ir: &'a mut Analysed<'f>,
    scratch: &'a mut Scratch<'r>,
    root: Value,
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
        scratch.state.begin(rule, defs);
        scratch.ignores_denormal_mode = rule.target == Some(Target::Spirv);
        match (Attempt { ir, scratch, root }).arm_at(&rule.arm, root, &mut |_, _| Ok(())) {
            Err(Stop::Limit(limit)) => Err(limit),
            // A rule for a GPU is proved for little-endian memory alone.
            outcome => Ok(outcome.ok().flatten().filter(|_| rule.target.is_none() || ir.types.is_little_endian())),
        }
    }

    fn arm_at(
        &mut self,
        arm: &'r Arm,
        root: Value,
        accept: &mut dyn FnMut(&mut Self, &Plan<'r>) -> Tried<()>,
    ) -> Tried<Option<Plan<'r>>> {
        (self.root, self.scratch.state.steps, self.scratch.state.accounted) = (root, 0, 0);
        self.scratch.inner_effects.clear();
        self.ir.spot = self.ir.spot.and(Some(Spot::Before(root)));
        self.scratch.saw_arithmetic = false;
        if !self.scratch.drafts.is_empty() {
            // Clearing takes time in proportion to the capacity.
            self.scratch.drafts.clear();
            self.scratch.drafts.shrink_to(32);
        }
        self.try_arm(arm, accept)
    }

    #[inline]
    fn note_arithmetic(&mut self, op: Op, ty: Type) {
        self.scratch.saw_arithmetic |= op == Op::FCMP || self.ir.types.format(ty).is_some() && may_flush(op);
    }

    fn node(&self, value: Value) -> Node {
        self.ir.function[value]
    }
}
