//! The claim itself: a rule that `patc verify` proves changes no answer, wherever the engine fires it.
//!
//! Rules are random, and most are wrong. Those that are proved run on random instances, and LLVM's folder is the judge.

mod grammar;
mod instance;
mod poison;
mod shapes;
#[path = "../support/mod.rs"]
mod support;

use fastrand::Rng;
use grammar::{DEFS, Rule};
use instance::{Instance, LAYOUTS, with_token};
use patc_dsl::load::{NoLibrary, Source};
use patc_engine::rewrite::Options;
use patc_targets::llvm_tool;
use support::{Folder, cases, rewrite, rules, run};

const RULES_IN_A_BATCH: usize = 40;
const INSTANCES: usize = 10;
const TRIALS: usize = 6;

fn is_well_typed(rule: &Rule) -> bool {
    let source = Source { identity: "r".into(), name: "r.pat".into(), text: format!("{DEFS}{}", rule.text) };
    !patc_dsl::analyse(vec![source], &NoLibrary).diagnostics.has_errors()
}

fn proved(all: &[Rule]) -> Vec<&Rule> {
    let text: String = all.iter().map(|rule| rule.text.as_str()).collect();
    let folder = Folder::with(&[("r.pat", &format!("{DEFS}{text}"))]);
    let said = folder.expect(0, "patc verify r.pat --no-cache --timeout 0.3 --budget 3; test $? -le 1");
    let verdicts: Vec<&str> = said.lines().filter(|line| !line.starts_with(' ')).collect();
    assert_eq!(verdicts.len(), all.len(), "{said}");
    all.iter().zip(verdicts).filter(|(_, verdict)| verdict.starts_with("proved")).map(|it| it.0).collect()
}

/// The function of a module, with these values for its parameters.
fn applied(module: &str, name: &str, arguments: &[(&str, String, String)], mode: &str) -> String {
    let (header, rest) = module[module.find("define ").unwrap()..].split_once('\n').unwrap();
    let body: String = rest.split_once("\n}").unwrap().0.lines().map(poison::spelt_out).collect();
    let body = arguments.iter().fold(body, |body, (name, _, value)| with_token(&body, name, value));
    format!("{}@{name}() {mode} {{\n{body}}}\n", header.split_once('@').unwrap().0)
}

/// The lanes of what a function returns, if LLVM has folded all of it.
fn answer(function: &str) -> Option<Vec<String>> {
    let (body, result) = function.split_once("\n}")?.0.split_once("  ret ")?;
    if body.lines().count() > 1 || result.contains(['%', '@']) {
        return None;
    }
    let last_word = |text: &str| text.trim_end_matches([')', '>']).rsplit(' ').next().unwrap().to_owned();
    let plain = |word: String| {
        if ["zeroinitializer", "false", "0.000000e+00", "0xH0000"].contains(&word.as_str()) {
            "0".to_owned()
        } else {
            word
        }
    };
    Some(result.split(", ").map(last_word).map(plain).collect())
}

fn refines(before: &[String], after: &[String]) -> bool {
    let lanes = 0..before.len().max(after.len());
    let is_vague = |lane: &str| lane == "poison" || lane == "undef";
    lanes.map(|at| (&before[at % before.len()], &after[at % after.len()])).all(|(old, new)| is_vague(old) || old == new)
}

#[derive(Default)]
struct Tally {
    proved: usize,
    fired: usize,
    compared: usize,
    miscompiles: Vec<String>,
}

/// For each trial of a rule in a layout: the function before, and after.
fn trials(rng: &mut Rng, rule: &Rule, head: &str, tally: &mut Tally) -> Vec<[String; 2]> {
    let (rules, options) = (rules(&format!("{DEFS}{}", rule.text)), Options { limit: Some(1), ..Options::default() });
    let mut trials = Vec::new();
    for _ in 0..INSTANCES {
        let instance = Instance::new(rng);
        let before = format!("{head}{}", instance.function(rng, &rule.body));
        let (after, fires) =
            rewrite(&before, &rules, &options).unwrap_or_else(|error| panic!("{error}\n{}{before}", rule.text));
        let mode = &before[before.find("\"denormal").unwrap()..before.find(" {\n").unwrap()];
        for _ in (0..TRIALS).filter(|_| fires[0] > 0) {
            let arguments = instance.arguments(rng);
            trials.push([&before, &after].map(|module| applied(module, "trial", &arguments, mode)));
        }
        tally.fired += fires[0] as usize;
    }
    trials
}

fn judge(rng: &mut Rng, proved: &[&Rule], layout: &str, tally: &mut Tally) {
    let head = format!("target datalayout = \"{layout}\"\n@g = global [4096 x i8] zeroinitializer\n");
    let mut all = Vec::new();
    for &rule in proved {
        all.extend(trials(rng, rule, &head, tally).into_iter().map(|pair| (rule, pair)));
    }
    let functions = all.iter().flat_map(|trial| &trial.1).enumerate();
    let module: String = functions.map(|(index, function)| function.replace("@trial", &format!("@f{index}"))).collect();
    let folded = run(&llvm_tool("opt"), &["-S", "-passes=sroa,instsimplify,instsimplify"], head + &module);
    let answers: Vec<Option<Vec<String>>> = folded.split("\ndefine ").skip(1).map(answer).collect();
    assert_eq!(answers.len(), 2 * all.len());
    for ((rule, [before, after]), answers) in all.iter().zip(answers.chunks(2)) {
        let [Some(old), Some(new)] = answers else { continue };
        tally.compared += 1;
        if !refines(old, new) && !tally.miscompiles.iter().any(|known| known.starts_with(&rule.text)) {
            tally
                .miscompiles
                .push(format!("{}in the layout {layout}, {old:?} becomes {new:?}:\n{before}{after}", rule.text));
        }
    }
}

#[test]
fn no_proved_rule_changes_an_answer() {
    let (count, mut tally) = (cases(80), Tally::default());
    for batch in 0..count.div_ceil(RULES_IN_A_BATCH) {
        let mut rng = Rng::with_seed(batch as u64);
        let made = (0..).map(|index| grammar::rule(&mut rng, &format!("r{index}")));
        let all: Vec<Rule> = made.filter(is_well_typed).take(RULES_IN_A_BATCH).collect();
        let (proved, known) = (proved(&all), tally.miscompiles.len());
        tally.proved += proved.len();
        LAYOUTS.into_iter().for_each(|layout| judge(&mut rng, &proved, layout, &mut tally));
        tally.miscompiles[known..].iter().for_each(|miscompile| println!("{miscompile}"));
        let Tally { proved, fired, compared, .. } = tally;
        println!(
            "{} rules: {proved} proved, {fired} rewrites, {compared} answers compared",
            (batch + 1) * RULES_IN_A_BATCH
        );
    }
    assert!(tally.miscompiles.is_empty(), "{} proved rules miscompile", tally.miscompiles.len());
    assert!(8 * tally.proved > count && tally.compared > 10 * tally.proved, "too little was judged");
}
