//! Two versions of a function's assembly, with like instructions on the same line.

use super::text;
use similar::{Algorithm, DiffTag};
use std::ops::Range;

/// Lines are matched up in runs of at most this many, since matching takes quadratic time at worst.
const LONGEST_RUN: usize = 4000;

pub fn side_by_side(before: &str, after: &str) -> String {
    if before == after {
        return format!("<p>The code is the same on both sides.</p><pre>{}</pre>", text(before));
    }
    let lines: [Vec<&str>; 2] = [before, after].map(|side| side.lines().collect());
    let mut columns = [String::new(), String::new()];
    for (tag, ranges) in matches(&lines) {
        let height = ranges[0].len().max(ranges[1].len());
        for (side, range) in ranges.into_iter().enumerate() {
            let padding = "\n".repeat(height - range.len());
            let block: String = lines[side][range].iter().map(|line| format!("{}\n", text(line))).collect();
            let element = ["del", "ins"][side];
            let is_plain = tag == DiffTag::Equal || block.is_empty();
            columns[side] += &if is_plain { block } else { format!("<{element}>{block}</{element}>") };
            columns[side] += &padding;
        }
    }
    format!("<div class=sides><pre>before\n{}</pre><pre>after\n{}</pre></div>", columns[0], columns[1])
}

/// Compares only mnemonics, as one register that changes its number changes most lines.
fn matches(lines: &[Vec<&str>; 2]) -> Vec<(DiffTag, [Range<usize>; 2])> {
    let [old, new] =
        lines.each_ref().map(|side| Vec::from_iter(side.iter().map(|line| line.split_whitespace().next())));
    let runs = old.len().max(new.len()).div_ceil(LONGEST_RUN);
    let share = |length: usize, run: usize| length * run / runs..length * (run + 1) / runs;
    let compare =
        |run| similar::capture_diff(Algorithm::Myers, &old, share(old.len(), run), &new, share(new.len(), run));
    (0..runs).flat_map(compare).map(|step| (step.tag(), [step.old_range(), step.new_range()])).collect()
}
