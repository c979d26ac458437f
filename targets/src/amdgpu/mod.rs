//! The facts of an AMDGPU function that guards rest on.

mod cpu;
mod model;
mod ranges;
mod variation;
mod waves;

pub(crate) use cpu::Cpus;
pub use model::{Model, certain_word};

use crate::llvm::function::Definition;
use cpu::Cpu;
use patc_dsl::ops::Op;
use patc_dsl::rules;
use patc_engine::analysis::Fact;
use patc_engine::ir::{Function, Types, Value};
use patc_engine::target::{Target, Variation};
use std::cell::OnceCell;
use std::rc::Rc;

/// The most work-items in a group on any CPU.
const LARGEST_GROUP: u64 = 1024;

pub(crate) struct Amdgpu<'a> {
    definition: Definition,
    cpus: &'a Cpus<'a>,
    cpu: OnceCell<Option<Rc<Cpu>>>,
    required_size: OnceCell<Option<[u64; 3]>>,
}

impl<'a> Amdgpu<'a> {
    pub fn new(definition: Definition, cpus: &'a Cpus) -> Self {
        Amdgpu { definition, cpus, cpu: OnceCell::new(), required_size: OnceCell::new() }
    }

    fn cpu(&self) -> Option<&Cpu> {
        self.cpu.get_or_init(|| self.cpus.of(self.definition)).as_deref()
    }

    fn required_size(&self) -> Option<[u64; 3]> {
        *self.required_size.get_or_init(|| self.definition.metadata_numbers("reqd_work_group_size")?.try_into().ok())
    }

    /// Without this promise the last group of a grid may be smaller than the required size.
    fn groups_are_whole(&self) -> bool {
        self.definition.attribute("uniform-work-group-size").is_some_and(|it| it == "true")
    }

    fn largest_id(&self, dimension: usize) -> Option<u128> {
        let flat = || self.definition.attribute("amdgpu-flat-work-group-size")?.split_once(',')?.1.trim().parse().ok();
        let size = self.required_size().map(|size| size[dimension]).or_else(flat).unwrap_or(LARGEST_GROUP);
        size.checked_sub(1).map(u128::from)
    }
}

impl Target for Amdgpu<'_> {
    fn family(&self) -> Option<rules::Target> {
        Some(rules::Target::Amdgpu)
    }

    fn variation(&self, function: &Function, types: &Types, value: Value) -> Variation {
        if self.is_one_for_each_wave(function, value) == Some(true) {
            return Variation::PerWave;
        }
        variation::of(self.definition, function, types, value)
    }

    fn is_per_lane(&self, function: &Function, value: Value) -> bool {
        variation::is_per_lane(self.definition, function, value)
    }

    fn fact(&self, op: Op, width: u32, operand: &dyn Fn(usize) -> Option<Fact>) -> Option<Fact> {
        self.range(op.name().strip_prefix("llvm.amdgcn.")?, width, operand)
    }

    fn work_group_size(&self) -> Option<[u64; 3]> {
        self.required_size()
    }

    fn starts_with_all_lanes(&self) -> bool {
        let group = self.required_size().and_then(|size| size.into_iter().try_fold(1, u64::checked_mul));
        let fills_waves = group.zip(self.wave_size()).is_some_and(|(group, wave)| group % u64::from(wave) == 0);
        variation::is_kernel(self.definition) && fills_waves && self.groups_are_whole()
    }

    fn is_kernel(&self) -> bool {
        variation::is_kernel(self.definition)
    }

    fn free_registers(&self) -> Option<u32> {
        self.cpu()?.free_registers()
    }

    fn generation(&self) -> Option<u32> {
        self.cpu()?.generation
    }

    fn wave_size(&self) -> Option<u32> {
        self.cpu()?.wave_size
    }

    fn feature(&self, name: &str) -> Option<bool> {
        self.cpu()?.features.get(name).copied()
    }
}
