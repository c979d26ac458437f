//! Measures modules without and with rules, and then without each rule that fired.

use super::edit;
use crate::files;
use crate::rules::Loaded;
use indicatif::{ProgressBar, ProgressStyle};
use patc_engine::rewrite::Options;
use patc_targets::LoadedModule;
use patc_targets::cost::{Change, Function, Measurement, Meter, Source, Trial, compare};
use patc_targets::rewrite::Job;
use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;
use std::rc::Rc;

pub struct Plan<'a> {
    pub rules: &'a Loaded,
    pub options: Options,
    pub baseline: Option<&'a Loaded>,
    pub assumed: &'a [String],
    pub pipeline: Option<&'a str>,
    pub by_rule: bool,
    pub meter: Meter,
}

#[derive(Clone)]
pub struct Module {
    /// The file or folder that the user named.
    pub path: String,
    pub file: String,
    /// Or why they could not be read.
    pub bytes: Result<Rc<[u8]>, String>,
    pub cpu: Option<String>,
}

impl Module {
    pub fn read(path: &Path, file: &Path) -> Module {
        let bytes = files::read_module(file).map(Rc::from).map_err(|error| format!("{error:#}"));
        Module { path: path.display().to_string(), file: file.display().to_string(), bytes, cpu: None }
    }

    fn source(&self) -> Source<'_> {
        let bytes = self.bytes.as_deref().unwrap_or_default();
        Source { name: &self.file, bytes, triple: None, cpu: self.cpu.as_deref() }
    }

    fn failure(&self, reason: &impl fmt::Display) -> Failure {
        let reason = format!("{reason:#}").trim_start_matches("error: ").to_owned();
        Failure { file: self.file.clone(), cpu: self.cpu.clone(), reason }
    }
}

/// A module that is in no figure.
pub struct Failure {
    pub file: String,
    pub cpu: Option<String>,
    pub reason: String,
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let cpu = self.cpu.as_ref().map_or(String::new(), |cpu| format!(" for {cpu}"));
        write!(f, "{} was not measured{cpu}: {}", self.file, self.reason)
    }
}

/// One module on one CPU.
pub struct Measured {
    pub module: Module,
    pub cpu: String,
    before: Rc<[Function]>,
    after: Measurement,
    /// By rule, the code with all the other rules.
    without: BTreeMap<usize, Rc<[Function]>>,
}

impl Measured {
    fn rows<'a>(&'a self, before: &'a [Function]) -> impl Iterator<Item = Row<'a>> {
        compare(before, &self.after.functions).into_iter().map(|change| Row { place: self, change })
    }
}

/// One function on one CPU.
#[derive(Clone, Copy)]
pub struct Row<'a> {
    pub place: &'a Measured,
    pub change: Change<'a>,
}

/// What one rule adds to all the others, on one CPU.
pub struct Effect<'a> {
    pub rule: &'a str,
    pub fires: u64,
    /// The functions of the modules where it fired, without it and with it.
    pub rows: Vec<Row<'a>>,
}

impl<'a> Effect<'a> {
    pub fn vector_saving(&self) -> i64 {
        self.rows.iter().map(|row| row.change.vector_saving()).sum()
    }

    /// The functions that it makes dearer, the worst first.
    pub fn harms(&self) -> Vec<Row<'a>> {
        worst_first(self.rows.iter().copied())
    }
}

/// Those that have more vector instructions, or are worse; the worse ones first.
pub fn worst_first<'a>(rows: impl Iterator<Item = Row<'a>>) -> Vec<Row<'a>> {
    let mut rows: Vec<Row> = rows.filter(|row| row.change.is_worse() || row.change.vector_saving() < 0).collect();
    rows.sort_by_key(|row| (!row.change.is_worse(), row.change.vector_saving()));
    rows
}

#[derive(Default)]
pub struct Study {
    rules: Vec<String>,
    measured: Vec<Measured>,
    pub failures: Vec<Failure>,
}

impl Plan<'_> {
    fn editor<'a>(
        &'a self,
        rules: Option<&'a Loaded>,
        options: Options,
    ) -> impl Fn(&mut LoadedModule) -> anyhow::Result<Vec<u64>> + 'a {
        move |unit| {
            let job = |loaded: &'a Loaded| Job {
                rules: &loaded.rules,
                options: &options,
                assumed: self.assumed,
                observer: None,
            };
            edit(unit, rules.zip(rules.map(job).as_ref()), self.pipeline)
        }
    }

    fn options_without(&self, rule: usize) -> Options {
        let mut options = self.options.clone();
        options.disabled[rule] = true;
        options
    }

    fn measure(&self, doing: &'static str, trials: &[Trial]) -> anyhow::Result<Vec<anyhow::Result<Measurement>>> {
        let style = ProgressStyle::with_template("{bar:30} {pos}/{len} {wide_msg}")?;
        let bar = ProgressBar::new(trials.len() as u64).with_style(style).with_message(doing);
        bar.tick();
        let results = self.meter.measure(trials, |done| bar.set_position(done as u64));
        bar.finish_and_clear();
        Ok(results)
    }
}

