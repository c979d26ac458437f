//! All that mining asks of LLVM: the cuts of each module, where a rule fires, and what it saves. Each runs in workers.

use super::cuts::{self, Cut};
use super::{Memory, Module};
use crate::clock::Deadline;
use crate::export::AMDGPU_TRIPLE;
use crate::export::ir::{Style, Writer, openness};
use crate::sketch::Sketch;
use crate::space::Space;
use crate::term::Term;
use crate::write::Names;
use patc_engine::rewrite::{Options, RuleSet};
use patc_targets::cost::{Meter, Source, Trial, compare};
use patc_targets::inkwell::context::Context;
use patc_targets::rewrite::Job;
use patc_targets::worker::Pool;
use patc_targets::{Emit, LoadedModule, Request};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// A rule that has saved nothing in this many of the modules where it fires is given up.
const PATIENCE: usize = 4;

/// A module after the loaded rules.
#[derive(Serialize, Deserialize)]
pub struct Prepared {
    pub bitcode: Vec<u8>,
    pub cuts: Vec<Cut>,
}

/// What a rule does to the modules.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Gain {
    /// Vector instructions.
    pub saving: i64,
    pub functions: usize,
    /// The largest saving in one function, with its name and its module's.
    pub best: (i64, String, String),
}

pub struct Lab<'a> {
    pub modules: &'a [Module],
    pub cpu: &'a str,
    pub meter: &'a Meter,
}

fn apply(unit: &mut LoadedModule, rules: &RuleSet, options: &Options) -> anyhow::Result<Vec<u64>> {
    let report = unit.rewrite(&Job { rules, options, assumed: &[], observer: None })?;
    anyhow::ensure!(report.faults.is_empty(), "the rules report an error or never stop; `patc opt` shows where");
    Ok(report.fires)
}

/// Runs a job for each index in workers, on all cores.
fn in_workers<T: Serialize + DeserializeOwned>(
    count: usize,
    job: impl Fn(usize) -> anyhow::Result<T>,
    mut on_done: impl FnMut(usize),
) -> Vec<anyhow::Result<T>> {
    let (mut pool, mut waiting, mut answers) = (Pool::new(None), 0..count, Vec::new());
    loop {
        while pool.has_room()
            && let Some(index) = waiting.next()
        {
            pool.start(index, || Ok(postcard::to_stdvec(&job(index)?)?));
        }
        let Some((index, answer)) = pool.wait() else { break };
        answers.push((index, answer.and_then(|bytes| Ok(postcard::from_bytes(&bytes)?))));
        on_done(answers.len());
    }
    answers.sort_by_key(|answer| answer.0);
    answers.into_iter().map(|answer| answer.1).collect()
}

/// An example's pattern and result as two functions, with the other uses and the uniform inputs that it had.
fn functions(example: &Sketch, number: usize) -> Option<String> {
    let seeds = Space::new(example).seeds();
    let sample = seeds.iter().max_by_key(|seed| openness(example, seed))?;
    let is_shared = |term: &Term| term.operation().is_some_and(|operation| operation.is_shared);
    let style = Style {
        used: example.matched().into_iter().filter(is_shared).collect(),
        uniform: example.source.params().into_iter().filter(|&param| example.params[param].is_uniform).collect(),
        ..Style::default()
    };
    let function = |name: &str, returned: &Term| {
        Writer::new(example, sample, &style, &Names::default()).function(&format!("{name}{number}"), &[], returned)
    };
    Some(function("src", &example.source)? + &function("tgt", &example.target)?)
}

