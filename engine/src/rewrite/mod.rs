//! Applies rules to a function until none applies.
//!
//! A sweep visits each reachable instruction after its operands, and at once revisits what a rewrite touched.
//! A guard can depend on something far away, so sweeps repeat until one changes nothing.

mod commit;
mod dead;
mod explain;
mod variable;

pub use crate::attempt::{Limit, Miss};
pub use explain::{Event, NearMiss, keep_nearest};

use crate::analysis::{Analysed, Spot};
use crate::attempt::{Attempt, Plan, Scratch};
use crate::automaton::{Automaton, Code};
use crate::ir::Value;
use commit::Commit;
use cranelift_entity::SecondaryMap;
use patc_dsl::diagnostic::Span;
use patc_dsl::ops::{Op, Traits};
use patc_dsl::rules::{Phase, Program, Rule};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeSet, VecDeque};

/// A function's fuel: this, and [`FUEL_PER_NODE`] for each node. A rewrite burns 1, and 1 for each new instruction.
pub const FUEL: usize = 200_000;
pub const FUEL_PER_NODE: usize = 16;
/// How many of the latest rewrites are kept, to show a cycle.
const HISTORY: usize = 256;

/// Rules with their automaton.
#[derive(Clone, Serialize, Deserialize)]
pub struct RuleSet {
    pub program: Program,
    pub automaton: Automaton,
}

impl RuleSet {
    pub fn new(program: Program) -> RuleSet {
        RuleSet { automaton: Automaton::new(&program.rules), program }
    }
}

#[derive(Clone, Default)]
pub struct Options {
    /// By rule. Rules past the end are enabled.
    pub disabled: Vec<bool>,
    /// Also run the rules of [`Phase::Legalised`].
    pub legalised: bool,
    /// The most rewrites, over all functions.
    pub limit: Option<u64>,
    /// Keep [`Rewriter::events`] for this rule.
    pub explain: Option<usize>,
    /// Keep [`Rewriter::misses`].
    pub misses: bool,
    /// Keep [`Rewriter::log`].
    pub log: bool,
    /// Try every rule at every instruction, without the automaton. This is the automaton's oracle.
    pub plain_matcher: bool,
    /// Forget every fact after each rewrite. This is the oracle for keeping facts across edits.
    pub recompute: bool,
}

impl Options {
    fn runs(&self, index: usize, rule: &Rule) -> bool {
        self.disabled.get(index) != Some(&true) && (self.legalised || rule.phase != Some(Phase::Legalised))
    }
}

/// A name or `_` at the root takes no phi, and nothing takes what rules cannot name.
fn can_be_root(rule: &Rule, op: Op) -> bool {
    !op.is(Traits::INTERNAL) || op == Op::PHI && rule.arm.pattern.names_phi()
}

/// Where a rule's guards are asked. A condition holds only in the lanes that passed it, so a rule that can see other
/// lanes gets no fact from one.
fn spot(rule: &Rule, root: Value) -> Option<Spot> {
    (!rule.crosses_lanes).then_some(Spot::Before(root))
}

/// Something wrong with the rules, or that they found wrong. Rules are numbered in load order.
#[derive(Clone, Debug)]
pub enum Fault {
    /// These rules were firing in turn when the fuel ran out.
    OutOfFuel(Vec<usize>),
    PastLimit(usize, Limit),
    /// What an `error` result said once no other rule applied.
    Reported(usize, String),
}

/// Each with the instruction where it arose.
pub type Faults = Vec<(Fault, Value)>;

