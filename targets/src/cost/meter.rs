//! Generates and counts the code of many modules, on all cores, each in a worker of its own.
//!
//! A trial takes two workers. The first edits the module and gives its bitcode. The second generates code for that
//! bitcode, once for all the trials that came to the same, unless the cache has it. A whole module is the unit, since
//! a function's registers, stack and LDS depend on the functions around it.

use super::Function;
use crate::llvm::worker::{self, Pool};
use crate::{Emit, LoadedModule, Request};
use anyhow::anyhow;
use inkwell::context::Context;
use patc_cache::{Cache, Key};
use rustc_hash::FxHashMap;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::rc::Rc;

/// A module, and the machine that it is to be measured for.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    /// What messages call it.
    pub name: &'a str,
    /// Text or bitcode.
    pub bytes: &'a [u8],
    pub triple: Option<&'a str>,
    /// With none, the module's own. A module that was built for another fails.
    pub cpu: Option<&'a str>,
}

/// Changes a module, in a worker, and gives how often each rule fired.
pub type Edit<'a> = dyn Fn(&mut LoadedModule) -> anyhow::Result<Vec<u64>> + 'a;

#[derive(Clone, Copy)]
pub struct Trial<'a> {
    pub source: Source<'a>,
    pub edit: &'a Edit<'a>,
}

pub struct Measurement {
    pub cpu: String,
    /// What the trial's edit gave.
    pub fires: Vec<u64>,
    pub functions: Rc<[Function]>,
}

/// The default has no cache and no limit of time.
#[derive(Default)]
pub struct Meter {
    /// It holds assembly.
    pub cache: Cache,
    /// Whether to fill in [`Function::assembly`].
    pub keeps_assembly: bool,
    /// The CPU time after which a worker is stopped, and its trial fails.
    pub seconds: Option<u64>,
}

/// A module after its edit.
#[derive(Serialize, Deserialize)]
struct Edited {
    key: Key,
    cpu: String,
    fires: Vec<u64>,
    bitcode: Vec<u8>,
}

/// What a worker is doing.
enum Task {
    Edit { trial: usize },
    Generate(Key),
}

/// The code of one key.
enum Code {
    /// With the number of trials that wait for it.
    Pending(usize),
    Done(Result<Rc<[Function]>, String>),
}

fn decode<T: DeserializeOwned>(answer: anyhow::Result<Vec<u8>>) -> anyhow::Result<T> {
    Ok(postcard::from_bytes(&answer?)?)
}

impl Trial<'_> {
    fn apply(&self) -> anyhow::Result<Vec<u8>> {
        let (Source { name, bytes, triple, cpu }, context) = (self.source, Context::create());
        let mut unit =
            LoadedModule::read(&context, bytes.to_vec(), name, Request { triple, cpu, emit: Emit::Assembly })?;
        let cpu = unit.gpu()?;
        let fires = (self.edit)(&mut unit)?;
        let bitcode = unit.bitcode()?;
        let versions = format!("{} {:?}", env!("CARGO_PKG_VERSION"), inkwell::support::get_llvm_version());
        let key = Key::of(&[versions.as_bytes(), cpu.as_bytes(), &bitcode]);
        Ok(postcard::to_stdvec(&Edited { key, cpu, fires, bitcode })?)
    }
}

impl Meter {
    /// One that uses the user's cache.
    pub fn cached() -> Meter {
        Meter { cache: Cache::open("assembly"), ..Meter::default() }
    }

    /// Gives a result for each trial, and tells `on_progress` how many are done. One that fails does not stop the rest.
    ///
    /// It forks, so the process must have no other thread that is at work, and must not be a worker itself.
    pub fn measure(&self, trials: &[Trial], mut on_progress: impl FnMut(usize)) -> Vec<anyhow::Result<Measurement>> {
        let (mut pool, mut waiting) = (Pool::new(self.seconds), trials.iter().enumerate());
        let mut edits: Vec<anyhow::Result<Edited>> = trials.iter().map(|_| Err(anyhow!("it was not run"))).collect();
        let (mut codes, mut done) = (FxHashMap::<Key, Code>::default(), 0);
        loop {
            while pool.has_room()
                && let Some((index, trial)) = waiting.next()
            {
                pool.start(Task::Edit { trial: index }, || trial.apply());
            }
            match pool.wait() {
                Some((Task::Edit { trial }, answer)) => {
                    edits[trial] = decode(answer);
                    let is_done =
                        edits[trial].as_mut().map_or(true, |edited| self.order(edited, &mut codes, &mut pool));
                    done += usize::from(is_done);
                }
                Some((Task::Generate(key), answer)) => {
                    let functions = decode::<Vec<Function>>(answer).map(Rc::from).map_err(|error| format!("{error:#}"));
                    if let Some(Code::Pending(trials)) = codes.insert(key, Code::Done(functions)) {
                        done += trials;
                    }
                }
                None => break,
            }
            on_progress(done);
        }
        let measurement = |Edited { key, cpu, fires, .. }: Edited| match &codes[&key] {
            Code::Done(Ok(functions)) => Ok(Measurement { cpu, fires, functions: functions.clone() }),
            Code::Done(Err(message)) => Err(anyhow!("{message}")),
            Code::Pending(_) => Err(anyhow!("it was not run")),
        };
        edits.into_iter().map(|edited| measurement(edited?)).collect()
    }

    /// Takes the bitcode of an edited module, and sees that its code gets made. Gives whether it is there already.
    fn order(&self, edited: &mut Edited, codes: &mut FxHashMap<Key, Code>, pool: &mut Pool<Task>) -> bool {
        let bitcode = std::mem::take(&mut edited.bitcode);
        let code = codes.entry(edited.key).or_insert_with(|| {
            pool.start(Task::Generate(edited.key), || self.count(&edited.key, &edited.cpu, bitcode));
            Code::Pending(0)
        });
        if let Code::Pending(trials) = code {
            *trials += 1;
        }
        matches!(code, Code::Done(_))
    }

    fn count(&self, key: &Key, cpu: &str, bitcode: Vec<u8>) -> anyhow::Result<Vec<u8>> {
        let assembly = match self.cache.get(key) {
            Some(assembly) => assembly,
            None => generate(cpu, bitcode).inspect(|assembly| self.cache.put(key, assembly))?,
        };
        worker::stage("counting instructions");
        let mut functions = super::read(&String::from_utf8_lossy(&assembly));
        if !self.keeps_assembly {
            functions.iter_mut().for_each(|function| function.assembly.clear());
        }
        Ok(postcard::to_stdvec(&functions)?)
    }
}

fn generate(cpu: &str, bitcode: Vec<u8>) -> anyhow::Result<Vec<u8>> {
    let request = Request { triple: None, cpu: Some(cpu), emit: Emit::Assembly };
    LoadedModule::read(&Context::create(), bitcode, "module", request)?.emit()
}