impl Lab<'_> {
    fn read<'c>(&'c self, context: &'c Context, name: &str, bytes: &[u8]) -> anyhow::Result<LoadedModule<'c>> {
        LoadedModule::read(
            context,
            bytes.to_vec(),
            name,
            Request { triple: None, cpu: Some(self.cpu), emit: Emit::Bitcode },
        )
    }

    /// `rules_key` tells the loaded rules from others.
    pub fn prepare(
        &self,
        rules: &RuleSet,
        memory: &Memory,
        rules_key: &str,
        on_done: impl FnMut(usize),
    ) -> Vec<anyhow::Result<Prepared>> {
        let prepare = |Module { name, bytes }: &Module| {
            let context = Context::create();
            let mut unit = self.read(&context, name, bytes)?;
            apply(&mut unit, rules, &Options::default())?;
            let mut found = Vec::new();
            unit.inspect(&mut |definition, ir| {
                // clang gives each OpenCL kernel a second copy of its body.
                if !definition.name().starts_with("__clang_ocl_kern") {
                    found.extend(cuts::of_function(ir));
                }
            });
            Ok(Prepared { bitcode: unit.emit()?, cuts: cuts::merged(found) })
        };
        let remembered = |index: usize| {
            let module = &self.modules[index];
            memory.try_recall(&("cuts", rules_key, self.cpu, &module.bytes), || prepare(module))
        };
        in_workers(self.modules.len(), remembered, on_done)
    }

    /// The vector instructions that each example saves as a function of its own, after `rules`.
    pub fn savings(&self, examples: &[&Sketch], rules: &RuleSet) -> anyhow::Result<Vec<i64>> {
        let text: String =
            examples.iter().enumerate().filter_map(|(number, example)| functions(example, number)).collect();
        let module = format!("{AMDGPU_TRIPLE}{text}");
        let source = Source { name: "the candidates", bytes: module.as_bytes(), triple: None, cpu: Some(self.cpu) };
        let edit = |unit: &mut LoadedModule| apply(unit, rules, &Options::default());
        let measured = self.meter.measure(&[Trial { source, edit: &edit }], |_| ()).remove(0)?;
        let cost = |name: String| {
            measured.functions.iter().find(|it| it.name == name).map(|it| it.cost.instructions.vector.cast_signed())
        };
        Ok((0..examples.len())
            .map(|number| {
                cost(format!("src{number}")).zip(cost(format!("tgt{number}"))).map_or(0, |(old, new)| old - new)
            })
            .collect())
    }

    /// The modules in which `rule` fires, the smallest first. `bitcodes` has each after the loaded rules.
    pub fn fired_in(&self, rule: &RuleSet, bitcodes: &[(usize, Vec<u8>)]) -> Vec<usize> {
        let fires = |index: usize| {
            let (context, (module, bitcode)) = (Context::create(), &bitcodes[index]);
            let mut unit = self.read(&context, &self.modules[*module].name, bitcode)?;
            Ok(apply(&mut unit, rule, &Options::default())?.iter().any(|&fires| fires > 0))
        };
        let answers = in_workers(bitcodes.len(), fires, |_| ());
        // A rule that fails somewhere is measured there too, and so rejected.
        let mut modules: Vec<usize> =
            bitcodes.iter().zip(answers).filter(|it| !matches!(it.1, Ok(false))).map(|it| it.0.0).collect();
        modules.sort_by_key(|&module| self.modules[module].bytes.len());
        modules
    }

    /// What the last of `rules` adds to the others in these modules: nothing, if it makes any function worse.
    /// `None` if time runs out.
    pub fn gain(&self, rules: &RuleSet, modules: &[usize], deadline: Deadline) -> Option<Gain> {
        let count = rules.program.rules.len();
        let without = Options { disabled: (0..count).map(|rule| rule + 1 == count).collect(), ..Options::default() };
        let before = |unit: &mut LoadedModule| apply(unit, rules, &without);
        let after = |unit: &mut LoadedModule| apply(unit, rules, &Options::default());
        let (mut gain, cores) = (Gain::default(), std::thread::available_parallelism().map_or(1, usize::from));
        for (round, chunk) in modules.chunks(cores).enumerate() {
            if round * cores >= PATIENCE && gain.saving <= 0 {
                break;
            } else if deadline.has_passed() {
                return None;
            }
            let source = |&module: &usize| Source {
                name: &self.modules[module].name,
                bytes: &self.modules[module].bytes,
                triple: None,
                cpu: Some(self.cpu),
            };
            let trials: Vec<Trial> = chunk
                .iter()
                .map(source)
                .flat_map(|source| [Trial { source, edit: &before }, Trial { source, edit: &after }])
                .collect();
            for (&module, sides) in chunk.iter().zip(self.meter.measure(&trials, |_| ()).chunks(2)) {
                let (old, new) = match sides {
                    [Ok(old), Ok(new)] => (old, new),
                    [Ok(_), Err(_)] => return Some(Gain::default()),
                    _ => continue,
                };
                for change in compare(&old.functions, &new.functions) {
                    if change.is_worse() {
                        return Some(Gain::default());
                    } else if change.name.starts_with("__clang_ocl_kern") {
                        continue;
                    }
                    gain.saving += change.vector_saving();
                    gain.functions += usize::from(change.vector_saving() > 0);
                    if change.vector_saving() > gain.best.0 {
                        gain.best = (change.vector_saving(), change.name.to_owned(), self.modules[module].name.clone());
                    }
                }
            }
        }
        Some(gain)
    }
}
