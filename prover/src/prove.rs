//! Decides a rule's cases on all cores, narrowest first, and says no more than was shown.

use crate::Machine;
use crate::attempt::Setting;
use crate::budget::Budget;
use crate::cases::{Case, Cases, Reach};
use crate::obligation::Finding;
use crate::region::{Examination, Region};
use crate::report::Report;
use crate::search::{Patience, Search};
use crate::solver::Solvers;
use crate::verdict::{Counterexample, Coverage, Doubt, Gap, TypeList, Verdict};
use crate::vocabulary::{Vocabulary, distinct};
use patc_dsl::builtins::Builtin;
use patc_dsl::load::Sources;
use patc_dsl::rules::{Arm, ArmResult, Expr, ExprKind, Program, Rule};
use rayon::prelude::*;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::Duration;

const WHOLE_REACH: Reach = Reach { steps: 20_000_000, samples: 30, most_sampled: 40 };
/// For a trusted rule, which is only searched for a counterexample unless it is small.
const BRIEF_REACH: Reach = Reach { steps: 60_000, ..WHOLE_REACH };
/// After this, further widths are only tested.
const TIME_FOR_WIDTHS: Duration = Duration::from_secs(2);
const TIME_IF_TRUSTED: Duration = Duration::from_secs(4);
/// The steps of evaluation in one run: of a rule that must be proved, and otherwise.
const MOST_STEPS: u32 = 200_000;
const MOST_STEPS_IF_BRIEF: u32 = 6_000;
/// After this many cases with no answer, no solver sees the wider ones.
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
        self.timed_verdict(rule).0
    }

    /// With the processor time that it took.
    pub fn timed_verdict(&self, rule: &Rule) -> (Verdict, Duration) {
        self.with_proof(rule, |proof| (proof.verdict(true), proof.search.budget.spent()))
    }

    /// The verdict in the usual types alone. It is much quicker, and good for a search, but not for a user.
    pub fn first_verdict(&self, rule: &Rule) -> Verdict {
        self.with_proof(rule, |proof| proof.verdict(false))
    }

    fn with_proof<T>(&self, rule: &Rule, body: impl FnOnce(Proof) -> T) -> T {
        let time = if rule.trusted.is_some() { self.budget.min(TIME_IF_TRUSTED) } else { self.budget };
        let (words, budget) = (Vocabulary::of(self.program, rule), Budget::new(time));
        let most_steps = if rule.trusted.is_some() { MOST_STEPS_IF_BRIEF } else { MOST_STEPS };
        let setting =
            Setting { rule, defs: &self.program.defs, words: &words, machine: self.machine, hidden: &[], most_steps };
        let sums_suit_bits = &AtomicBool::new(false);
        let search = Search {
            solvers: self.solvers,
            budget: &budget,
            sums_suit_bits,
            repeatable: false,
            patience: Patience::Brief,
        };
        body(Proof { program: self.program, sources: self.sources, setting, search })
    }
}

#[derive(Clone, Copy)]
struct Proof<'a> {
    program: &'a Program,
    sources: &'a Sources,
    setting: Setting<'a>,
    search: Search<'a>,
}

/// What became of a rule in a further region.
enum Showing {
    Nothing,
    Tested,
    Proved(TypeList),
    Wrong(Box<Counterexample>),
}

