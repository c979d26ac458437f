//! A rule as LLVM IR: a pair for Alive2, a test for lit, or plain examples.

mod alive;
mod instances;
pub(crate) mod ir;
mod lit;
mod symbolic;

use crate::prove::unsaved;
use crate::read::rule::{self, Compiled, Reading};
use crate::term::{Pick, Term};
use crate::write::Speller;
use anyhow::{bail, ensure};
use instances::{Instances, plain_style};
use ir::{Style, Writer};
use patc_dsl::load::NoLibrary;
use patc_dsl::print;
use patc_dsl::rules::{Rule, Target};
use patc_engine::rewrite::RuleSet;

pub const AMDGPU_TRIPLE: &str = "target triple = \"amdgcn-amd-amdhsa\"\n";

/// The test carries its rule, so that no other can touch its negative cases.
const RUN_LINES: &str = "\
; RUN: sed -n 's/^; PAT: //p' %s > %t.pat
; RUN: opt -load-pass-plugin=%plugin -passes='patc<rules=%t.pat>' -S %s | FileCheck %s
";

#[derive(Clone, Copy)]
pub enum Form {
    Alive2,
    Lit,
}

#[derive(Default)]
pub struct Exported {
    pub text: String,
    /// The parts of the rule that the text does not have.
    pub left_out: Vec<String>,
}

/// A guard in words for a comment.
fn spelt(Reading { sketch, names }: &Reading, guard: &Term) -> String {
    let text = Speller { sketch, names: names.clone() }.expression(guard, false);
    let is_infix = matches!(guard, Term::Call(function, _) if function.name().is_empty());
    text.map_or("a guard".to_owned(), |text| format!("`{}`", if is_infix { &text[1..text.len() - 1] } else { &text }))
}

fn triple(rule: &Rule) -> &'static str {
    if rule.target == Some(Target::Amdgpu) { AMDGPU_TRIPLE } else { "" }
}

/// The alternatives that can be written as IR. `left_out` gets what stops the others.
fn readings(rules: Compiled, rule: &Rule, left_out: &mut Vec<String>) -> anyhow::Result<Vec<Reading>> {
    ensure!(rule.target != Some(Target::Spirv), "cannot export `{}`: it is for SPIR-V", rule.name);
    let (mut readings, mut obstacles) = (Vec::new(), Vec::new());
    for reading in rule::read(rules, rule) {
        match reading {
            Ok(reading) => readings.push(reading),
            Err(part) => obstacles.push(part),
        }
    }
    if let ([], [part, ..]) = (&readings[..], &obstacles[..]) {
        bail!(
            "cannot export `{}`: `{part}` is no lane-wise arithmetic on integers or floats, or a guard on that",
            rule.name
        );
    }
    left_out.extend(obstacles.iter().map(|part| format!("an alternative with `{part}`")));
    Ok(readings)
}

/// A lit test forks, so no other thread may be at work.
pub fn export(rules: Compiled, rule: &Rule, form: Form) -> anyhow::Result<Exported> {
    let mut exported = Exported::default();
    let readings = readings(rules, rule, &mut exported.left_out)?;
    let bare = print::standalone(&Rule { doc: String::new(), ..rule.clone() }, rules.program, rules.sources);
    let (heading, count) = match form {
        Form::Alive2 => {
            let own = print::rule(rule, &print::slot_names(&rule.slots, rules.sources), &rules.program.defs);
            (own.lines().map(|line| format!("; {line}\n")).collect(), alive::write(&readings, &mut exported))
        }
        Form::Lit => {
            let alone = RuleSet::new(patc_dsl::analyse(vec![unsaved(bare.clone())], &NoLibrary).program);
            let lines: String =
                bare.lines().filter(|line| !line.is_empty()).map(|line| format!("; PAT: {line}\n")).collect();
            (format!("{RUN_LINES}\n{lines}"), lit::write(&readings, &alone, triple(rule), &mut exported)?)
        }
    };
    ensure!(count > 0, "cannot export `{}`: no input was found on which it fires", rule.name);
    exported.left_out.sort();
    exported.left_out.dedup();
    let omissions: String = exported.left_out.iter().map(|part| format!("; Left out: {part}.\n")).collect();
    let triple = if triple(rule).is_empty() { String::new() } else { format!("\n{}", triple(rule)) };
    exported.text = format!("{heading}{omissions}{triple}{}", exported.text);
    Ok(exported)
}

/// A concrete instance of a rule.
pub struct Example {
    /// Equal for examples that differ only in their types, constants and predicates.
    pub shape: usize,
    /// The function `@src`, and the function `@tgt` that the rule makes of it.
    pub source: String,
    pub target: String,
}

/// Instances of each alternative, operation and predicate of a rule, at several types and with several constants.
pub fn examples(rules: Compiled, rule: &Rule) -> anyhow::Result<Vec<Example>> {
    const TYPES: [(u32, Option<u32>); 4] = [(32, None), (8, None), (64, None), (16, Some(2))];
    let (mut examples, mut shapes) = (Vec::new(), Vec::new());
    for (alternative, Reading { sketch, names }) in readings(rules, rule, &mut Vec::new())?.iter().enumerate() {
        let instances = Instances::new(sketch);
        for picks in instances.picks() {
            let shape =
                (alternative, picks.iter().copied().filter(|pick| matches!(pick, Pick::Op(_))).collect::<Vec<Pick>>());
            if !shapes.contains(&shape) {
                shapes.push(shape.clone());
            }
            for (width, lanes) in TYPES {
                let style = Style { lanes: lanes.filter(|_| rule.target.is_none()), ..plain_style(sketch) };
                let example = |sample| {
                    let function = |name: &str, returned: &Term| {
                        Writer::new(sketch, sample, &style, names).function(name, &[], returned)
                    };
                    let shape = shapes.iter().position(|other| *other == shape)?;
                    Some(Example {
                        shape,
                        source: function("src", &sketch.source)?,
                        target: function("tgt", &sketch.target)?,
                    })
                };
                let firing = instances.firing(&picks, width);
                let other_types = firing.iter().find(|sample| sample.types != firing[0].types);
                examples.extend(firing.iter().take(2).chain(other_types).copied().filter_map(example));
            }
        }
    }
    Ok(examples)
}
