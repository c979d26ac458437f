//! The choices of one run, and the way from each run to the next.

use std::hash::BuildHasher;

/// How many instructions of the input a rule's recursive defs may look into.
const MOST_UNROLLED: usize = 3;

#[derive(Clone)]
pub struct Trail {
    /// For each choice, how many options came before this one, and how many there are.
    choices: Vec<(usize, usize)>,
    /// Unless it is 0, it picks the option that each choice begins with.
    seed: u64,
    pub(super) most_unrolled: usize,
    /// Whether some run would have looked further than that.
    pub was_cut_short: bool,
}

impl Default for Trail {
    fn default() -> Trail {
        Trail { choices: Vec::new(), seed: 0, most_unrolled: MOST_UNROLLED, was_cut_short: false }
    }
}

impl Trail {
    /// One that begins somewhere in the middle, and mostly keeps to shallow inputs.
    pub fn shuffled(seed: u64) -> Trail {
        Trail { seed, most_unrolled: if seed.is_multiple_of(3) { 2 } else { 1 }, ..Trail::default() }
    }

    pub(super) fn len(&self) -> usize {
        self.choices.len()
    }

    /// The option to take at a run's choice of this index.
    pub(super) fn choice(&mut self, index: usize, options: usize) -> usize {
        if index == self.choices.len() {
            self.choices.push((0, options));
        }
        let first =
            if self.seed == 0 { 0 } else { rustc_hash::FxBuildHasher.hash_one((self.seed, index, self.seed)) >> 8 };
        (first as usize % options + self.choices[index].0) % options
    }

    /// Moves to the beginning of the next run, depth first, if there is one.
    pub fn advance(&mut self) -> bool {
        while let Some((taken, options)) = self.choices.pop() {
            if taken + 1 < options {
                self.choices.push((taken + 1, options));
                return true;
            }
        }
        false
    }
}