impl Proof<'_> {
    /// A rule that holds whatever its exclusions answer needs none of their many cases.
    fn verdict(self, looks_further: bool) -> Verdict {
        let hidden = &self.setting.words.exclusions;
        if !hidden.is_empty()
            && let proved @ Verdict::Proved(_) =
                (Proof { setting: Setting { hidden, ..self.setting }, ..self }).judge(looks_further)
        {
            return proved;
        }
        self.judge(looks_further)
    }

    fn judge(self, looks_further: bool) -> Verdict {
        let rule = self.setting.rule;
        let reach = if rule.trusted.is_some() { BRIEF_REACH } else { WHOLE_REACH };
        let cases = Cases::find(self.setting, Region::Usual, reach, self.search);
        if only_annotates(self.program, &rule.arm) {
            return self.verdict_on_annotations(&cases);
        }
        let patience = if cases.is_complete && rule.trusted.is_none() { Patience::Full } else { Patience::Brief };
        let findings = self.decide(&cases.all, patience);
        let mut wrong = cases.all.iter().zip(&findings).filter(|it| matches!(it.1, Some(Finding::Wrong(_))));
        if let Some(counterexample) = wrong.find_map(|(case, _)| self.counterexample(case)) {
            return Verdict::Refuted(counterexample);
        }
        let mut gaps = self.gaps(&cases, &findings);
        let mut coverage = self.coverage(&cases, &findings);
        if looks_further && let Err(counterexample) = self.look_further(&mut coverage, gaps.is_empty()) {
            return Verdict::Refuted(*counterexample);
        }
        if self.search.budget.is_spent() {
            gaps.retain(|gap| matches!(gap, Gap::NoAnswer { .. }) && rule.trusted.is_none());
            gaps.push(if rule.trusted.is_some() { Gap::SearchedBriefly } else { Gap::OverBudget });
        } else if gaps.is_empty() && coverage.proved.is_none() {
            gaps.push(if coverage.tested.is_empty() { Gap::NeverFires } else { Gap::OnlyTested });
        }
        let held = coverage.proved.clone();
        match &rule.trusted {
            _ if gaps.is_empty() => Verdict::Proved(coverage),
            Some(reason) => Verdict::Trusted(reason.clone(), Doubt { gaps, held }),
            None => Verdict::Unknown(Doubt { gaps, held }),
        }
    }

    fn verdict_on_annotations(self, cases: &Cases) -> Verdict {
        if !cases.is_complete || cases.all.iter().any(|case| self.may_fire(case) != Some(false)) {
            return Verdict::Proved(Coverage { changes_no_value: true, ..Coverage::default() });
        }
        Verdict::Unknown(Doubt { gaps: vec![Gap::NeverFires], held: None })
    }

    /// The finding of each case. Those after the first that is wrong, or after too many time-outs, may have none.
    fn decide(self, cases: &[Case], patience: Patience) -> Vec<Option<Finding>> {
        let (first_wrong, unanswered) = (AtomicUsize::new(usize::MAX), AtomicUsize::new(0));
        let findings: Vec<OnceLock<Finding>> = cases.iter().map(|_| OnceLock::new()).collect();
        let search = Search { patience, ..self.search };
        cases.iter().enumerate().par_bridge().for_each(|(index, case)| {
            let has_given_up = unanswered.load(Ordering::Relaxed) >= MOST_UNANSWERED || search.budget.is_spent();
            if index > first_wrong.load(Ordering::Relaxed) || has_given_up {
                return;
            }
            let finding = search.budget.charge(|| case.revisit(self.setting, |_, _, it| it.decide(search)));
            match findings[index].get_or_init(|| finding.unwrap_or(Finding::NoAnswer)) {
                Finding::Wrong(_) => drop(first_wrong.fetch_min(index, Ordering::Relaxed)),
                Finding::NoAnswer => drop(unanswered.fetch_add(1, Ordering::Relaxed)),
                _ => {}
            }
        });
        findings.into_iter().map(OnceLock::into_inner).collect()
    }

    fn gaps(self, cases: &Cases, findings: &[Option<Finding>]) -> Vec<Gap> {
        let mut lacking = cases.lacking.clone();
        if !cases.is_complete && lacking.is_empty() {
            lacking.push("room for so many ways of matching".to_owned());
        }
        let mut unanswered: Vec<(String, Vec<&TypeList>)> = Vec::new();
        for (case, finding) in cases.all.iter().zip(findings) {
            match finding {
                Some(Finding::Unmodelled(what)) => lacking.push(what.clone()),
                Some(Finding::NoAnswer | Finding::Wrong(_)) => {
                    let alternative = case.alternative(self.setting);
                    match unanswered.iter_mut().find(|known| known.0 == alternative) {
                        Some(known) => known.1.push(&case.types),
                        None => unanswered.push((alternative, vec![&case.types])),
                    }
                }
                _ => {}
            }
        }
        if !lacking.is_empty() {
            return distinct(lacking).into_iter().map(Gap::Unmodelled).collect();
        }
        let gap = |(alternative, types)| Gap::NoAnswer { alternative, types: TypeList::union(types) };
        unanswered.into_iter().map(gap).collect()
    }

    /// The types at which the rule can fire, and no case is open.
    fn coverage(self, cases: &Cases, findings: &[Option<Finding>]) -> Coverage {
        let open = cases.all.iter().zip(findings).filter(|it| !matches!(it.1, Some(Finding::Holds)));
        let open = TypeList::union(open.map(|it| &it.0.types));
        let is_all_shown = findings.iter().all(|finding| matches!(finding, Some(Finding::Holds)));
        let is_closed = |case: &&Case| is_all_shown || case.types.scalars.iter().all(|it| !open.scalars.contains(it));
        let meanings = self.setting.words.meanings.iter().map(|meaning| meaning.0.name().to_owned()).collect();
        let mut coverage = Coverage { meanings, ..Coverage::default() };
        for case in cases.all.iter().filter(|_| cases.is_complete).filter(is_closed) {
            let is_listed = coverage.proved.as_ref().is_some_and(|proved| proved.contains(&case.types));
            if !is_listed && self.may_fire(case) == Some(true) {
                coverage.add(&case.types);
            }
        }
        coverage
    }

    /// Examines the further regions. For a rule that is in doubt already, only those that a solver sees.
    fn look_further(self, coverage: &mut Coverage, is_proved: bool) -> Result<(), Box<Counterexample>> {
        let proof = Proof { setting: Setting { most_steps: MOST_STEPS_IF_BRIEF, ..self.setting }, ..self };
        let mut examinations = Region::further(self.setting.rule, self.setting.words);
        examinations.retain(|it| {
            is_proved || it.is_solved && self.setting.rule.trusted.is_none() || it.region == Region::Width(128)
        });
        let (unanswered, first_wrong) = (AtomicUsize::new(0), AtomicUsize::new(usize::MAX));
        let end_of_solving = self.search.budget.spent() + TIME_FOR_WIDTHS;
        let examine = |(index, &examination): (usize, &Examination)| {
            if index > first_wrong.load(Ordering::Relaxed) || self.search.budget.is_spent() {
                return Showing::Nothing;
            }
            // Time-outs at odd widths say nothing of how a solver will fare in the other regions.
            let own = AtomicUsize::new(0);
            let is_width = matches!(examination.region, Region::Width(_));
            let is_late = self.search.budget.spent() > end_of_solving && matches!(examination.region, Region::Width(_));
            let examination = Examination { is_solved: examination.is_solved && !is_late, ..examination };
            let showing = proof.examine(examination, if is_width { &unanswered } else { &own });
            if let Showing::Wrong(_) = showing {
                first_wrong.fetch_min(index, Ordering::Relaxed);
            }
            showing
        };
        let showings: Vec<Showing> = examinations.par_iter().enumerate().map(examine).collect();
        let fires_only_further = coverage.proved.is_none();
        for (examination, showing) in examinations.iter().zip(showings) {
            match showing {
                Showing::Wrong(counterexample) => return Err(counterexample),
                Showing::Proved(types) if is_proved && fires_only_further => coverage.add(&types),
                Showing::Proved(_) => coverage.also_proved.push(examination.region),
                Showing::Tested => coverage.tested.push(examination.region),
                Showing::Nothing => {}
            }
        }
        Ok(())
    }

    fn examine(self, examination: Examination, unanswered: &AtomicUsize) -> Showing {
        let most = examination.most_cases();
        let reach = Reach { steps: 400 * most as u32, samples: most as u64, most_sampled: most };
        let cases = Cases::find(self.setting, examination.region, reach, self.search);
        let (mut fired, mut all_hold) = (Vec::new(), cases.is_complete);
        for case in &cases.all {
            let is_solved = examination.is_solved && unanswered.load(Ordering::Relaxed) < MOST_UNANSWERED;
            let search = Search { patience: if is_solved { Patience::Once } else { Patience::None }, ..self.search };
            let outcome = search.budget.charge(|| case.revisit(self.setting, |_, _, it| it.examine(search)));
            let (finding, fires) = outcome.unwrap_or((Finding::NoAnswer, false));
            match finding {
                Finding::Wrong(_) if let Some(it) = self.counterexample(case) => return Showing::Wrong(Box::new(it)),
                Finding::NoAnswer if is_solved => drop(unanswered.fetch_add(1, Ordering::Relaxed)),
                _ => {}
            }
            all_hold &= matches!(finding, Finding::Holds);
            if fires {
                fired.push(&case.types);
            }
        }
        match all_hold {
            _ if fired.is_empty() => Showing::Nothing,
            true => Showing::Proved(TypeList::union(fired)),
            false => Showing::Tested,
        }
    }

    fn counterexample(self, case: &Case) -> Option<Counterexample> {
        // What was found within the budget is worth the time that it takes to show.
        let budget = Budget::new(Duration::from_secs(20));
        let search = Search { repeatable: true, patience: Patience::Full, budget: &budget, ..self.search };
        case.revisit(self.setting, |attempt, run, obligation| {
            let finding = if case.is_usual() { obligation.decide(search) } else { obligation.examine(search).0 };
            let Finding::Wrong(model) = finding else { return None };
            Some(Report::write(attempt, run, obligation, &model, self.sources))
        })?
    }

    fn may_fire(self, case: &Case) -> Option<bool> {
        case.revisit(self.setting, |_, _, it| it.may_fire(Search { patience: Patience::Full, ..self.search }))?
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
        ArmResult::Expr(result) => annotates(program, result, 4),
        ArmResult::EachUse(each) => {
            each.variables.is_empty() && each.arms.iter().all(|arm| only_annotates(program, arm))
        }
    }
}