pub struct Rewriter<'r> {
    rules: &'r RuleSet,
    options: &'r Options,
    /// How often each rule has fired.
    pub fires: Vec<u64>,
    /// The expressions whose number was too large, which abandons an attempt.
    pub oversized: BTreeSet<Span>,
    /// Each rewrite in the latest function: its rule, and the original instruction at whose place it happened.
    pub log: Vec<(usize, Value)>,
    /// What became of the rule to be explained, in the latest function.
    pub events: Vec<Event>,
    /// Where each rule that runs came nearest to firing, in the latest function.
    pub misses: Vec<NearMiss>,
    /// The arms of `each use` that have taken a use.
    pub fired_arms: BTreeSet<Span>,
    total: u64,
    /// The rules to try at the instruction at hand.
    proposed: Vec<u32>,
    scratch: Scratch<'r>,
    history: VecDeque<usize>,
}

/// The instructions still to visit, next one last.
struct Worklist {
    stack: Vec<Value>,
    /// Not an `EntitySet`, which searches for its greatest member each time that is removed.
    queued: SecondaryMap<Value, bool>,
}

impl Worklist {
    fn of_all(ir: &Analysed) -> Worklist {
        let count = ir.function.values().len();
        let mut all = Worklist { stack: Vec::with_capacity(count), queued: SecondaryMap::new() };
        all.queued.resize(count);
        ir.reachable().for_each(|value| all.push(value));
        all.stack.reverse();
        all
    }

    fn push(&mut self, value: Value) {
        if !std::mem::replace(&mut self.queued[value], true) {
            self.stack.push(value);
        }
    }

    fn pop(&mut self) -> Option<Value> {
        self.stack.pop().inspect(|&value| self.queued[value] = false)
    }
}

impl<'r> Rewriter<'r> {
    pub fn new(rules: &'r RuleSet, options: &'r Options) -> Self {
        let (oversized, log, events, fired_arms, proposed, scratch, history) = Default::default();
        let fires = vec![0; rules.program.rules.len()];
        let (misses, total) = (Vec::new(), 0);
        Rewriter {
            rules,
            options,
            fires,
            oversized,
            log,
            events,
            misses,
            fired_arms,
            total,
            proposed,
            scratch,
            history,
        }
    }

    /// Says whether the function changed.
    pub fn run(&mut self, ir: &mut Analysed) -> Result<bool, Faults> {
        let (mut fuel, at_start) = (FUEL + FUEL_PER_NODE * ir.function.values().len(), self.total);
        self.scratch.forget();
        self.history.clear();
        self.log.clear();
        self.events.clear();
        self.misses.clear();
        loop {
            let before = self.total;
            let reported = self.sweep(ir, &mut fuel)?;
            if self.total == before {
                self.explain_misses(ir);
                self.find_near_misses(ir);
                return if reported.is_empty() { Ok(self.total > at_start) } else { Err(reported) };
            }
            ir.forget();
        }
    }

    /// Gives the errors that rules reported; a later sweep may yet mend their cause.
    fn sweep(&mut self, ir: &mut Analysed, fuel: &mut usize) -> Result<Faults, Faults> {
        let (mut worklist, mut commit, mut reported) = (Worklist::of_all(ir), Commit::default(), Vec::new());
        while self.options.limit.is_none_or(|limit| self.total < limit)
            && let Some(root) = worklist.pop()
        {
            if !self.propose(ir, root) {
                continue;
            }
            let Some((rule, plan)) = self.first_match(ir, root)? else { continue };
            let errors =
                plan.with_uses().filter_map(|plan| Some((Fault::Reported(rule, plan.error?.to_owned()), plan.root)));
            let before = reported.len();
            reported.extend(errors);
            if reported.len() > before {
                continue;
            }
            self.note_fire(rule);
            self.log.extend(self.options.log.then(|| (rule, ir.function.site(root))));
            self.fired_arms.extend(plan.with_uses().skip(1).map(|plan| plan.arm));
            let before = self.explain_before(ir, rule, &plan);
            let built = commit.apply(ir, &plan);
            self.events.extend(before.map(|before| Event::Fired { before, after: explain::after(ir, &plan) }));
            *fuel = fuel.checked_sub(1 + built).ok_or_else(|| vec![(Fault::OutOfFuel(self.cycle()), root)])?;
            commit.touched.drain(..).rev().for_each(|value| worklist.push(value));
            if self.options.recompute {
                ir.forget();
            }
        }
        commit.remove_dead_cycles(ir);
        Ok(reported)
    }

