//! From one instance of each rule of `std.algebra`, `patc infer` should find its way back to the rule.
//!
//! `PATC_RULES=a,b` picks some rules, and shows what is inferred for each.

use crate::Bench;
use crate::measure::output;
use patc::Loaded;
use patc_dsl::print;
use patc_dsl::rules::Rule;
use patc_synth::Compiled;
use patc_synth::export::{self, AMDGPU_TRIPLE, Example};
use std::collections::BTreeMap;
use std::time::Instant;

/// How much of a rule comes back, from the most to the least.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Reach {
    Whole,
    /// All examples of the instance's own alternative and operations.
    Shape,
    Narrow,
    NoRule,
    NoInstance,
}

impl Reach {
    fn words(self) -> &'static str {
        match self {
            Reach::Whole => "fires on all examples",
            Reach::Shape => "misses only other alternatives or operations",
            Reach::Narrow => "misses other constants, types or predicates",
            Reach::NoRule => "no rule is inferred",
            Reach::NoInstance => "no instance can be made",
        }
    }
}

impl Bench {
    /// For each example, whether the rules of a file change it.
    fn changed(&self, rules: &str, examples: &[Example]) -> anyhow::Result<Vec<bool>> {
        let numbered =
            examples.iter().enumerate().map(|(index, it)| it.source.replace("@src(", &format!("@f{index}(")));
        let module = self.file("examples.ll", &(AMDGPU_TRIPLE.to_owned() + &numbered.collect::<String>()))?;
        let bodies = |options: &[&str]| {
            let text = output(&[&[&self.patc, "opt", &module, "-p", rules], options].concat())?;
            let body = |function: &str| function.split("\n}").next().unwrap_or_default().to_owned();
            anyhow::Ok(text.split("\ndefine ").skip(1).map(body).collect::<Vec<String>>())
        };
        Ok(bodies(&["--limit", "0"])?.iter().zip(bodies(&[])?).map(|(before, after)| *before != after).collect())
    }

    /// With the seconds that inference took, and what it printed.
    fn reach(&self, rules: Compiled, rule: &Rule) -> anyhow::Result<(Reach, Option<f64>, String)> {
        let mut examples = export::examples(rules, rule).unwrap_or_default();
        let original = self.file("original.pat", &print::standalone(rule, rules.program, rules.sources))?;
        let mut fires = self.changed(&original, &examples)?.into_iter();
        examples.retain(|_| fires.next() == Some(true));
        let Some(first) = examples.first() else { return Ok((Reach::NoInstance, None, String::new())) };
        let text = format!("{}{}", first.source, first.target);
        let (pair, start) = (self.file("pair.ll", &text)?, Instant::now());
        let inferred = output(&[&self.patc, "infer", &pair, "--operations"]);
        let seconds = Some(start.elapsed().as_secs_f64());
        let Ok(inferred) = inferred else { return Ok((Reach::NoRule, seconds, text)) };
        let changed = self.changed(&self.file("inferred.pat", &inferred)?, &examples)?;
        let missed: Vec<&Example> = examples.iter().zip(changed).filter(|it| !it.1).map(|it| it.0).collect();
        Ok(match missed.iter().find(|example| example.shape == first.shape) {
            Some(example) => (Reach::Narrow, seconds, format!("{text}{inferred}It misses:\n{}", example.source)),
            None => (if missed.is_empty() { Reach::Whole } else { Reach::Shape }, seconds, inferred),
        })
    }

    pub fn round_trip(&self) -> anyhow::Result<()> {
        let (loaded, picked) = (Loaded::new(&["std.algebra"], false)?, std::env::var("PATC_RULES").ok());
        let rules = Compiled { program: &loaded.rules.program, sources: &loaded.sources };
        let is_picked = |rule: &&Rule| picked.as_ref().is_none_or(|names| names.split(',').any(|it| it == rule.name));
        let (mut reached, mut times) = (BTreeMap::<Reach, Vec<&str>>::new(), Vec::new());
        for rule in rules.program.rules.iter().filter(is_picked) {
            let (reach, seconds, text) = self.reach(rules, rule)?;
            if picked.is_some() {
                eprintln!("== {}: {}, in {:.1} s\n{text}", rule.name, reach.words(), seconds.unwrap_or(0.0));
            }
            reached.entry(reach).or_default().push(&rule.name);
            times.extend(seconds);
        }
        let all: usize = reached.values().map(Vec::len).sum();
        println!("\n| the rule inferred from one instance | rules | share | which |\n|---|---|---|---|");
        for (reach, names) in &reached {
            let which = if *reach > Reach::Shape { names.join(", ") } else { String::new() };
            println!("| {} | {} | {}% | {which} |", reach.words(), names.len(), 100 * names.len() / all);
        }
        times.sort_by(f64::total_cmp);
        times.get(times.len() / 2).iter().for_each(|median| println!("\nThe median is {median:.1} s."));
        Ok(())
    }
}
