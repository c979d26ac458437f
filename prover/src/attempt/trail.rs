//! The choices of one run, and the way from each run to the next.

use crate::choices::Choices;
use std::hash::BuildHasher;

/// How many instructions of the input a rule's recursive defs may look into.
const MOST_UNROLLED: usize = 3;

#[derive(Clone)]
pub struct Trail {
    pub choices: Choices,
    /// Unless it is 0, it picks the option that each choice begins with.
    seed: u64,
    pub(super) most_unrolled: usize,
    /// Whether some run would have looked further than that.
    pub was_cut_short: bool,
}

impl Default for Trail {
    fn default() -> Trail {
        Trail { choices: Choices::default(), seed: 0, most_unrolled: MOST_UNROLLED, was_cut_short: false }
    }
}

impl Trail {
    /// One that keeps to shallow inputs.
    pub fn shallow() -> Trail {
        Trail { most_unrolled: 1, ..Trail::default() }
    }

    /// One that begins somewhere in the middle, and mostly keeps to shallow inputs.
    pub fn shuffled(seed: u64) -> Trail {
        Trail { seed, most_unrolled: if seed.is_multiple_of(3) { 2 } else { 1 }, ..Trail::default() }
    }

    pub(super) fn choose(&mut self, options: usize) -> usize {
        let hash = rustc_hash::FxBuildHasher.hash_one((self.seed, self.choices.count(), self.seed));
        let first = if self.seed == 0 { 0 } else { hash as usize >> 8 };
        (first % options + self.choices.choose(options)) % options
    }
}