    /// Finds the rules to try at `root`, and says whether there are any.
    fn propose(&mut self, ir: &Analysed, root: Value) -> bool {
        let RuleSet { program, automaton } = self.rules;
        if !ir.function.block(root).is_some_and(|block| ir.flow.is_reachable(block)) {
            return false;
        }
        self.proposed.clear();
        if self.options.plain_matcher {
            self.proposed.extend(0..program.rules.len() as u32);
        } else {
            let code = Code { function: ir.function, types: ir.types };
            automaton.search(code, root, |rules| rules.iter().for_each(|&rule| self.proposed.push(rule)));
        }
        self.proposed.retain(|&rule| can_be_root(&program.rules[rule as usize], ir.function[root].op));
        !self.proposed.is_empty()
    }

    fn first_match(&mut self, ir: &mut Analysed, root: Value) -> Result<Option<(usize, Plan<'r>)>, Faults> {
        self.proposed.sort_unstable();
        self.proposed.dedup();
        let (program, family) = (&self.rules.program, ir.target.family());
        for &index in &self.proposed {
            let (index, rule) = (index as usize, &program.rules[index as usize]);
            if !rule.is_for(family) || !self.options.runs(index, rule) {
                continue;
            }
            ir.spot = spot(rule, root);
            match Attempt::run(ir, &program.defs, &mut self.scratch, rule, root) {
                Ok(None) => {}
                Ok(Some(plan)) => return Ok(Some((index, plan))),
                Err(Limit::Number(span)) => drop(self.oversized.insert(span)),
                Err(limit) => return Err(vec![(Fault::PastLimit(index, limit), root)]),
            }
        }
        Ok(None)
    }

    /// If `rule` is the one to explain, what it is about to rewrite. If not, notes how near that one came.
    fn explain_before(&mut self, ir: &mut Analysed, rule: usize, plan: &Plan) -> Option<Vec<String>> {
        let explained = self.options.explain?;
        if explained != rule && plan.removes_root {
            self.events.extend(explain::probe(ir, &self.rules.program, explained, plan.root, Some(rule)));
        }
        (explained == rule).then(|| explain::before(ir, plan))
    }

    fn explain_misses(&mut self, ir: &mut Analysed) {
        let Some(rule) = self.options.explain else { return };
        let all: Vec<Value> = ir.reachable().collect();
        self.events
            .extend(all.into_iter().filter_map(|root| explain::probe(ir, &self.rules.program, rule, root, None)));
        keep_nearest(&mut self.events, |event| event);
    }

    fn find_near_misses(&mut self, ir: &mut Analysed) {
        if !self.options.misses {
            return;
        }
        let (program, all): (_, Vec<Value>) = (&self.rules.program, ir.reachable().collect());
        for (index, _) in program.rules.iter().enumerate().filter(|(index, rule)| self.options.runs(*index, rule)) {
            self.misses.extend(explain::near_misses(ir, program, index, &all));
        }
    }

    fn note_fire(&mut self, rule: usize) {
        self.fires[rule] += 1;
        self.total += 1;
        if self.history.len() == HISTORY {
            self.history.pop_front();
        }
        self.history.push_back(rule);
    }

    /// The shortest run of rules that the latest rewrites repeat, from its first rule in load order; failing that,
    /// each rule among them.
    fn cycle(&self) -> Vec<usize> {
        let mut latest = Vec::from(self.history.clone());
        let period = (1..=latest.len() / 4).find(|&period| latest[period..] == latest[..latest.len() - period]);
        if let Some(period) = period {
            latest.truncate(period);
            let first = (0..period).min_by_key(|&index| latest[index]).unwrap_or(0);
            latest.rotate_left(first);
        } else {
            latest.sort_unstable();
            latest.dedup();
        }
        latest
    }
}
