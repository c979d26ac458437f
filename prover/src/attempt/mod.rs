//! One rule tried on an input that is made up as the rule looks at it. It follows [`patc_engine::attempt`] on symbols,
//! and shares with it all that is about [types](patc_engine::typing).
//!
//! What has few possibilities (an operation, a type, a predicate) is a choice, and each run takes one [`Trail`] of
//! choices. What has many (a constant, a flag, an analysis' answer) is a term. Where this differs from the engine, it
//! fires more often, never less.

mod assumptions;
mod build;
mod builtins;
mod expr;
mod input;
mod pattern;
mod plan;
mod trail;

pub use builtins::Claim;
pub use expr::Thing;
pub use plan::Plan;
pub use trail::Trail;

use super::graph::{Graph, Value};
use super::search::Search;
use super::term::{self, FALSE, TRUE, Term};
use super::universe::{Universe, Vocabulary};
use super::{Cpu, Machine};
use assumptions::Assumptions;
use patc_dsl::rules::{Arm, Clause, Def, Expr, Rule, Slot};
use patc_dsl::scalar::Scalar;
use patc_engine::attempt::At;

/// Why a run gives no case.
#[derive(Clone, Debug)]
pub enum Stop {
    /// The rule does not fire.
    Abandon,
    /// With what the model lacks.
    Unmodelled(String),
}

pub type Tried<T> = Result<T, Stop>;

trait OrAbandon<T> {
    fn or_abandon(self) -> Tried<T>;
}

impl<T> OrAbandon<T> for Option<T> {
    fn or_abandon(self) -> Tried<T> {
        self.ok_or(Stop::Abandon)
    }
}

impl OrAbandon<()> for bool {
    fn or_abandon(self) -> Tried<()> {
        self.then_some(()).or_abandon()
    }
}

/// What is asked of a pattern or a condition.
#[derive(Clone, Copy, PartialEq)]
enum Mode {
    /// It is to hold, in any of its ways. The input is shaped to suit.
    Assume,
    /// As `Assume`, in the first way that holds.
    AssumeFirst,
    /// Whether it holds.
    Ask,
    /// Whether it holds by what is known of the input already.
    Peek,
}

/// What is left to do once a part has matched. It gives whether the whole matched.
type Next<'n, 'r, 'a> = &'n mut dyn FnMut(&mut Attempt<'r, 'a>) -> Tried<Term>;

/// A condition that was taken to be false before enough of the input was known to tell.
struct Denial<'r> {
    condition: &'r Expr,
    frame: Vec<Thing<'r>>,
    guard: Term,
    /// The inputs that it would have looked into.
    unseen: Vec<Value>,
}

/// What does not change from one run of a rule to the next.
#[derive(Clone, Copy)]
pub struct Setting<'r> {
    pub rule: &'r Rule,
    pub defs: &'r [Def],
    pub words: &'r Vocabulary,
    pub machine: &'static dyn Machine,
    /// In one run.
    pub most_steps: usize,
}

