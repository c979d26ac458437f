//! Refuses to generate code for a machine that a function was not built for.
//!
//! LLVM marks an AMDGPU object for one CPU, but encodes each function for its own. It also leaves out a function that
//! asks for what the CPU lacks, and lets a call change the size of a wave. It reports none of these.

use super::{cpu_table, default_cpu, family};
use crate::llvm::function::Definition;
use crate::llvm::{CpuTable, canonical_gpu};
use anyhow::{Context, bail, ensure};
use patc_dsl::rules::Target;

/// `requested` is the CPU of the functions that name none.
pub fn check(triple: &str, requested: Option<&str>, functions: &[Definition]) -> anyhow::Result<()> {
    if family(triple) != Some(Target::Amdgpu) {
        return check_no_amdgpu_entry(triple, functions);
    }
    // This also refuses a name that is no CPU.
    default_cpu(triple, requested, functions)?;
    let gpu = Gpu::new(triple, sole_cpu(requested, functions)?)?;
    functions.iter().try_for_each(|&function| gpu.check_features(function))?;
    gpu.check_calls(functions)
}

fn check_no_amdgpu_entry(triple: &str, functions: &[Definition]) -> anyhow::Result<()> {
    // The GPUs before GCN have the same calling conventions.
    if triple.is_empty() || triple.starts_with("r600") {
        return Ok(());
    }
    match functions.iter().find(|function| function.is_amdgpu_entry()) {
        Some(entry) => bail!("function `{}` was built for AMDGPU, but the triple is {triple}", entry.name()),
        None => Ok(()),
    }
}

/// The one CPU that the request and the functions name.
fn sole_cpu(requested: Option<&str>, functions: &[Definition]) -> anyhow::Result<String> {
    let mut named = functions.iter().filter_map(|&function| Some((function, function.attribute("target-cpu")?)));
    let (cpu, namer) = match requested {
        Some(cpu) => (cpu.to_owned(), None),
        None => {
            let first = named.clone().find(|(_, cpu)| !cpu.is_empty());
            let (function, cpu) = first.context("the module names no CPU; give one with `--cpu`, such as gfx942")?;
            (cpu, Some(function))
        }
    };
    let Some((function, other)) = named.find(|(_, other)| canonical_gpu(other) != canonical_gpu(&cpu)) else {
        return Ok(cpu);
    };
    let (function, other) = (function.name(), if other.is_empty() { "no CPU in particular" } else { &other });
    match namer {
        None => bail!(
            "function `{function}` was built for {other}, but `--cpu` is {cpu}\n\
             help: compile its source again for {cpu}, or leave out `--cpu`"
        ),
        Some(namer) => bail!(
            "function `{function}` was built for {other}, but function `{}` for {cpu}\n\
             help: AMDGPU code is for one CPU, so give each CPU a module of its own",
            namer.name()
        ),
    }
}

/// Whether a feature stands for instructions, and so is no mode that a function may choose.
fn is_instruction_set(feature: &str) -> bool {
    feature.starts_with("gfx")
        || ["-insts", "-inst", "-islands"].iter().any(|ending| feature.ends_with(ending))
        || ["dpp", "gws", "s-memrealtime"].contains(&feature)
}

struct Gpu {
    name: String,
    /// The instruction sets that only other CPUs have.
    lacks: Vec<String>,
    /// The default comes first.
    wave_sizes: &'static [u32],
}

impl Gpu {
    fn new(triple: &str, name: String) -> anyhow::Result<Gpu> {
        let table: CpuTable = cpu_table(triple, &name)?;
        let has = |wanted: &str| table.features().any(|feature| feature == (wanted, true));
        let wave_sizes: &[u32] = match (has("gfx10-insts"), has("gfx1250-insts")) {
            (false, _) => &[64],
            (true, false) => &[32, 64],
            (true, true) => &[32],
        };
        let lacks = table.features().filter(|&(feature, has)| !has && is_instruction_set(feature));
        Ok(Gpu { lacks: lacks.map(|(feature, _)| feature.to_owned()).collect(), wave_sizes, name })
    }

    fn wave_size(&self, function: Definition) -> u32 {
        let features = function.attribute("target-features").unwrap_or_default();
        match (setting(&features, "wavefrontsize32"), setting(&features, "wavefrontsize64")) {
            (_, Some(true)) => 64,
            (Some(true), _) | (_, Some(false)) => 32,
            _ => self.wave_sizes[0],
        }
    }

    fn check_features(&self, function: Definition) -> anyhow::Result<()> {
        // A device library has a variant of a function for each generation, and counts on LLVM to drop the others.
        if !function.is_exported() {
            return Ok(());
        }
        let (name, cpu, size) = (function.name(), &self.name, self.wave_size(function));
        ensure!(self.wave_sizes.contains(&size), "function `{name}` was built for waves of {size}, which {cpu} lacks");
        let features = function.attribute("target-features").unwrap_or_default();
        match self.lacks.iter().find(|lacked| setting(&features, lacked) == Some(true)) {
            Some(lacked) => bail!("function `{name}` was built for the feature `{lacked}`, which {cpu} lacks"),
            None => Ok(()),
        }
    }

    /// Kernels may differ in their wave sizes, but a function runs in the wave of its caller.
    fn check_calls(&self, functions: &[Definition]) -> anyhow::Result<()> {
        for &callee in functions.iter().filter(|function| !function.is_amdgpu_entry()) {
            let size = self.wave_size(callee);
            if let Some(caller) = callee.users().into_iter().find(|&caller| self.wave_size(caller) != size) {
                bail!(
                    "function `{}` was built for waves of {size}, but its caller `{}` for waves of {}",
                    callee.name(),
                    caller.name(),
                    self.wave_size(caller)
                );
            }
        }
        Ok(())
    }
}

/// What a list such as `+a,-b` last says of a feature.
fn setting(features: &str, feature: &str) -> Option<bool> {
    features.rsplit(',').find(|change| change.get(1..) == Some(feature)).map(|change| change.starts_with('+'))
}
