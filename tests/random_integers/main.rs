//! Random integer functions give the same results before and after `-p std`, wherever they are defined.
//!
//! The functions grow from the library's own patterns, so that its rules fire, and narrowly miss. Both versions run on
//! this machine. A machine cannot see poison, so an interpreter also checks that the rules have added none.
//!
//! `PATC_ROUNDS=N` runs N batches, and `PATC_SEED=N` starts from another seed.

mod generate;
mod host;
#[path = "../support/interpret.rs"]
mod interpret;

use generate::Generator;
use interpret::{Function, Value};
use patc_dsl::load::{Library, Source};
use patc_dsl::rules::Rule;
use patc_dsl::syntax::Import;
use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;

const FUNCTIONS_PER_RULE: usize = 16;
const INPUTS_PER_FUNCTION: usize = 24;

struct Patterns;

fn source(path: &Path) -> Source {
    let name = path.display().to_string();
    Source { identity: name.clone(), name, text: std::fs::read_to_string(path).unwrap() }
}

impl Library for Patterns {
    fn import(&self, _: &Source, import: &Import) -> Result<Source, String> {
        let Import::Bundled(name) = import else { return Err("the library uses only bundled files".to_owned()) };
        Ok(source(&Path::new(&name.replacen("std", "patterns", 1).replace('.', "/")).with_extension("pat")))
    }
}

fn rules(path: &str) -> Vec<Rule> {
    let files = walkdir::WalkDir::new(path).sort_by_file_name().into_iter().map(Result::unwrap);
    let sources = files.filter(|entry| entry.file_type().is_file()).map(|entry| source(entry.path())).collect();
    let analysis = patc_dsl::analyse(sources, &Patterns);
    assert!(!analysis.diagnostics.has_errors(), "{}", analysis.diagnostics.render(&analysis.sources, false));
    analysis.program.rules
}

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |number| number.parse().unwrap())
}

/// The module after `-p std`, and the rules that fired.
fn rewrite(module: &str, folder: &Path) -> (String, Vec<String>) {
    std::fs::write(folder.join("in.ll"), module).unwrap();
    let mut patc = Command::new(env!("CARGO_BIN_EXE_patc"));
    let done = patc.args(["opt", "in.ll", "-p", "std", "--stats"]).current_dir(folder).output().unwrap();
    let [output, stats] = [done.stdout, done.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert!(done.status.success(), "{stats}");
    (output, stats.lines().filter_map(|line| line.split_whitespace().next()).map(str::to_owned).collect())
}

/// Whether `actual` has every lane that `expected` defines.
fn refines(expected: &Value, actual: &Value) -> bool {
    expected.len() == actual.len() && expected.iter().zip(actual).all(|(a, b)| a.is_none() || a == b)
}

/// Checks one batch, and gives the rules that fired and how many calls it compared.
fn check_batch(seed: u64, library: &[Rule], noise: &[Rule]) -> (Vec<String>, usize) {
    let (mut generator, folder) = (Generator::new(seed, library, noise), tempfile::tempdir().unwrap());
    let seeds = library.iter().flat_map(|rule| std::iter::repeat_n(rule, FUNCTIONS_PER_RULE));
    let (texts, constants): (Vec<String>, Vec<Vec<u128>>) = seeds.filter_map(|rule| generator.function(rule)).unzip();
    let module = texts.concat();
    let (rewritten, fired) = rewrite(&module, folder.path());
    let (before, after) = (Function::all_in(&module), Function::all_in(&rewritten));
    assert_eq!(before.len(), after.len());

    let describe = |index: usize, inputs: &[Value], expected: &Value| {
        format!("seed {seed}, on {inputs:?}, expected {expected:?}\n{}\n{}", before[index].text, after[index].text)
    };
    let (mut calls, mut results) = (Vec::new(), Vec::new());
    for (index, function) in before.iter().enumerate() {
        for _ in 0..INPUTS_PER_FUNCTION {
            let inputs: Vec<Value> = function.parameters().map(|ty| generator.input(ty, &constants[index])).collect();
            let Some(expected) = function.run(&inputs, None).filter(|it| it.iter().any(Option::is_some)) else {
                continue;
            };
            let actual = after[index].run(&inputs, Some(0));
            let agrees = actual.as_ref().is_some_and(|actual| refines(&expected, actual));
            assert!(agrees, "interpreted {actual:?}, {}", describe(index, &inputs, &expected));
            calls.push((index, inputs));
            results.push(expected);
        }
    }
    for (module, when) in [(&module, "before"), (&rewritten, "after")] {
        let actual = host::run(module, &before, &calls, folder.path());
        assert_eq!(actual.len(), calls.len());
        for (((index, inputs), expected), actual) in calls.iter().zip(&results).zip(actual) {
            assert!(refines(expected, &actual), "ran {when}: {actual:?}, {}", describe(*index, inputs, expected));
        }
    }
    assert!(calls.len() * 2 > before.len() * INPUTS_PER_FUNCTION, "most calls were undefined");
    (fired, calls.len())
}

#[test]
fn random_functions_agree_before_and_after() {
    let (library, noise) = (rules("patterns/algebra"), rules("tests/random_integers/noise.pat"));
    let mut silent: BTreeSet<&str> = library.iter().map(|rule| rule.name.as_str()).collect();
    let (first, mut calls) = (setting("PATC_SEED", 1), 0);
    for seed in first..first + setting("PATC_ROUNDS", 1) {
        let (fired, compared) = check_batch(seed, &library, &noise);
        silent.retain(|rule| !fired.iter().any(|name| name == rule));
        calls += compared;
    }
    println!("{calls} calls agree; of {} rules, {} never fired: {silent:?}", library.len(), silent.len());
    assert!(silent.len() * 5 < library.len(), "too many rules never fired: {silent:?}");
}

#[test]
fn every_library_rule_fires_in_a_pair_and_no_near_miss_does() {
    let mut untested: BTreeSet<String> = rules("patterns/algebra").into_iter().map(|rule| rule.name).collect();
    for entry in std::fs::read_dir("tests/pairs/algebra").unwrap() {
        let path = entry.unwrap().path().display().to_string();
        let text = std::fs::read_to_string(&path).unwrap();
        let is_count = |(_, count): &(&str, &str)| count.parse::<u32>().is_ok();
        for (rule, _) in text.lines().filter_map(|line| line.split_once(' ')).filter(is_count) {
            assert!(!path.ends_with("-misses.expected"), "`{rule}` fires in {path}");
            untested.remove(rule);
        }
    }
    assert!(untested.is_empty(), "no pair fires {untested:?}");
}
