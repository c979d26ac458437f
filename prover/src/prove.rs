//! Finds a rule's cases, decides them on all cores, narrowest first, and says no more than was shown.

use super::Machine;
use super::attempt::{Attempt, Plan, Setting, Stop, Trail};
use super::budget::Budget;
use super::obligation::{Finding, Obligation};
use super::report::Report;
use super::run::Run;
use super::search::{Patience, Search};
use super::solver::Solvers;
use super::universe::{FURTHER_WIDTHS, Universe, Vocabulary};
use super::verdict::{Counterexample, Coverage, Doubt, Gap, TypeList as Label, Verdict};
use patc_dsl::builtins::Builtin;
use patc_dsl::load::Sources;
use patc_dsl::ops::Op;
use patc_dsl::rules::{Arm, Expr, ExprKind, Outcome, Program, Rule};
use patc_dsl::scalar::Scalar;
use patc_engine::ir::Types;
use rayon::prelude::*;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

/// The steps of evaluation that finding a rule's cases may take, in all and in one run; then, in a brief search.
const STEPS: [usize; 2] = [20_000_000, 200_000];
const STEPS_IF_BRIEF: [usize; 2] = [60_000, 6_000];
/// A rule that cannot be proved is only searched for a counterexample: in this many places, this far in each.
const SAMPLES: u64 = 30;
const STEPS_IN_A_SAMPLE: usize = 6_000;
const MOST_SAMPLED_CASES: usize = 40;
/// After this many cases with no answer, the wider ones are not tried.
const MOST_UNANSWERED: usize = 3;

#[derive(Clone, Copy)]
pub struct Prover<'a> {
    pub program: &'a Program,
    pub sources: &'a Sources,
    pub machine: &'static dyn Machine,
    pub solvers: &'a Solvers,
    /// The processor time for one rule.
    pub budget: Duration,
}

impl Prover<'_> {
    /// It works on the current thread pool, whose threads need a large stack.
    pub fn verdict(&self, rule: &Rule) -> Verdict {
        let Prover { program, sources, machine, solvers, budget } = *self;
        Proof { program, sources, machine, solvers, budget: Budget::new(budget) }.verdict(rule)
    }
}

struct Proof<'a> {
    program: &'a Program,
    sources: &'a Sources,
    machine: &'static dyn Machine,
    solvers: &'a Solvers,
    budget: Budget,
}

struct Case {
    trail: Trail,
    label: Label,
    /// The order in which counterexamples are easier to read.
    size: (bool, u32, u32),
}

#[derive(Default)]
struct Exploration {
    cases: Vec<Case>,
    /// What the model lacks for the cases that are left out.
    lacking: Vec<String>,
}

impl Exploration {
    fn lacks(&mut self, what: String) {
        self.lacking.extend((!self.lacking.contains(&what)).then_some(what));
    }
}

impl Case {
    fn measure(attempt: &Attempt, plan: &Plan) -> (Label, (bool, u32, u32)) {
        let (graph, types): (_, &Types) = (&attempt.graph, &attempt.universe.types);
        let source = graph.reached([plan.root]);
        let all: Vec<_> = source.iter().map(|&value| graph.ty(value)).collect();
        let mut scalars: Vec<Scalar> = all.iter().filter_map(|&ty| types.lane(ty)).collect();
        // The `i1` of a comparison says nothing of the widths that were tried.
        let tests = source
            .iter()
            .filter_map(|&it| graph.instruction(it))
            .any(|it| matches!(it.op, Op::ICMP | Op::FCMP | Op::SELECT));
        if tests && scalars.iter().any(|&scalar| scalar != Scalar::Int(1)) {
            scalars.retain(|&scalar| scalar != Scalar::Int(1));
        }
        let lanes: Vec<u32> = all.iter().filter_map(|&ty| types.split(ty).0).collect();
        let has_vectors = !lanes.is_empty();
        let widths = || all.iter().filter_map(|&ty| types.width(ty));
        (Label { scalars, lanes }, (has_vectors, widths().max().unwrap_or(0), widths().sum()))
    }
}

/// Whether all that an arm does is to hint or to report an error.
fn only_annotates(program: &Program, arm: &Arm) -> bool {
    fn annotates(program: &Program, expr: &Expr, calls: usize) -> bool {
        match &expr.kind {
            ExprKind::Builtin(builtin, _) => matches!(builtin, Builtin::Hint | Builtin::Error),
            ExprKind::Then(pair) => pair.iter().all(|part| annotates(program, part, calls)),
            ExprKind::If(parts) => parts[1..].iter().all(|part| annotates(program, part, calls)),
            ExprKind::Def(def, _) if calls > 0 => {
                program.defs[*def as usize].body.as_ref().is_some_and(|body| annotates(program, body, calls - 1))
            }
            _ => false,
        }
    }
    match &arm.result {
        Outcome::Expr(result) => annotates(program, result, 4),
        Outcome::EachUse(each) => each.variables.is_empty() && each.arms.iter().all(|arm| only_annotates(program, arm)),
    }
}

