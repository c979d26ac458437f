//! From kernels to the rules that make them cheaper.
//!
//! It works through the cuts in rounds, the heaviest first. Each step is remembered by what it depends on, so a second
//! run passes quickly over what the first did, and goes on from there.

mod cuts;
mod measure;

use crate::cheaper;
use crate::clock::Deadline;
use crate::generalise::{Aim, Generaliser, outline};
use crate::prove::{PRELUDE, Workshop, is_in_cycle, unsaved};
use crate::sketch::Sketch;
use crate::write::Heading;
use anyhow::anyhow;
use cuts::Cut;
use measure::{Gain, Lab};
use patc_cache::{Cache, Key};
use patc_dsl::load::{Library, Source};
use patc_engine::rewrite::RuleSet;
use patc_targets::cost::Meter;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::time::Duration;

const CUTS_IN_A_ROUND: usize = 96;
/// The most time that one example is given to become a rule.
const TIME_FOR_A_RULE: Duration = Duration::from_secs(45);
/// How many examples of one outline are tried, as long as each gives a rule that is kept.
const MOST_OF_AN_OUTLINE: usize = 3;

pub struct Module {
    pub name: String,
    pub bytes: Vec<u8>,
}

pub struct Request<'a> {
    pub modules: &'a [Module],
    pub cpu: &'a str,
    /// The files of the rules that run before the mined ones.
    pub loaded: Vec<Source>,
    pub library: &'a (dyn Library + Sync),
    /// The default remembers nothing.
    pub cache: Cache,
    pub meter: Meter,
    /// Tells this build of the program from others, whose work is not taken from the cache.
    pub build: &'a str,
    pub deadline: Deadline,
}

/// How far mining has come.
#[derive(Clone, Default)]
pub struct Progress {
    pub modules_read: usize,
    pub cuts: usize,
    pub searched: usize,
    /// The cuts with an equal that the code generator finds cheaper.
    pub cheaper: usize,
    /// The rules that were proved, kept or not.
    pub proved: usize,
    pub kept: usize,
    /// Vector instructions.
    pub saving: i64,
}

pub trait Observer {
    fn progress(&self, progress: &Progress);
    /// A module is left out.
    fn skipped(&self, module: &str, reason: &anyhow::Error);
    /// A rule is kept, and saves this many vector instructions.
    fn found(&self, rule: &str, saving: i64);
    /// The whole file of mined rules: whenever it grows, and at the end if there are none.
    fn rules(&self, text: &str) -> anyhow::Result<()>;
}

/// Results by what they were made from.
struct Memory<'a> {
    cache: Cache,
    build: &'a str,
}

impl Memory<'_> {
    /// What `make` gives is remembered unless it fails.
    fn try_recall<T: Serialize + DeserializeOwned, E>(
        &self,
        input: &impl Serialize,
        make: impl FnOnce() -> Result<T, E>,
    ) -> Result<T, E> {
        let Ok(input) = postcard::to_stdvec(input) else { return make() };
        let key = Key::of(&[self.build.as_bytes(), &input]);
        if let Some(known) = self.cache.get(&key).and_then(|bytes| postcard::from_bytes(&bytes).ok()) {
            return Ok(known);
        }
        let made = make()?;
        postcard::to_stdvec(&made).iter().for_each(|bytes| self.cache.put(&key, bytes));
        Ok(made)
    }
}

/// Time ran out before a step was done.
struct Interrupted;

struct Mined {
    name: String,
    /// The rule with its doc comment, and no `use` line.
    text: String,
    gain: Gain,
}

fn count(number: i64, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

impl Mined {
    /// The rule, with its gain as the last lines of its doc comment.
    fn documented(&self) -> String {
        let Gain { saving, functions, best: (most, function, module) } = &self.gain;
        let (saving, functions) = (count(*saving, "vector instruction"), count(*functions as i64, "function"));
        let place = format!("`{function}` of {module}").replace(char::is_control, " ");
        self.text.replacen(
            "\nrule ",
            &format!("\n/// It saves {saving} in {functions}, {most} of them in {place}.\nrule "),
            1,
        )
    }
}

/// A file of rules, which has the prelude if any needs it.
fn file<'a>(rules: impl Iterator<Item = &'a Mined>, workshop: &Workshop) -> String {
    let text = rules.map(Mined::documented).collect::<Vec<String>>().join("\n");
    if workshop.compile(vec![unsaved(text.clone())]).is_ok() { text } else { format!("{PRELUDE}\n{text}") }
}

struct Miner<'a> {
    request: &'a Request<'a>,
    observer: &'a dyn Observer,
    workshop: &'a Workshop<'a>,
    memory: Memory<'a>,
    lab: Lab<'a>,
    /// Tells the loaded rules, the modules and the CPU from others.
    setting: Key,
    /// Each module that could be read, after the loaded rules.
    bitcodes: Vec<(usize, Vec<u8>)>,
    /// The loaded rules, and then the kept ones, the best first.
    rules: RuleSet,
    kept: Vec<Mined>,
    /// How many more examples of each outline may be tried.
    outlines: FxHashMap<String, usize>,
    progress: Progress,
}

