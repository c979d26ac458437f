//! `--keep-cheaper`: tries the rules on a module before the run that counts.

use super::Args;
use crate::rules::Loaded;
use patc_targets::LoadedModule;
use patc_targets::cost::{Chosen, Meter, Source, Trial, choose_cheaper};
use patc_targets::rewrite::Job;

pub fn choose(args: &Args, bytes: &[u8], loaded: &Loaded, job: &Job) -> anyhow::Result<Chosen> {
    let (name, meter) = (args.input_name(), Meter::cached());
    let source = Source { name: &name, bytes, triple: args.triple.as_deref(), cpu: args.cpu.as_deref() };
    let edit = |chosen: Chosen| {
        move |unit: &mut LoadedModule| {
            unit.restrict_rules_to(chosen.clone());
            crate::cli::cost::edit(unit, Some((loaded, job)), args.llvm_passes.as_deref())
        }
    };
    choose_cheaper(|choices| {
        let edits = Vec::from_iter(choices.iter().cloned().map(edit));
        let trials: Vec<Trial> = edits.iter().map(|edit| Trial { source, edit }).collect();
        meter.measure(&trials, drop).into_iter().map(|measured| Ok(measured?.functions)).collect()
    })
}