impl Proof<'_> {
    fn verdict(&self, rule: &Rule) -> Verdict {
        let words = Vocabulary::of(self.program, rule);
        let [all_steps, most_steps] = if rule.trusted.is_some() { STEPS_IF_BRIEF } else { STEPS };
        let setting = Setting { rule, defs: &self.program.defs, words: &words, machine: self.machine, most_steps };
        let Exploration { cases, mut lacking } = self.cases(setting, all_steps);
        if only_annotates(self.program, &rule.arm) {
            let fires = !lacking.is_empty() || cases.iter().any(|case| self.may_fire(setting, case) != Some(false));
            return if fires {
                Verdict::Proved(Coverage { changes_no_value: true, ..Coverage::default() })
            } else {
                Verdict::Unknown(Doubt { gaps: vec![Gap::NeverFires], held: Label::default() })
            };
        }
        let patience = if lacking.is_empty() && rule.trusted.is_none() { Patience::Full } else { Patience::Brief };
        let findings = self.decide(setting, &cases, self.search(patience));
        let labels = |wanted: fn(&Option<Finding>) -> bool| {
            cases.iter().zip(&findings).filter(move |it| wanted(it.1)).map(|it| &it.0.label)
        };
        for (case, finding) in cases.iter().zip(&findings) {
            match finding {
                Some(Finding::Wrong(_)) => {
                    if let Some(counterexample) = self.counterexample(setting, case) {
                        return Verdict::Refuted(counterexample);
                    }
                }
                Some(Finding::Unmodelled(what)) if !lacking.contains(what) => lacking.push(what.clone()),
                _ => {}
            }
        }
        if let Some(counterexample) = FURTHER_WIDTHS.iter().find_map(|widths| self.refute_at(widths, setting)) {
            return Verdict::Refuted(counterexample);
        }
        let open: Vec<&Label> = labels(|finding| !matches!(finding, Some(Finding::Holds))).collect();
        let held =
            self.admitted(setting, cases.iter().filter(|case| lacking.is_empty() && !open.contains(&&case.label)));
        let mut gaps: Vec<Gap> = lacking.iter().cloned().map(Gap::Unmodelled).collect();
        let unanswered = labels(|finding| matches!(finding, Some(Finding::NoAnswer | Finding::Wrong(_))));
        if self.budget.is_spent() {
            gaps = vec![Gap::OverBudget];
        } else if lacking.is_empty() && unanswered.clone().next().is_some() {
            let alternative = self.sources.text(rule.arm.pattern.span).to_owned();
            gaps.push(Gap::NoAnswer { alternative, types: Label::union(unanswered) });
        }
        if gaps.is_empty() && held.is_empty() {
            gaps.push(Gap::NeverFires);
        }
        let held = Label::union(held);
        match &rule.trusted {
            _ if gaps.is_empty() => Verdict::Proved(Coverage { proved: held, ..Coverage::default() }),
            Some(reason) => Verdict::Trusted(reason.clone(), Doubt { gaps, held }),
            None => Verdict::Unknown(Doubt { gaps, held }),
        }
    }

    /// Looks briefly for a counterexample at widths that the proof leaves out.
    fn refute_at(&self, widths: &'static [u32], setting: Setting) -> Option<Counterexample> {
        let [all_steps, most_steps] = STEPS_IF_BRIEF;
        let setting = Setting { words: &setting.words.with_further(widths)?, most_steps, ..setting };
        let mut found = Exploration::default();
        self.explore(setting, Trail::default(), &mut found, |steps, _| steps < all_steps);
        let mut cases = found.cases;
        cases.retain(|case| widths.iter().any(|&width| case.label.scalars.contains(&Scalar::Int(width))));
        cases.sort_by_key(|case| case.size);
        let findings = self.decide(setting, &cases, self.search(Patience::Once));
        let mut wrong = cases.iter().zip(findings).filter(|it| matches!(it.1, Some(Finding::Wrong(_))));
        wrong.find_map(|(case, _)| self.counterexample(setting, case))
    }

    fn search(&self, patience: Patience) -> Search<'_> {
        Search { solvers: self.solvers, budget: &self.budget, repeatable: false, patience }
    }

    /// Follows ways of matching from `trail` on, and says whether it came to the last.
    fn explore(
        &self,
        setting: Setting,
        mut trail: Trail,
        found: &mut Exploration,
        goes_on: impl Fn(usize, &Exploration) -> bool,
    ) -> bool {
        let mut universe = Universe::new(setting.words, self.machine);
        let mut steps = 0;
        loop {
            let mut attempt = Attempt::new(setting, &mut universe, &mut trail, Some(self.search(Patience::Brief)));
            let outcome = self.budget.charge(|| attempt.run().map(|plan| Case::measure(&attempt, &plan)));
            steps += attempt.steps;
            match outcome {
                Ok((label, size)) => found.cases.push(Case { trail: trail.clone(), label, size }),
                Err(Stop::Unmodelled(what)) => found.lacks(what),
                Err(Stop::Abandon) => {}
            }
            if trail.was_cut_short {
                found.lacks("room for every input that its recursive defs can look into".to_owned());
            }
            if !trail.choices.advance() {
                return true;
            } else if !goes_on(steps, found) || self.budget.is_spent() {
                return false;
            }
        }
    }

    /// Every way that the rule can fire, narrowest first. If the model lacks something, a sample of them will do.
    fn cases(&self, setting: Setting, all_steps: usize) -> Exploration {
        let mut found = Exploration::default();
        let goes_on =
            |steps, found: &Exploration| steps < if found.lacking.is_empty() { all_steps } else { STEPS_IN_A_SAMPLE };
        if !self.explore(setting, Trail::default(), &mut found, goes_on) {
            if found.lacking.is_empty() {
                found.lacks("room for so many ways of matching".to_owned());
            }
            for seed in 1..=SAMPLES {
                self.explore(setting, Trail::shuffled(seed), &mut found, |steps, _| steps < STEPS_IN_A_SAMPLE);
            }
        }
        found.cases.sort_by_key(|case| case.size);
        if !found.lacking.is_empty() {
            let mut stride = (0..found.cases.len().div_ceil(MOST_SAMPLED_CASES)).cycle();
            found.cases.retain(|_| stride.next() == Some(0));
        }
        found
    }

    /// Runs a case again, in this thread's terms.
    fn with_case<T>(
        &self,
        setting: Setting,
        case: &Case,
        body: impl FnOnce(&Attempt, &mut Run, &Obligation) -> T,
    ) -> Option<T> {
        let (mut universe, mut trail) = (Universe::new(setting.words, self.machine), case.trail.clone());
        let mut attempt = Attempt::new(setting, &mut universe, &mut trail, None);
        let plan = attempt.run().ok()?;
        let mut run = Run::new(&attempt, &plan);
        let obligation = Obligation::new(&attempt, &mut run);
        Some(body(&attempt, &mut run, &obligation))
    }

    /// The finding of each case. Those after the first that is wrong, or after too many time-outs, may have none.
    fn decide(&self, setting: Setting, cases: &[Case], search: Search) -> Vec<Option<Finding>> {
        let (first_wrong, unanswered) = (AtomicUsize::new(usize::MAX), AtomicUsize::new(0));
        let findings = Mutex::new(Vec::from_iter(cases.iter().map(|_| None)));
        cases.iter().enumerate().par_bridge().for_each(|(index, case)| {
            if index > first_wrong.load(Ordering::Relaxed)
                || unanswered.load(Ordering::Relaxed) >= MOST_UNANSWERED
                || self.budget.is_spent()
            {
                return;
            }
            let finding =
                self.budget.charge(|| self.with_case(setting, case, |_, _, obligation| obligation.decide(search)));
            let finding = finding.unwrap_or(Finding::NoAnswer);
            match finding {
                Finding::Wrong(_) => drop(first_wrong.fetch_min(index, Ordering::Relaxed)),
                Finding::NoAnswer => drop(unanswered.fetch_add(1, Ordering::Relaxed)),
                _ => {}
            }
            findings.lock().unwrap_or_else(|poisoned| poisoned.into_inner())[index] = Some(finding);
        });
        findings.into_inner().unwrap_or_else(|poisoned| poisoned.into_inner())
    }

    fn counterexample(&self, setting: Setting, case: &Case) -> Option<Counterexample> {
        self.with_case(setting, case, |attempt, run, obligation| {
            let search = Search { repeatable: true, ..self.search(Patience::Full) };
            let Finding::Wrong(model) = obligation.decide(search) else { return None };
            Some(Report::write(attempt, run, obligation, &model, self.sources))
        })?
    }

    fn may_fire(&self, setting: Setting, case: &Case) -> Option<bool> {
        self.with_case(setting, case, |_, _, obligation| obligation.may_fire(self.search(Patience::Full)))?
    }

    /// Labels of cases whose guards can hold: enough to name every type of such a case.
    fn admitted<'c>(&self, setting: Setting, cases: impl Iterator<Item = &'c Case>) -> Vec<&'c Label> {
        let mut labels: Vec<&Label> = Vec::new();
        for case in cases {
            let is_news = labels.is_empty() || !Label::union(labels.iter().copied()).contains(&case.label);
            if is_news && self.may_fire(setting, case) == Some(true) {
                labels.push(&case.label);
            }
        }
        labels
    }
}