impl Miner<'_> {
    fn report(&mut self, change: impl FnOnce(&mut Progress)) {
        change(&mut self.progress);
        self.observer.progress(&self.progress);
    }

    fn compile(&self, mined: String) -> anyhow::Result<patc_dsl::Analysis> {
        self.workshop.compile([&self.request.loaded[..], &[unsaved(mined)]].concat()).map_err(|errors| anyhow!(errors))
    }

    fn cuts(&mut self, rules_key: &str) -> Vec<Cut> {
        let on_done = |modules_read: usize| self.observer.progress(&Progress { modules_read, ..Progress::default() });
        let mut found = Vec::new();
        for (index, prepared) in self.lab.prepare(&self.rules, &self.memory, rules_key, on_done).into_iter().enumerate()
        {
            match prepared {
                Ok(prepared) => {
                    self.bitcodes.push((index, prepared.bitcode));
                    found.extend(prepared.cuts);
                }
                Err(error) => self.observer.skipped(&self.request.modules[index].name, &error),
            }
        }
        let cuts = cuts::merged(found);
        self.report(|progress| (progress.modules_read, progress.cuts) = (self.request.modules.len(), cuts.len()));
        cuts
    }

    /// For each cut that has a cheaper equal, the one that the code generator likes best; the smallest cuts first.
    fn examples(&mut self, cuts: &[Cut]) -> anyhow::Result<Vec<Sketch>> {
        let (memory, deadline) = (&self.memory, self.request.deadline);
        let search = |cut: &Cut| {
            let find =
                || if deadline.has_passed() { Err(Interrupted) } else { Ok(cheaper::find(&cut.sketch, true, true)) };
            memory.try_recall(&("cheaper", &cut.sketch), find).ok()
        };
        let found: Vec<Vec<Sketch>> = self.workshop.threads.install(|| cuts.par_iter().filter_map(search).collect());
        let all: Vec<&Sketch> = found.iter().flatten().collect();
        let mut savings = if all.is_empty() { Vec::new() } else { self.lab.savings(&all, &self.rules)? }.into_iter();
        let mut examples: Vec<Sketch> = Vec::new();
        for options in &found {
            let measured: Vec<(&Sketch, i64)> = options.iter().zip(savings.by_ref()).collect();
            examples
                .extend(measured.into_iter().rev().max_by_key(|it| it.1).filter(|it| it.1 > 0).map(|it| it.0.clone()));
        }
        examples.sort_by_key(|example| example.source.size());
        self.report(|progress| {
            (progress.searched, progress.cheaper) = (progress.searched + found.len(), progress.cheaper + examples.len())
        });
        Ok(examples)
    }

    /// The proved rule that each example gives, if it does.
    fn generalise(&self, examples: &[(String, Sketch)]) -> Vec<Option<String>> {
        let (workshop, memory, whole) = (self.workshop, &self.memory, self.request.deadline);
        let heading = Heading { is_for_amdgpu: true, ..Heading::default() };
        let infer = |example: &Sketch| {
            let deadline = Deadline::after(whole.left().min(TIME_FOR_A_RULE));
            let generaliser =
                Generaliser { workshop, heading: &heading, aim: Aim::Saving, opens_operations: false, deadline };
            let inferred = if whole.has_passed() { None } else { generaliser.run(example).ok() };
            if whole.has_passed() { Err(Interrupted) } else { Ok(inferred.map(|inferred| inferred.text)) }
        };
        let recall =
            |(_, example): &(String, Sketch)| memory.try_recall(&("rule", example), || infer(example)).ok().flatten();
        // Plain threads, since one of the pool that waits for a proof would start on another example meanwhile.
        std::thread::scope(|scope| {
            let start = |example| {
                std::thread::Builder::new()
                    .stack_size(patc_targets::worker::STACK_BYTES)
                    .spawn_scoped(scope, move || recall(example))
            };
            let running: Vec<_> = examples.iter().map(start).collect();
            running.into_iter().map(|thread| thread.ok()?.join().ok()?).collect()
        })
    }

    /// A proved rule under a name that no other has.
    fn named(&self, file: &str) -> Option<Mined> {
        let text = file.trim_start_matches(PRELUDE).trim_start();
        let stem = text.split_once("\nrule ")?.1.split(' ').next()?;
        let is_free = |name: &String| self.rules.program.rules.iter().all(|rule| rule.name != *name);
        let name =
            [stem.to_owned()].into_iter().chain((2..).map(|number: usize| format!("{stem}_{number}"))).find(is_free)?;
        let text = text.replacen(&format!("\nrule {stem} "), &format!("\nrule {name} "), 1);
        Some(Mined { name, text: patc_dsl::format::format(&text).ok()?, gain: Gain::default() })
    }

    /// What a rule saves beside the kept ones: nothing if it harms a function, or if it and others undo each other.
    fn assess(&self, rule: &Mined) -> Result<Gain, Interrupted> {
        let alone = self.workshop.compile(vec![unsaved(file([rule].into_iter(), self.workshop))]);
        let (Ok(alone), Ok(all)) = (alone, self.compile(file(self.kept.iter().chain([rule]), self.workshop))) else {
            return Ok(Gain::default());
        };
        let modules = self.lab.fired_in(&RuleSet::new(alone.program), &self.bitcodes);
        let gain =
            self.lab.gain(&RuleSet::new(all.program.clone()), &modules, self.request.deadline).ok_or(Interrupted)?;
        Ok(if gain.saving > 0 && is_in_cycle(&all, &rule.name) { Gain::default() } else { gain })
    }

    /// Keeps a rule if it pays, and says whether it does.
    fn consider(&mut self, text: &str) -> anyhow::Result<bool> {
        self.report(|progress| progress.proved += 1);
        let Some(mut rule) = self.named(text) else { return Ok(false) };
        let others: Vec<&str> = self.kept.iter().map(|kept| kept.text.as_str()).collect();
        rule.gain = self
            .memory
            .try_recall(&("gain", self.setting, others, &rule.text), || self.assess(&rule))
            .unwrap_or_default();
        let saving = rule.gain.saving;
        if saving <= 0 {
            return Ok(false);
        }
        self.observer.found(&rule.name, saving);
        let place = self.kept.partition_point(|kept| kept.gain.saving >= saving);
        self.kept.insert(place, rule);
        let text = file(self.kept.iter(), self.workshop);
        self.rules = RuleSet::new(self.compile(text.clone())?.program);
        self.observer.rules(&text)?;
        self.report(|progress| (progress.kept, progress.saving) = (progress.kept + 1, progress.saving + saving));
        Ok(true)
    }

    fn round(&mut self, cuts: &[Cut]) -> anyhow::Result<()> {
        let mut waiting: Vec<(String, Sketch)> =
            self.examples(cuts)?.into_iter().map(|it| (outline(&it), it)).collect();
        let cores = self.workshop.threads.current_num_threads();
        while !waiting.is_empty() && !self.request.deadline.has_passed() {
            let mut batch: Vec<(String, Sketch)> = Vec::new();
            for (outline, example) in std::mem::take(&mut waiting) {
                let tries_left = *self.outlines.entry(outline.clone()).or_insert(MOST_OF_AN_OUTLINE);
                let has_room = batch.len() < cores && batch.iter().all(|other| other.0 != outline);
                if tries_left > 0 {
                    if has_room { &mut batch } else { &mut waiting }.push((outline, example));
                }
            }
            let kept_before = self.kept.len();
            for ((outline, _), text) in batch.iter().zip(self.generalise(&batch)) {
                let is_kept = text.map_or(Ok(false), |text| self.consider(&text))?;
                self.outlines.entry(outline.clone()).and_modify(|left| *left = if is_kept { *left - 1 } else { 0 });
            }
            if self.kept.len() > kept_before && !waiting.is_empty() {
                let examples: Vec<&Sketch> = waiting.iter().map(|waiting| &waiting.1).collect();
                let mut savings = self.lab.savings(&examples, &self.rules)?.into_iter();
                waiting.retain(|_| savings.next().is_some_and(|saving| saving > 0));
            }
        }
        Ok(())
    }
}

