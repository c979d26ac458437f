//! Rules undo each other if, on an example of one of them, rewriting comes back to code that it has already made.
//!
//! The example is rewritten at its root by the first rule that fires, as the rewriter would do it. So rules whose
//! guards exclude each other, or that an earlier rule keeps apart, draw no warning.

use super::candidates::Candidates;
use super::case::{Matched, Reading, cases};
use super::matching::Trial;
use super::symbols::Symbol;
use super::warning;
use patc_dsl::diagnostic::Diagnostic;
use patc_dsl::rules::{Part, Pattern, PatternKind, Program, Rule};
use std::collections::BTreeSet;

/// The numbers that a `const` is tried as.
const SAMPLES: [i32; 4] = [2, 3, 16, -1];
/// The most rewrites of one example.
const LONGEST: usize = 12;

pub fn warnings(program: &Program, candidates: &mut Candidates) -> Vec<Diagnostic> {
    let mut cycles = BTreeSet::new();
    for (index, rule) in program.rules.iter().enumerate() {
        let samples = if has_constant(rule) { &SAMPLES[..] } else { &SAMPLES[..1] };
        let examples = samples.iter().flat_map(|&sample| cases(rule, &program.defs, Reading::Example(sample)));
        cycles.extend(examples.flatten().find_map(|example| cycle(program, index, example, candidates)));
    }
    cycles.iter().map(|cycle| describe(&Vec::from_iter(cycle.iter().map(|&rule| &program.rules[rule])))).collect()
}

fn has_constant(rule: &Rule) -> bool {
    let mut found = false;
    rule.arm.walk(&mut |part| found |= matches!(part, Part::Pattern(Pattern { kind: PatternKind::Constant, .. })));
    found
}

/// The rules that fire for ever once rule `first` has rewritten `example`, in load order.
fn cycle(program: &Program, first: usize, example: Matched, candidates: &mut Candidates) -> Option<BTreeSet<usize>> {
    let Matched { mut case, root, .. } = example;
    let mut target = program.rules[first].target;
    let Trial::Gives(mut code) = case.try_rule(&program.rules[first], root) else { return None };
    // Each piece of code that was made, with the rule that rewrote it.
    let mut history: Vec<(Symbol, usize)> = Vec::new();
    while case.is_exact && history.len() < LONGEST {
        if let Some(start) = history.iter().position(|step| step.0 == code) {
            return Some(history[start..].iter().map(|step| step.1).collect());
        }
        let mut found = candidates.at(&case.symbols, code, program.rules.len()).into_iter();
        let (index, result) = loop {
            let index = found.next()?;
            let rule = &program.rules[index];
            if rule.target.zip(target).is_none_or(|(its, ours)| its == ours) {
                match case.try_rule(rule, code) {
                    Trial::Gives(result) if result != code => break (index, result),
                    Trial::Open => return None,
                    _ => {}
                }
            }
        };
        history.push((code, index));
        (code, target) = (result, target.or(program.rules[index].target));
    }
    None
}

fn describe(cycle: &[&Rule]) -> Diagnostic {
    let names: Vec<String> = cycle.iter().map(|rule| format!("`{}`", rule.name)).collect();
    let last = cycle.len() - 1;
    let message = match last {
        0 => format!("{} undoes its own result, so rewriting would not end", names[0]),
        _ => format!("{} and {} undo each other, so rewriting would not end", names[..last].join(", "), names[last]),
    };
    let warning = warning(cycle[last].span, message).help("choose one form, or add a guard that keeps them apart");
    cycle[..last].iter().fold(warning, |warning, rule| warning.related(rule.span, "this is in the cycle"))
}