pub struct Attempt<'r, 'a> {
    pub setting: Setting<'r>,
    pub universe: &'a mut Universe,
    pub graph: Graph,
    pub cpu: Cpu,
    /// What holds wherever the rule fires.
    pub assumptions: Assumptions,
    /// For each answer of an analysis, what it promises of a value.
    pub claims: Vec<(Value, Claim, Term)>,
    /// The free truth values of `assumed` and `feature`, by name.
    pub promises: Vec<(&'r str, Term)>,
    pub features: Vec<(&'r str, Term)>,
    /// The slots of the rule, or of the def being called.
    pub frame: Vec<Thing<'r>>,
    /// What the rule tests for being a power of two.
    pub powers: Vec<Term>,
    /// The instructions of the input that a condition only asked about, and did not require.
    pub incidental: Vec<Value>,
    trail: &'a mut Trail,
    search: Option<Search<'a>>,
    mode: Mode,
    /// When the engine would be evaluating this at all.
    guard: Term,
    denials: Vec<Denial<'r>>,
    unseen: Vec<Value>,
    /// For a slot bound to a direct operand of the root, which operand.
    positions: Vec<usize>,
    root: Option<Value>,
    /// The defs being called, and how many of those calls are of a def that can call itself.
    depth: usize,
    recursion: usize,
    /// How many instructions of the input such defs have had made up.
    unrolled: usize,
    pub steps: usize,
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
        let slots = setting.rule.slots.len();
        Attempt {
            setting,
            universe,
            graph: Graph::default(),
            cpu: setting.machine.cpu(),
            assumptions: Assumptions::default(),
            claims: Vec::new(),
            promises: Vec::new(),
            features: Vec::new(),
            frame: vec![Thing::Unbound; slots],
            powers: Vec::new(),
            incidental: Vec::new(),
            trail,
            search,
            mode: Mode::Assume,
            guard: TRUE,
            denials: Vec::new(),
            unseen: Vec::new(),
            positions: vec![0; slots],
            root: None,
            depth: 0,
            recursion: 0,
            unrolled: 0,
            steps: 0,
        }
    }

    pub fn run(&mut self) -> Tried<Plan> {
        let plan = self.arm(&self.setting.rule.arm)?;
        self.review_denials()?;
        for lane in self.graph.values().filter_map(|value| self.universe.types.lane(self.graph.ty(value))) {
            if matches!(lane, Scalar::Pointer(space) if self.setting.machine.pointer_bits(space).is_none()) {
                return Err(Stop::Unmodelled(format!("the parts of a `{lane}`")));
            }
        }
        Ok(plan)
    }

    fn arm(&mut self, arm: &'r Arm) -> Tried<Plan> {
        let mut types = self.universe.values.clone();
        types.retain(|&ty| self.admits(&arm.pattern, &Thing::Type(ty)));
        let ty = self.pick(&types)?;
        let root = self.graph.input(ty);
        self.root = Some(root);
        self.insist(Mode::Assume, |it| it.matches(&arm.pattern, &Thing::Value(root), At::ROOT, &mut |_| Ok(TRUE)))?;
        for clause in &arm.clauses {
            match clause {
                Clause::If(condition) => self.insist(Mode::Assume, |it| it.test(condition, &mut |_| Ok(TRUE)))?,
                Clause::Let(slot, value) => self.frame[usize::from(*slot)] = self.eval(value)?,
            }
        }
        self.plan(root, &arm.result)
    }

    fn choose(&mut self, options: usize) -> Tried<usize> {
        if options <= 1 {
            return (options == 1).or_abandon().map(|()| 0);
        }
        Ok(self.trail.choose(options))
    }

    fn pick<T: Clone>(&mut self, options: &[T]) -> Tried<T> {
        Ok(options[self.choose(options.len())?].clone())
    }

    /// The attempt is abandoned unless this holds.
    fn require(&mut self, condition: Term) -> Tried<()> {
        (condition != FALSE).or_abandon()?;
        self.assumptions.add(self.guard.implies(condition)).or_abandon()
    }

    /// Goes on with one answer to a condition, and leaves the other to another run.
    fn decide(&mut self, condition: Term) -> Tried<bool> {
        if let Some(answer) = self.assumptions.settles(condition) {
            return Ok(answer);
        }
        let answer = self.choose(2)? == 0;
        self.require(if answer { condition } else { !condition })?;
        // Only a solver can tell where a recursion on a number ends.
        if self.recursion > 1 && condition.compares() {
            self.require_possible()?;
        }
        Ok(answer)
    }

    /// Ends the run if a solver shows that no input gets here.
    fn require_possible(&mut self) -> Tried<()> {
        /// About as long as a query takes.
        const STEPS: usize = 200;
        self.steps += STEPS;
        let search = self.search.filter(|_| !self.trail.choices.is_repeating() && self.guard == TRUE);
        search.is_none_or(|search| search.may_hold(self.assumptions.all())).or_abandon()
    }

    fn in_mode<T>(&mut self, mode: Mode, body: impl FnOnce(&mut Self) -> Tried<T>) -> Tried<T> {
        let outer = std::mem::replace(&mut self.mode, mode);
        let result = body(self);
        self.mode = outer;
        result
    }

    fn insist(&mut self, mode: Mode, body: impl FnOnce(&mut Self) -> Tried<Term>) -> Tried<()> {
        let held = self.in_mode(mode, body)?;
        self.require(held)
    }

    fn is_assuming(&self) -> bool {
        matches!(self.mode, Mode::Assume | Mode::AssumeFirst)
    }

    /// Evaluates what the engine reaches only if `condition` holds.
    fn under(&mut self, condition: Term, body: Next<'_, 'r, 'a>) -> Tried<Term> {
        let outer = self.guard;
        let inner = if self.assumptions.settles(condition) == Some(true) { outer } else { outer & condition };
        if inner == FALSE || self.assumptions.settles(condition) == Some(false) {
            return Ok(FALSE);
        }
        self.guard = inner;
        let result = body(self);
        self.guard = outer;
        match result {
            Err(Stop::Abandon) => self.require(!condition).map(|()| FALSE),
            result => result,
        }
    }

    /// Whether `condition` holds and then `next` does.
    fn given(&mut self, condition: Term, next: Next<'_, 'r, 'a>) -> Tried<Term> {
        if self.is_assuming() {
            self.require(condition)?;
            return next(self);
        }
        Ok(condition & self.under(condition, next)?)
    }

    /// Whether one of two ways holds. The engine tries way 0 first, unless `reversed`.
    fn either(&mut self, reversed: Term, way: &mut dyn FnMut(&mut Self, usize) -> Tried<Term>) -> Tried<Term> {
        if self.is_assuming() {
            let taken = self.choose(2)?;
            return self.only_way(taken, reversed, way);
        }
        let first = self.under(!reversed, &mut |it| way(it, 0))?;
        Ok(first | self.under(reversed | !first, &mut |it| way(it, 1))?)
    }

    fn only_way(
        &mut self,
        taken: usize,
        reversed: Term,
        way: &mut dyn FnMut(&mut Self, usize) -> Tried<Term>,
    ) -> Tried<Term> {
        let held = way(self, taken)?;
        if self.mode == Mode::AssumeFirst && held != FALSE {
            let (frame, passed_over) = (self.frame.clone(), if taken == 0 { reversed } else { !reversed });
            let other = self.in_mode(Mode::Peek, |it| it.under(passed_over, &mut |it| way(it, 1 - taken)))?;
            self.frame = frame;
            self.require(!(passed_over & other))?;
        }
        Ok(held)
    }

    /// Takes a condition to be false, without making up any more of the input for it to fail on.
    fn deny(&mut self, condition: &'r Expr) -> Tried<()> {
        let (frame, outer) = (self.frame.clone(), std::mem::take(&mut self.unseen));
        let held = self.in_mode(Mode::Peek, |it| it.test(condition, &mut |_| Ok(TRUE)));
        let unseen = std::mem::replace(&mut self.unseen, outer);
        if !unseen.is_empty() {
            self.denials.push(Denial { condition, frame, guard: self.guard, unseen });
        }
        self.require(!held?)
    }

    /// Keeps each denied condition false of the input as it is known now.
    fn review_denials(&mut self) -> Tried<()> {
        let is_stale = |it: &Self, denial: &Denial| denial.unseen.iter().any(|&value| !it.is_input(value));
        while let Some(index) = self.denials.iter().position(|denial| is_stale(self, denial)) {
            let Denial { condition, frame, guard, .. } = self.denials.swap_remove(index);
            let outer = (std::mem::replace(&mut self.frame, frame), std::mem::replace(&mut self.guard, TRUE));
            let denied = self.under(guard, &mut |it| it.deny(condition).map(|()| TRUE));
            (self.frame, self.guard) = outer;
            denied?;
        }
        Ok(())
    }

    fn step(&mut self) -> Tried<()> {
        self.steps += 1;
        if self.steps > self.setting.most_steps {
            Err(Stop::Unmodelled("room for so many steps of evaluation".to_owned()))
        } else {
            Ok(())
        }
    }

    fn slot(&self, slot: Slot) -> &Thing<'r> {
        &self.frame[usize::from(slot)]
    }
}
