//! One rule tried on an input that is made up as the rule looks at it: the [`Domain`] that proofs run on.
//!
//! What has few possibilities (an operation, a type, a predicate) is a choice, and each run takes one [`Trail`] of
//! choices. What has many (a constant, a flag, an analysis' answer) is a term. Where this differs from the arena, it
//! fires more often, never less.

mod assumptions;
mod build;
mod control;
mod domain;
mod guards;
mod instructions;
mod meanings;
mod others;
mod paths;
mod phis;
mod plan;
mod trail;
mod values;

pub use guards::Claim;
pub use paths::Walk;
pub use plan::Plan;
pub use trail::Trail;

use crate::graph::{Form, Graph, Instruction, Value};
use crate::region::Region;
use crate::search::Search;
use crate::term::{self, TRUE, Term};
use crate::universe::Universe;
use crate::vocabulary::Vocabulary;
use crate::world::World;
use crate::{Cpu, Machine};
use assumptions::Assumptions;
use control::{Denial, Mode};
use patc_dsl::ops::Op;
use patc_dsl::rules::{Arm, Def, Rule};
use patc_dsl::scalar::Scalar;
use patc_engine::evaluate::{self, Domain, Limit, OrAbandon, Results, State, Stop, Tried};

pub type Datum<'r> = evaluate::Datum<'r, Value>;

/// Nobody asks a proof why one of its runs does not fire.
const NO_CASE: &str = "no input gets here";

/// What does not change from one run of a rule to the next.
#[derive(Clone, Copy)]
pub struct Setting<'r> {
    pub rule: &'r Rule,
    pub defs: &'r [Def],
    pub words: &'r Vocabulary,
    pub machine: &'static dyn Machine,
    /// The conditions that are not evaluated, and may have either answer.
    pub hidden: &'r [u32],
    /// In one run.
    pub most_steps: u32,
}

/// Why a run gives no case.
pub enum NoCase {
    DoesNotFire,
    /// With what the model lacks.
    Unmodelled(String),
}

pub struct Attempt<'r, 'a> {
    pub setting: Setting<'r>,
    pub state: State<'r, Value>,
    pub universe: &'a mut Universe,
    pub graph: Graph,
    pub cpu: Cpu,
    pub world: World,
    /// What holds wherever the rule fires.
    pub assumptions: Assumptions,
    /// For each answer of an analysis, what it promises of a value.
    pub claims: Vec<(Value, Claim, Term)>,
    pub walks: Vec<Walk>,
    /// Each call whose meaning a def gives, with the value that it is.
    pub meanings: Vec<(Value, Value)>,
    /// The free truth values of `assumed` and `feature`, by name.
    pub promises: Vec<(&'r str, Term)>,
    pub features: Vec<(&'r str, Term)>,
    /// The instructions of the input that a condition only asked about, and did not require.
    pub incidental: Vec<Value>,
    trail: &'a mut Trail,
    search: Option<Search<'a>>,
    mode: Mode,
    /// When the engine would be evaluating this at all.
    guard: Term,
    denials: Vec<Denial<'r>>,
    unseen: Vec<Value>,
    phis: phis::Phis,
    root: Value,
    /// How many of the defs being called can call themselves.
    recursion: usize,
    /// How many instructions of the input such defs have had made up.
    unrolled: usize,
    lacking: String,
}

impl<'r, 'a> Attempt<'r, 'a> {
    /// Forgets all terms. With a `search`, branches that cannot be taken are cut short.
    pub fn new(
        setting: Setting<'r>,
        universe: &'a mut Universe,
        trail: &'a mut Trail,
        search: Option<Search<'a>>,
    ) -> Self {
        term::reset();
        trail.choices.rewind();
        let (mut state, world) =
            (State::default(), World::any(setting.rule.target, universe.region == Region::Flushing));
        state.begin(setting.rule, setting.defs);
        state.most_steps = setting.most_steps;
        Attempt {
            setting,
            state,
            universe,
            graph: Graph::default(),
            cpu: setting.machine.cpu(),
            world,
            assumptions: Assumptions::default(),
            claims: Vec::new(),
            walks: Vec::new(),
            meanings: Vec::new(),
            promises: Vec::new(),
            features: Vec::new(),
            incidental: Vec::new(),
            trail,
            search,
            mode: Mode::Assume,
            guard: TRUE,
            denials: Vec::new(),
            unseen: Vec::new(),
            phis: phis::Phis::default(),
            root: Value::from_u32(0),
            recursion: 0,
            unrolled: 0,
            lacking: String::new(),
        }
    }

    pub fn run(&mut self) -> Result<Plan, NoCase> {
        self.case().map_err(|stop| match stop {
            Stop::Abandon(_) => NoCase::DoesNotFire,
            Stop::Limit(Limit::Number(_)) => NoCase::Unmodelled("so large a number".to_owned()),
            Stop::Limit(_) => NoCase::Unmodelled("room for so many steps of evaluation".to_owned()),
            Stop::Unmodelled => NoCase::Unmodelled(std::mem::take(&mut self.lacking)),
        })
    }

    pub fn trail(&self) -> &Trail {
        self.trail
    }

    fn case(&mut self) -> Tried<Plan> {
        let plan = self.arm(&self.setting.rule.arm)?;
        self.review_denials()?;
        self.spell_out_meanings()?;
        for value in self.graph.values() {
            if let Some(lane @ Scalar::Pointer(space)) = self.types().lane(self.ty(value))
                && self.setting.machine.pointer_bits(space).is_none()
            {
                return self.lacks(format!("the parts of a `{lane}`"));
            }
        }
        let reached = self.graph.reached(plan.values());
        let steps_from_null = |it: &Instruction| {
            it.op == Op::GETELEMENTPTR && *self.graph.form(it.operands[0]) == Form::Special(Op::NULL)
        };
        if reached
            .iter()
            .filter_map(|&value| self.graph.instruction(value))
            .any(|it| it.is_new() && steps_from_null(it))
        {
            return self.lacks("what a step from null may access");
        }
        self.settle_world()?;
        Ok(plan.into())
    }

    /// Tries an arm on a new root.
    fn arm(&mut self, arm: &'r Arm) -> Tried<evaluate::Plan<'r, Value>> {
        let mut types = self.universe.values.clone();
        types.retain(|&ty| self.admits(&arm.pattern, &Datum::Type(ty)));
        let ty = self.pick(&types)?;
        self.root = self.graph.input(ty);
        self.try_arm(arm, &mut |_, _| Ok(()))?.or_abandon(NO_CASE)
    }

    /// Makes cases of the facts that change whole formulas, which are much the simpler for it.
    fn settle_world(&mut self) -> Tried<()> {
        let machine = self.setting.machine;
        if self.graph.instruction(self.root).is_some_and(|root| machine.are_alike(root.op, root.op)) {
            self.cpu.has_long_counts = self.decide(self.cpu.has_long_counts)?.into();
        }
        if self.assumptions.settles(self.world.is_little_endian) == Some(true) {
            self.world.is_little_endian = TRUE;
        }
        Ok(())
    }

    /// Ends the run, since the model lacks `what`.
    fn lacks<T>(&mut self, what: impl Into<String>) -> Tried<T> {
        self.lacking = what.into();
        Err(Stop::Unmodelled)
    }
}
