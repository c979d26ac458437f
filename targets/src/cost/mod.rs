//! What AMDGPU functions cost, counted in the assembly that LLVM generates. All counts are static.
//!
//! A [`Meter`] generates the code for [`Trial`]s, [`read`] counts it, and [`compare`] pairs two versions of a module.

mod assembly;
mod cheaper;
mod meter;
mod symbols;

pub use assembly::read;
pub use cheaper::{Chosen, choose_cheaper};
pub use meter::{Edit, Measurement, Meter, Source, Trial};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

/// How many times a loop is taken to run, for [`Cost::weighted`].
pub const TRIPS: u64 = 8;

/// Instructions, less those that only wait.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Counts {
    pub vector: u64,
    /// Scalar loads and branches are among these.
    pub scalar: u64,
    /// Each lane's accesses to global memory, buffers, images, scratch and LDS.
    pub memory: u64,
}

/// A figure is `None` where LLVM gives none: a function that is no kernel has no LDS or occupancy of its own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cost {
    pub instructions: Counts,
    /// Each instruction counts [`TRIPS`] times over for each loop around it.
    pub weighted: Counts,
    pub code_bytes: Option<u64>,
    /// Accumulation registers are among these.
    pub vgprs: Option<u64>,
    pub sgprs: Option<u64>,
    /// Bytes for each lane.
    pub scratch: Option<u64>,
    /// Bytes for each work-group.
    pub lds: Option<u64>,
    /// Waves for each SIMD.
    pub occupancy: Option<u64>,
}

/// Fails, with a suggestion, on a name that is no AMD GPU.
pub fn check_gpu(cpu: &str) -> anyhow::Result<()> {
    crate::machine::check_cpu(crate::machine::AMDGPU_TRIPLE, cpu)
}

/// How far a figure fell; 0 if it rose, or if either side is unknown.
fn fall(from: Option<u64>, to: Option<u64>) -> u64 {
    from.zip(to).map_or(0, |(from, to)| from.saturating_sub(to))
}

impl Cost {
    /// It has more scratch, less occupancy, or over 2% more vector instructions that buy too little memory.
    pub fn is_worse_than(&self, before: &Cost) -> bool {
        if fall(self.scratch, before.scratch) > 0 || fall(before.occupancy, self.occupancy) > 0 {
            return true;
        }
        let scratch_saved = fall(before.scratch, self.scratch);
        let frees_memory = (scratch_saved > 0 && self.scratch == Some(0)) || fall(before.lds, self.lds) > 0;
        let growth = self.instructions.vector.saturating_sub(before.instructions.vector);
        let allowance = (before.instructions.vector / 50).max(2 * scratch_saved).max(1);
        growth > allowance && !frees_memory
    }

    /// It is worse, or it has more instructions, vector ones first, and no gain in memory or occupancy for them.
    pub fn is_dearer_than(&self, before: &Cost) -> bool {
        let gain =
            fall(before.scratch, self.scratch) + fall(before.lds, self.lds) + fall(self.occupancy, before.occupancy);
        let length = |Counts { vector, scalar, memory }: Counts| (vector, scalar + memory);
        self.is_worse_than(before) || (gain == 0 && length(self.instructions) > length(before.instructions))
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Function {
    /// As in the IR, without `@` or quotes.
    pub name: String,
    pub cost: Cost,
    /// Its labels and instructions. A [`Meter`] leaves this empty unless it is asked for.
    pub assembly: String,
    /// The functions and variables whose addresses it takes, its callees among them.
    pub references: BTreeSet<String>,
}

impl Function {
    pub fn is_kernel(&self) -> bool {
        self.cost.occupancy.is_some()
    }
}

/// One function in two versions of a module. LLVM's own passes can keep it on one side only.
#[derive(Clone, Copy)]
pub struct Change<'a> {
    pub name: &'a str,
    pub before: Option<&'a Function>,
    pub after: Option<&'a Function>,
}

impl Change<'_> {
    /// Before and after. A side that lacks the function costs nothing.
    pub fn costs(&self) -> [Cost; 2] {
        [self.before, self.after].map(|side| side.map(|function| function.cost).unwrap_or_default())
    }

    pub fn is_worse(&self) -> bool {
        self.before.zip(self.after).is_some_and(|(before, after)| after.cost.is_worse_than(&before.cost))
    }

    pub fn is_dearer(&self) -> bool {
        self.before.zip(self.after).is_some_and(|(before, after)| after.cost.is_dearer_than(&before.cost))
    }

    pub fn vector_saving(&self) -> i64 {
        let [before, after] = self.costs().map(|cost| cost.instructions.vector.cast_signed());
        before - after
    }
}

/// Pairs functions by name, in the order of `before`.
pub fn compare<'a>(before: &'a [Function], after: &'a [Function]) -> Vec<Change<'a>> {
    let mut unpaired: FxHashMap<&str, &Function> = after.iter().map(|new| (new.name.as_str(), new)).collect();
    let pair = |old: &'a Function| Change { name: &old.name, before: Some(old), after: unpaired.remove(&*old.name) };
    let mut changes: Vec<Change> = before.iter().map(pair).collect();
    let added = after.iter().filter(|new| unpaired.contains_key(&*new.name));
    changes.extend(added.map(|new| Change { name: &new.name, before: None, after: Some(new) }));
    changes
}

#[cfg(test)]
mod tests {
    use super::*;

    fn kernel([vector, scratch, lds, occupancy]: [u64; 4]) -> Cost {
        let instructions = Counts { vector, ..Counts::default() };
        Cost { instructions, scratch: Some(scratch), lds: Some(lds), occupancy: Some(occupancy), ..Cost::default() }
    }

    #[test]
    fn worse_and_dearer_at_their_bounds() {
        // Vector instructions, scratch, LDS and occupancy; then whether it is worse, and whether dearer.
        let cases = [
            ([100, 0, 0, 8], [100, 0, 0, 8], false, false),
            ([100, 0, 0, 8], [102, 0, 0, 8], false, true),
            ([100, 0, 0, 8], [103, 0, 0, 8], true, true),
            ([10, 0, 0, 8], [11, 0, 0, 8], false, true),
            ([10, 0, 0, 8], [12, 0, 0, 8], true, true),
            ([100, 0, 0, 8], [50, 4, 0, 8], true, true),
            ([100, 0, 0, 8], [50, 0, 0, 7], true, true),
            ([100, 0, 0, 7], [101, 0, 0, 8], false, false),
            ([100, 32, 0, 8], [132, 16, 0, 8], false, false),
            ([100, 32, 0, 8], [133, 16, 0, 8], true, true),
            ([100, 32, 0, 8], [900, 0, 0, 8], false, false),
            ([100, 0, 64, 8], [900, 0, 32, 8], false, false),
        ];
        for (before, after, worse, dearer) in cases {
            let (old, new) = (kernel(before), kernel(after));
            assert_eq!((new.is_worse_than(&old), new.is_dearer_than(&old)), (worse, dearer), "{before:?} to {after:?}");
        }
    }
}