/// Mines until the deadline, or until every cut has been searched. It forks, so no other thread may be at work.
pub fn mine(request: &Request, observer: &dyn Observer) -> anyhow::Result<Progress> {
    let workshop = Workshop::new(request.library)?;
    let loaded = workshop.compile(request.loaded.clone()).map_err(|errors| anyhow!(errors))?;
    let rules_key: String = loaded.sources.files.iter().map(|file| format!("{}\0", file.source.text)).collect();
    let modules = request.modules.iter().flat_map(|module| [module.name.as_bytes(), &module.bytes]);
    let setting =
        Key::of(&[rules_key.as_bytes(), request.cpu.as_bytes()].into_iter().chain(modules).collect::<Vec<&[u8]>>());
    let mut miner = Miner {
        request,
        observer,
        workshop: &workshop,
        memory: Memory { cache: request.cache.clone(), build: request.build },
        lab: Lab { modules: request.modules, cpu: request.cpu, meter: &request.meter },
        setting,
        bitcodes: Vec::new(),
        rules: RuleSet::new(loaded.program),
        kept: Vec::new(),
        outlines: FxHashMap::default(),
        progress: Progress::default(),
    };
    let cuts = miner.cuts(&rules_key);
    anyhow::ensure!(!miner.bitcodes.is_empty(), "no module could be mined");
    for round in cuts.chunks(CUTS_IN_A_ROUND).take_while(|_| !request.deadline.has_passed()) {
        miner.round(round)?;
    }
    if miner.kept.is_empty() {
        observer.rules("// No rule was found that saves anything.\n")?;
    }
    let progress = miner.progress;
    workshop.finish().map(|()| progress)
}
