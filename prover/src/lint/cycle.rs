//! Rules undo each other if rewriting an example of one of them does not end.
//!
//! So rules whose guards exclude each other, or that an earlier rule keeps apart, draw no warning. An example says no
//! more than its rule needs, and a cycle may need more: flags, a constant, or code that suits the next rule too.

use super::{Lint, warning};
use crate::example::{Example, Variant};
use patc_dsl::diagnostic::Diagnostic;
use patc_dsl::ops::Op;
use patc_dsl::rules::{ExprKind, Part, Pattern, PatternKind, Program, Rule};
use patc_engine::ir::Types;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

/// Of a rule: the ways of matching that are tried, and the choices of constants for each.
const WAYS: usize = 6;
const VALUES: usize = 3;
/// How many rules that could rewrite its result are tried with it.
const MOST_FOLLOWERS: usize = 24;
/// An example that takes the first number of rewrites is given the second, and is a cycle if it takes those too.
const SUSPICIOUS: usize = 24;
const ENDLESS: usize = 1_000;

type Cycle = BTreeSet<usize>;

/// The rules that can have each operation as their root.
fn by_root(program: &Program) -> FxHashMap<Op, Vec<usize>> {
    let mut by_root: FxHashMap<Op, Vec<usize>> = FxHashMap::default();
    for (index, rule) in program.rules.iter().enumerate() {
        root_operations(&rule.arm.pattern).into_iter().for_each(|op| by_root.entry(op).or_default().push(index));
    }
    by_root
}

pub fn includes(lint: &Lint, index: usize) -> bool {
    let program = &lint.rules.program;
    let followers = followers(program, index, &by_root(program));
    cycle_from(lint, &program.rules[index], &followers).is_some_and(|cycle| cycle.contains(&index))
}

pub fn warnings(lint: &Lint) -> Vec<Diagnostic> {
    let program = &lint.rules.program;
    let by_root = by_root(program);
    let cycle = |(index, rule): (usize, &Rule)| cycle_from(lint, rule, &followers(program, index, &by_root));
    let cycles: BTreeSet<Cycle> = program.rules.par_iter().enumerate().filter_map(cycle).collect();
    // A longer cycle that holds a shorter one adds nothing.
    let least = cycles.iter().filter(|&cycle| !cycles.iter().any(|other| other != cycle && other.is_subset(cycle)));
    least.map(|cycle| describe(&Vec::from_iter(cycle.iter().map(|&rule| &program.rules[rule])))).collect()
}

fn root_operations(pattern: &Pattern) -> Vec<Op> {
    match &pattern.kind {
        PatternKind::Operation(operation) => operation.ops.clone(),
        PatternKind::Both(pair) | PatternKind::Either(pair) => pair.iter().flat_map(root_operations).collect(),
        _ => Vec::new(),
    }
}

/// The rules whose root is an operation that this one can build, the nearest in load order first.
fn followers<'p>(program: &'p Program, index: usize, by_root: &FxHashMap<Op, Vec<usize>>) -> Vec<&'p Rule> {
    let (rule, mut found) = (&program.rules[index], Vec::new());
    program.walk(rule, &mut |part| {
        if let Part::Expr(expr) = part
            && let ExprKind::Build(build) = &expr.kind
        {
            for rules in build.ops.iter().filter_map(|op| by_root.get(op)) {
                let start = rules.partition_point(|&other| other < index).saturating_sub(MOST_FOLLOWERS / 2);
                found.extend(rules[start..].iter().copied().take(MOST_FOLLOWERS));
            }
        }
    });
    found.sort_unstable_by_key(|&other: &usize| (other.abs_diff(index), other));
    found.dedup();
    let shares_machine = |other: &&Rule| other.target.zip(rule.target).is_none_or(|(its, ours)| its == ours);
    found.into_iter().map(|other| &program.rules[other]).filter(shares_machine).take(MOST_FOLLOWERS).collect()
}

fn cycle_from(lint: &Lint, rule: &Rule, followers: &[&Rule]) -> Option<Cycle> {
    let mut examples = lint.examples(rule);
    for example in examples.plain(WAYS, VALUES) {
        let variants = example.variants(examples.types());
        if let Some(cycle) = variants.into_iter().find_map(|it| cycle_on(lint, rule, &example, it, examples.types())) {
            return Some(cycle);
        }
    }
    followers.iter().find_map(|&next| {
        examples.leading_to(Some(next), 2, 1).into_iter().find_map(|mut example| {
            example.set_family(rule.target.or(next.target));
            cycle_on(lint, rule, &example, Variant::Plain, examples.types())
        })
    })
}

/// The rules that are still firing when all else would be done.
fn cycle_on(lint: &Lint, rule: &Rule, example: &Example, variant: Variant, types: &mut Types) -> Option<Cycle> {
    let mut rewrites =
        |limit: usize| Some(lint.rewrite(rule, example, variant, types, limit)).filter(|it| it.len() == limit);
    rewrites(SUSPICIOUS)?;
    Some(rewrites(ENDLESS)?[ENDLESS / 2..].iter().map(|fired| fired.0).collect())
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
