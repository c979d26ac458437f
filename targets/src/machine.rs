//! Which machine a module is for.

use crate::llvm::CpuTable;
use anyhow::{Context, anyhow, bail};
use inkwell::OptimizationLevel;
use inkwell::targets::{CodeModel, RelocMode, Target, TargetMachine, TargetTriple};
use patc_dsl::diagnostic::nearest;
use patc_dsl::rules;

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

fn cpu_table(triple: &str) -> anyhow::Result<CpuTable> {
    if triple.is_empty() {
        bail!("the module has no target triple; give one with `--triple`, such as {AMDGPU_TRIPLE}");
    }
    CpuTable::new(triple, "", "").with_context(|| format!("LLVM has no target for the triple `{triple}`"))
}

pub fn check_triple(triple: &str) -> anyhow::Result<()> {
    cpu_table(triple).map(drop)
}

/// LLVM itself only warns of an unknown CPU, and then compiles for another.
pub fn check_cpu(triple: &str, cpu: &str) -> anyhow::Result<()> {
    let table = cpu_table(triple)?;
    if table.cpus().any(|known| known == cpu) {
        return Ok(());
    }
    let help = match nearest(cpu, table.cpus()) {
        Some(near) => format!("did you mean `{near}`?"),
        None => format!("its CPUs are {}", Vec::from_iter(table.cpus()).join(", ")),
    };
    bail!("`{cpu}` is not a CPU of {triple}; {help}")
}

pub fn target_machine(triple: &str, cpu: &str, level: OptimizationLevel) -> anyhow::Result<TargetMachine> {
    check_triple(triple)?;
    let triple = TargetTriple::create(triple);
    let target = Target::from_triple(&triple).map_err(|error| anyhow!(error.to_string()))?;
    let machine = target.create_target_machine(&triple, cpu, "", level, RelocMode::PIC, CodeModel::Default);
    machine.context("LLVM cannot generate code for this triple").inspect(|machine| machine.set_asm_verbosity(true))
}
