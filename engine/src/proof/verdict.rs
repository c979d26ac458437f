//! Finds a rule's cases, decides them on all cores, narrowest first, and says no more than was shown.

use super::Machine;
use super::attempt::{Attempt, Plan, Setting, Stop, Trail};
use super::obligation::{Finding, Obligation};
use super::report::{Counterexample, Report};
use super::run::Run;
use super::search::{Patience, Search};
use super::smt::Solver;
use super::universe::{FURTHER_WIDTHS, Universe, Vocabulary};
use crate::ir::Types;
use patc_dsl::builtins::Builtin;
use patc_dsl::load::Sources;
use patc_dsl::ops::Op;
use patc_dsl::rules::{Arm, Expr, ExprKind, Outcome, Program, Rule};
use patc_dsl::scalar::Scalar;
use rayon::prelude::*;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

/// The steps of evaluation that finding a rule's cases may take, in all and in one run; then, in a brief search.
const STEPS: [usize; 2] = [20_000_000, 200_000];
const STEPS_IF_BRIEF: [usize; 2] = [60_000, 6_000];
/// A rule that cannot be proved is only searched for a counterexample: in this many places, this far in each.
const SAMPLES: u64 = 30;
const STEPS_IN_A_SAMPLE: usize = 6_000;
const MOST_SAMPLED_CASES: usize = 40;
/// After this many cases with no answer, the wider ones are not tried.
const MOST_UNANSWERED: usize = 3;

const NEVER_FIRES: &str = "it can never fire: at no type that was tried do its pattern and guards all hold";

/// Each comes with lines that say what was shown.
pub enum Verdict {
    Proved(Vec<String>),
    Refuted(Counterexample),
    Unknown(Vec<String>),
    Trusted(Vec<String>),
}

pub struct Prover<'a> {
    pub program: &'a Program,
    pub sources: &'a Sources,
    pub machine: &'static dyn Machine,
    pub solver: &'a dyn Solver,
}

/// The types of a case, as a verdict lists them.
#[derive(Clone, PartialEq)]
struct Label {
    scalars: Vec<Scalar>,
    has_vectors: bool,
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
        let has_vectors = all.iter().any(|&ty| types.split(ty).0.is_some());
        let widths = || all.iter().filter_map(|&ty| types.width(ty));
        (Label { scalars, has_vectors }, (has_vectors, widths().max().unwrap_or(0), widths().sum()))
    }
}

fn describe<'a>(labels: impl Iterator<Item = &'a Label> + Clone) -> String {
    let mut scalars: Vec<Scalar> = labels.clone().flat_map(|label| label.scalars.clone()).collect();
    scalars.sort_by_key(|scalar| match *scalar {
        Scalar::Int(width) => (0, width, 0),
        Scalar::Float(format) => (1, format.width(), format.exponent_width()),
        Scalar::Pointer(space) => (2, space, 0),
    });
    scalars.dedup();
    let mut words: Vec<String> = scalars.iter().map(Scalar::to_string).collect();
    words.extend({ labels }.any(|label| label.has_vectors).then(|| "vectors".to_owned()));
    if words.is_empty() { "its one type".to_owned() } else { words.join(", ") }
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

impl Prover<'_> {
    pub fn verdict(&self, rule: &Rule) -> Verdict {
        let words = Vocabulary::of(self.program, rule);
        let [all_steps, most_steps] = if rule.trusted.is_some() { STEPS_IF_BRIEF } else { STEPS };
        let setting = Setting { rule, defs: &self.program.defs, words: &words, machine: self.machine, most_steps };
        let Exploration { cases, mut lacking } = self.cases(setting, all_steps);
        if only_annotates(self.program, &rule.arm) {
            let fires = !lacking.is_empty() || cases.iter().any(|case| self.may_fire(setting, case) != Some(false));
            return if fires {
                Verdict::Proved(vec!["it changes no value".to_owned()])
            } else {
                Verdict::Unknown(vec![NEVER_FIRES.to_owned()])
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
        let mut lines: Vec<String> = lacking.iter().map(|what| format!("the model lacks {what}")).collect();
        let unanswered = labels(|finding| matches!(finding, Some(Finding::NoAnswer | Finding::Wrong(_))));
        if lacking.is_empty() && unanswered.clone().next().is_some() {
            lines.push(format!("no answer in the time limit at {}", describe(unanswered)));
        }
        if lines.is_empty() && held.is_empty() {
            lines.push(NEVER_FIRES.to_owned());
        } else if lines.is_empty() {
            return Verdict::Proved(vec![format!("at {}", describe(held.into_iter()))]);
        }
        let reason = rule.trusted.as_ref();
        lines.extend((!held.is_empty()).then(|| format!("it holds at {}", describe(held.into_iter()))));
        match reason {
            Some(reason) => Verdict::Trusted([reason.clone()].into_iter().chain(lines).collect()),
            None => Verdict::Unknown(lines),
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
        Search { solver: self.solver, repeatable: false, patience }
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
            let outcome = attempt.run().map(|plan| Case::measure(&attempt, &plan));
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
            } else if !goes_on(steps, found) {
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
            if index > first_wrong.load(Ordering::Relaxed) || unanswered.load(Ordering::Relaxed) >= MOST_UNANSWERED {
                return;
            }
            let finding = self.with_case(setting, case, |_, _, obligation| obligation.decide(search));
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
            let is_named = |scalar: &Scalar| labels.iter().any(|label| label.scalars.contains(scalar));
            let is_news = !case.label.scalars.iter().all(is_named)
                || !labels.iter().any(|it| it.has_vectors >= case.label.has_vectors);
            if is_news && self.may_fire(setting, case) == Some(true) {
                labels.push(&case.label);
            }
        }
        labels
    }
}