impl Study {
    pub fn new(plan: &Plan, modules: &[Module]) -> anyhow::Result<Study> {
        let rules = plan.rules.rules.program.rules.iter().map(|rule| rule.name.clone()).collect();
        let mut study = Study { rules, ..Study::default() };
        study.measure_both_sides(plan, modules)?;
        if plan.by_rule {
            study.leave_each_rule_out(plan)?;
        }
        Ok(study)
    }

    fn measure_both_sides(&mut self, plan: &Plan, modules: &[Module]) -> anyhow::Result<()> {
        self.failures.extend(modules.iter().filter_map(|module| Some(module.failure(module.bytes.as_ref().err()?))));
        let readable = || modules.iter().filter(|module| module.bytes.is_ok());
        let sides =
            [plan.editor(plan.baseline, Options::default()), plan.editor(Some(plan.rules), plan.options.clone())];
        let trials = readable().flat_map(|module| sides.iter().map(|edit| Trial { source: module.source(), edit }));
        let mut results = plan.measure("generating code", &Vec::from_iter(trials))?.into_iter();
        for module in readable() {
            match results.next().zip(results.next()) {
                Some((Ok(Measurement { cpu, functions: before, .. }), Ok(after))) => {
                    self.measured.push(Measured {
                        module: module.clone(),
                        cpu,
                        before,
                        after,
                        without: BTreeMap::new(),
                    });
                }
                Some((Err(error), _)) => self.failures.push(module.failure(&error)),
                Some((_, Err(error))) => self.failures.push(module.failure(&error.context("with the rules"))),
                None => {}
            }
        }
        Ok(())
    }

    fn leave_each_rule_out(&mut self, plan: &Plan) -> anyhow::Result<()> {
        let mut wanted: Vec<(usize, usize)> = Vec::new();
        for (place, measured) in self.measured.iter().enumerate() {
            let fired = measured.after.fires.iter().enumerate().filter(|(_, fires)| **fires > 0);
            wanted.extend(fired.map(|(rule, _)| (place, rule)));
        }
        let editors =
            Vec::from_iter(wanted.iter().map(|&(_, rule)| plan.editor(Some(plan.rules), plan.options_without(rule))));
        let sources = wanted.iter().map(|&(place, _)| self.measured[place].module.source());
        let trials: Vec<Trial> = sources.zip(&editors).map(|(source, edit)| Trial { source, edit }).collect();
        for (result, (place, rule)) in plan.measure("leaving out each rule", &trials)?.into_iter().zip(wanted) {
            let measured = &mut self.measured[place];
            match result.map_err(|error| error.context(format!("without the rule `{}`", self.rules[rule]))) {
                Ok(without) => drop(measured.without.insert(rule, without.functions)),
                Err(error) => self.failures.push(measured.module.failure(&error)),
            }
        }
        Ok(())
    }

    /// In the order of their first modules.
    pub fn cpus(&self) -> Vec<&str> {
        distinct(self.measured.iter().map(|measured| measured.cpu.as_str()))
    }

    pub fn rows(&self) -> impl Iterator<Item = Row<'_>> {
        self.measured.iter().flat_map(|measured| measured.rows(&measured.before))
    }

    pub fn rows_on(&self, cpu: &str) -> Vec<Row<'_>> {
        self.rows().filter(|row| row.place.cpu == cpu).collect()
    }

    /// Each rule that was left out, the greatest saving first.
    pub fn effects_on(&self, cpu: &str) -> Vec<Effect<'_>> {
        let mut effects: BTreeMap<usize, Effect> = BTreeMap::new();
        for measured in self.measured.iter().filter(|measured| measured.cpu == cpu) {
            for (&rule, without) in &measured.without {
                let effect =
                    effects.entry(rule).or_insert(Effect { rule: &self.rules[rule], fires: 0, rows: Vec::new() });
                effect.fires += measured.after.fires[rule];
                effect.rows.extend(measured.rows(without));
            }
        }
        let mut effects: Vec<Effect> = effects.into_values().collect();
        effects.sort_by_key(|effect| -effect.vector_saving());
        effects
    }
}

/// Each name once, in the order of first sight.
pub fn distinct<'a>(names: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut seen = std::collections::HashSet::new();
    names.filter(|name| seen.insert(*name)).collect()
}
