//! A CPU's features, from LLVM's own tables.

use crate::llvm::CpuTable;
use crate::llvm::function::Definition;
use crate::machine;
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::rc::Rc;

/// The feature that marks each generation.
const GENERATIONS: [(&str, u32); 8] = [
    ("gfx13", 13),
    ("gfx12", 12),
    ("gfx11", 11),
    ("gfx10", 10),
    ("gfx9", 9),
    ("volcanic-islands", 8),
    ("sea-islands", 7),
    ("southern-islands", 6),
];

pub struct Cpu {
    pub features: FxHashMap<String, bool>,
    pub generation: Option<u32>,
    pub wave_size: Option<u32>,
}

impl Cpu {
    fn new(triple: &str, name: &str, changes: &str) -> Option<Cpu> {
        machine::check_cpu(triple, name).ok()?;
        // LLVM would warn of a feature that it does not know each time that it is asked.
        let plain = CpuTable::new(triple, name, "")?;
        let is_known = |change: &&str| plain.features().any(|(feature, _)| change.get(1..) == Some(feature));
        let table = CpuTable::new(triple, name, &changes.split(',').filter(is_known).collect::<Vec<&str>>().join(","))?;
        let features: FxHashMap<String, bool> =
            table.features().map(|(feature, has)| (feature.to_owned(), has)).collect();
        let has = |feature: &str| features.get(feature) == Some(&true);
        let generation = GENERATIONS.iter().find(|row| has(row.0)).map(|row| row.1);
        let wave_size = match (has("wavefrontsize32"), has("wavefrontsize64")) {
            (true, true) => None,
            (true, false) => Some(32),
            (false, true) => Some(64),
            (false, false) => generation.map(|generation| if generation >= 10 { 32 } else { 64 }),
        };
        Some(Cpu { features, generation, wave_size })
    }

    /// A SIMD's vector registers, shared among the most waves that it runs, in whole blocks.
    pub fn free_registers(&self) -> Option<u32> {
        let has = |feature: &str| self.features.get(feature) == Some(&true);
        if self.generation? < 10 {
            return Some(if has("gfx90a-insts") { 64 } else { 24 });
        }
        let in_waves_of_32 = match (has("allocate1_5xvgprs"), has("gfx10-3-insts")) {
            (true, _) => 96,
            (false, true) => 64,
            (false, false) => 48,
        };
        Some(in_waves_of_32 * 32 / self.wave_size?)
    }
}

/// The CPUs that a module's functions name, each looked up once.
pub struct Cpus<'a> {
    triple: &'a str,
    default: Option<&'a str>,
    known: RefCell<FxHashMap<[String; 2], Option<Rc<Cpu>>>>,
}

impl<'a> Cpus<'a> {
    pub fn new(triple: &'a str, default: Option<&'a str>) -> Self {
        Cpus { triple, default, known: RefCell::default() }
    }

    pub(super) fn of(&self, function: Definition) -> Option<Rc<Cpu>> {
        let name = function.attribute("target-cpu").or(self.default.map(str::to_owned))?;
        let key = [name, function.attribute("target-features").unwrap_or_default()];
        let mut known = self.known.borrow_mut();
        known.entry(key).or_insert_with_key(|[name, changes]| Cpu::new(self.triple, name, changes).map(Rc::new)).clone()
    }
}
