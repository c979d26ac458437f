//! The parts of the world in which a rule is examined, each with how hard.
//!
//! A rule must be proved in the usual region. The others vary one thing each, so that their cases add up and do not
//! multiply. There a solver gets a moment, and what it cannot prove is still tested on edge values.

use crate::vocabulary::{Vocabulary, WIDTHS};
use patc_dsl::builtins::Builtin;
use patc_dsl::limits;
use patc_dsl::ops::Op;
use patc_dsl::rules::{Rule, Target};
use patc_dsl::scalar::{Format, Scalar};
use serde::{Deserialize, Serialize};

/// Widths that a solver sees for any rule: one in each gap of the usual ones, and the widest.
const SPREAD_WIDTHS: [u32; 4] = [12, 24, 48, limits::INT_BITS];
/// A vector of one lane, an odd one, and long ones. An index of 8 bits wraps in the last.
const LANES: [u32; 7] = [1, 5, 8, 16, 32, 64, 257];
const MOST_SOLVED_LANES: u32 = 16;
/// Of a rule's own numbers, how many get a region on either side.
const MOST_NUMBERS: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Region {
    Usual,
    /// The few types that examples are made of, the most ordinary first.
    Examples,
    /// Functions that flush subnormals, in any mode.
    Flushing,
    Width(u32),
    Lanes(u32),
    /// Types with padding, nested types, and GEPs of up to four indices of any width.
    Layouts,
    /// The lengths of a `memset` or a copy that are not usual.
    Lengths,
    /// Each address space has the other of 32 and 64 bits, and allocas are in space 0.
    OtherPointers,
}

#[derive(Clone, Copy)]
pub struct Examination {
    pub region: Region,
    /// Otherwise its cases are only tested.
    pub is_solved: bool,
}

impl Examination {
    /// Past this many, a sample is taken.
    pub fn most_cases(self) -> usize {
        match self.region {
            Region::Width(_) if !self.is_solved => 3,
            Region::Width(_) | Region::Lanes(_) => 16,
            _ => 48,
        }
    }
}

impl Region {
    /// Those beyond the usual one in which a rule could behave otherwise, the plainest first.
    pub fn further(rule: &Rule, words: &Vocabulary) -> Vec<Examination> {
        let mut all = Vec::new();
        let mut add = |region: Region, is_solved: bool| all.push(Examination { region, is_solved });
        if words.can_tell_flushing() && rule.target != Some(Target::Spirv) {
            add(Region::Flushing, true);
        }
        let notable = notable_widths(words);
        for width in 1..=limits::INT_BITS {
            let is_usual =
                WIDTHS.contains(&width) && !words.accesses_memory() || words.scalars.contains(&Scalar::Int(width));
            if !is_usual {
                add(Region::Width(width), notable.contains(&width));
            }
        }
        for count in notable_lanes(words) {
            add(Region::Lanes(count), count <= MOST_SOLVED_LANES || !words.mixes_lanes);
        }
        if words.uses(&[Op::GETELEMENTPTR, Op::ALLOCA, Op::GLOBAL, Op::EXTRACTVALUE, Op::LOAD, Op::STORE]) {
            add(Region::Layouts, true);
        }
        if words.has_variables && words.ops.iter().any(|op| op.name().starts_with("llvm.mem")) {
            add(Region::Lengths, true);
        }
        let names_pointer = words.scalars.iter().any(|scalar| matches!(scalar, Scalar::Pointer(_)));
        if rule.target.is_none() && (names_pointer || words.uses(&[Op::ALLOCA])) {
            add(Region::OtherPointers, true);
        }
        all
    }
}

/// Each of `numbers`, with its neighbours.
fn either_side(numbers: impl Iterator<Item = u32>) -> impl Iterator<Item = u32> {
    numbers.take(MOST_NUMBERS).flat_map(|number| [number - 1, number, number + 1])
}

fn notable_widths(words: &Vocabulary) -> Vec<u32> {
    let mut widths = SPREAD_WIDTHS.to_vec();
    if words.measures(Builtin::Int) {
        widths.extend(either_side(words.numbers.iter().copied().filter(|it| (8..=limits::INT_BITS).contains(it))));
    }
    if words.uses(&[Op::UITOFP, Op::SITOFP, Op::FPTOUI, Op::FPTOSI]) {
        // A signed integer has one bit more than its digits.
        let digits = Format::ALL.map(|format| format.fraction_width() + 1);
        widths.extend(digits.into_iter().flat_map(|digits| digits..=digits + 2));
    }
    widths
}

fn notable_lanes(words: &Vocabulary) -> Vec<u32> {
    if !words.mixes_lanes && !words.measures(Builtin::Vector) {
        return Vec::new();
    }
    let mut counts = LANES.to_vec();
    if words.measures(Builtin::Vector) || words.uses(&[Op::EXTRACTELEMENT, Op::INSERTELEMENT]) {
        counts.extend(either_side(words.numbers.iter().copied().filter(|it| (2..=256).contains(it))));
    }
    counts.retain(|&count| count != 2 && !words.lanes.contains(&count) && (count <= 16 || !words.accesses_memory()));
    counts.retain(|&count| !words.mixes_lanes || !(3..=4).contains(&count));
    counts.sort_unstable();
    counts.dedup();
    counts
}
