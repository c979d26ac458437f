//! A rule is shadowed if an earlier rule wins on each of its examples, and on symbols is sure to fire in each case.
//!
//! Matching is not enough for that: an attempt is abandoned if its result is ill typed, does not fit, or is what was
//! there already, and the later rule is then the one that fires.

use super::{Lint, warning};
use crate::attempt::{Attempt, NoCase, Setting, Trail};
use crate::edges;
use crate::example::Variant;
use crate::region::Region;
use crate::term::{self, FALSE, Tape, Term};
use crate::universe::Universe;
use crate::vocabulary::Vocabulary;
use patc_dsl::diagnostic::Diagnostic;
use patc_dsl::rules::Rule;
use rayon::prelude::*;
use std::collections::BTreeSet;

/// The ways of matching whose examples are run.
const WAYS: usize = 64;
/// The steps of evaluation in one run on symbols, and in all of them.
const MOST_STEPS: u32 = 2_000;
const STEPS_IN_ALL: u32 = 100_000;
/// How many edge values must fail to tell two rules' guards apart.
const SAMPLES: usize = 400;

pub fn warnings(lint: &Lint) -> Vec<Diagnostic> {
    let (program, mut warnings) = (&lint.rules.program, Vec::new());
    let all: Vec<Option<Vec<usize>>> = (0..program.rules.len()).into_par_iter().map(|it| shadows(lint, it)).collect();
    for (rule, shadows) in program.rules.iter().zip(all) {
        let Some(shadows) = shadows else { continue };
        let cause = match shadows[..] {
            [only] => format!("`{}` comes first and matches all that it does", program.rules[only].name),
            _ => "earlier rules match all that it does".to_owned(),
        };
        let warning = warning(rule.span, format!("`{}` never fires: {cause}", rule.name))
            .help("the first rule that matches wins; move this one up, or remove it");
        let related = |warning: Diagnostic, &earlier: &usize| warning.related(program.rules[earlier].span, "this wins");
        warnings.push(shadows.iter().fold(warning, related));
    }
    warnings
}

/// The earlier rules that leave rule `index` nothing.
fn shadows(lint: &Lint, index: usize) -> Option<Vec<usize>> {
    // The first example is enough to clear most rules.
    winners(lint, index, 1)?;
    let (winners, rules) = (winners(lint, index, WAYS)?, &lint.rules.program.rules);
    let rivals: Vec<&Rule> = winners.iter().map(|&winner| &rules[winner]).collect();
    are_sure_to_fire(lint, &rules[index], &rivals).then_some(winners)
}

/// The rules that first rewrite the root of each example, if they are all earlier ones that run in the same phase.
fn winners(lint: &Lint, index: usize, ways: usize) -> Option<Vec<usize>> {
    const MOST_REWRITES: usize = 8;
    let rules = &lint.rules.program.rules;
    let (mut examples, mut winners) = (lint.examples(&rules[index]), BTreeSet::new());
    for example in examples.plain(ways, 2) {
        let fired = lint.rewrite(&rules[index], &example, Variant::Plain, examples.types(), MOST_REWRITES);
        let (winner, _) = fired.into_iter().find(|&(_, at_root)| at_root)?;
        (winner < index && rules[winner].phase == rules[index].phase).then(|| winners.insert(winner))?;
    }
    Some(Vec::from_iter(winners)).filter(|winners| !winners.is_empty())
}

fn are_sure_to_fire(lint: &Lint, rule: &Rule, rivals: &[&Rule]) -> bool {
    let (program, machine) = (&lint.rules.program, lint.machine);
    let words = Vocabulary::of(program, rule);
    let setting = Setting { rule, defs: &program.defs, words: &words, machine, hidden: &[], most_steps: MOST_STEPS };
    let (mut universe, mut trail, mut steps) = (Universe::new(&words, machine, Region::Usual), Trail::default(), 0);
    while steps < STEPS_IN_ALL {
        let mut attempt = Attempt::new(setting, &mut universe, &mut trail, None);
        match attempt.run() {
            Ok(plan) => {
                let taken = term::any(rivals.iter().map(|rival| attempt.surely_fires(rival, plan.root)));
                if may_hold(attempt.assumptions.all() & !taken) {
                    return false;
                }
            }
            Err(NoCase::DoesNotFire) => {}
            Err(NoCase::Unmodelled(_)) => return false,
        }
        steps += attempt.state.steps + 1;
        if !trail.choices.advance() {
            return !trail.was_cut_short;
        }
    }
    false
}

fn may_hold(formula: Term) -> bool {
    let (tape, variables) = (Tape::new(formula), term::variables(&[formula]));
    formula != FALSE && edges::samples(formula, variables).take(SAMPLES).any(|sample| sample.satisfies(&tape))
}
