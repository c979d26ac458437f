//! Which machine a module is for.

pub mod agreement;

use crate::llvm::CpuTable;
use crate::llvm::function::Definition;
use anyhow::{Context, anyhow, bail};
use inkwell::OptimizationLevel;
use inkwell::targets::{CodeModel, RelocMode, Target, TargetMachine, TargetTriple};
use patc_dsl::diagnostic::nearest;
use patc_dsl::rules;
use std::collections::BTreeSet;

/// The triple that `--cpu gfx942` implies for a module that has none.
pub const AMDGPU_TRIPLE: &str = "amdgcn-amd-amdhsa";

/// The name that `for` gives a triple's machines. `spirv` is the logical SPIR-V of Vulkan, not `spirv64`.
pub fn family(triple: &str) -> Option<rules::Target> {
    match triple.split('-').next()? {
        "amdgcn" => Some(rules::Target::Amdgpu),
        architecture if architecture == "spirv" || architecture.starts_with("spirv1.") => Some(rules::Target::Spirv),
        _ => None,
    }
}

fn cpu_table(triple: &str, cpu: &str) -> anyhow::Result<CpuTable> {
    if triple.is_empty() {
        bail!("the module has no target triple; give one with `--triple`, such as {AMDGPU_TRIPLE}");
    }
    CpuTable::new(triple, cpu, "").with_context(|| format!("LLVM has no target for the triple `{triple}`"))
}

pub fn check_triple(triple: &str) -> anyhow::Result<()> {
    cpu_table(triple, "").map(drop)
}

/// LLVM itself only warns of an unknown CPU, and then compiles for another.
pub fn check_cpu(triple: &str, cpu: &str) -> anyhow::Result<()> {
    let table = cpu_table(triple, "")?;
    if table.cpus().any(|known| known == cpu) {
        return Ok(());
    }
    let help = match nearest(cpu, table.cpus()) {
        Some(near) => format!("did you mean `{near}`?"),
        None => format!("its CPUs are {}", Vec::from_iter(table.cpus()).join(", ")),
    };
    bail!("`{cpu}` is not a CPU of {triple}; {help}")
}

/// The CPU of the module as a whole, and of the functions that name none. It is empty for the triple's plainest.
pub fn default_cpu(triple: &str, requested: Option<&str>, functions: &[Definition]) -> anyhow::Result<String> {
    let (mut named, mut all_name_one) = (BTreeSet::new(), true);
    for function in functions {
        let Some(cpu) = function.attribute("target-cpu").filter(|cpu| !cpu.is_empty()) else {
            all_name_one = false;
            continue;
        };
        if named.insert(cpu.clone()) {
            check_cpu(triple, &cpu)
                .with_context(|| format!("in the \"target-cpu\" of function `{}`", function.name()))?;
        }
    }
    // AMDGPU code is all for one CPU. Elsewhere a function may be for a newer CPU than the rest of its module.
    let is_shared = family(triple) == Some(rules::Target::Amdgpu) || (all_name_one && named.len() == 1);
    Ok(requested.map(str::to_owned).or(named.pop_first().filter(|_| is_shared)).unwrap_or_default())
}

pub fn target_machine(triple: &str, cpu: &str, level: OptimizationLevel) -> anyhow::Result<TargetMachine> {
    check_triple(triple)?;
    let triple = TargetTriple::create(triple);
    let target = Target::from_triple(&triple).map_err(|error| anyhow!(error.to_string()))?;
    let machine = target.create_target_machine(&triple, cpu, "", level, RelocMode::PIC, CodeModel::Default);
    machine.context("LLVM cannot generate code for this triple").inspect(|machine| machine.set_asm_verbosity(true))
}
