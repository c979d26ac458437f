//! Learns the weakest guard that it can from samples on which a sketch is right and samples on which it is wrong.
//!
//! Each guess is tried on fresh samples near those that it admits, and those that it gets wrong go into the next.

mod atoms;
mod table;

use crate::evaluate::Sample;
use crate::function::Function;
use crate::sketch::Sketch;
use crate::space::Space;
use crate::term::Term;
use crate::trial::{Finding, QUICK, THOROUGH, judge};
use atoms::{Atom, DEPTHS, Depth};
use table::{Label, Table};

const GUESSES: usize = 8;
/// How many samples of each kind the first guess is made from.
const MOST_RIGHT: usize = 224;
const MOST_MINOR: usize = 48;
const MOST_WRONG: usize = 400;

/// What is asked of a guard.
pub struct Lesson<'a> {
    /// Samples outside its own guards are of no concern. It must have a fixed class of `i1`.
    pub sketch: &'a Sketch,
    /// The guard has to admit these.
    pub needed: &'a [Sample],
    /// Where to start looking.
    pub samples: &'a [Sample],
    /// Conditions to consider beside the usual ones.
    pub given: &'a [Term],
    /// Whether a condition can be written.
    pub can_say: &'a dyn Fn(&Term) -> bool,
}

pub struct Guard {
    pub conditions: Vec<Term>,
    /// Right samples that it admits, but for degenerate ones.
    pub admitted: Vec<Sample>,
    /// Their share of all such samples.
    pub coverage: f64,
}

#[derive(Default)]
struct Evidence {
    right: Vec<Sample>,
    minor: Vec<Sample>,
    wrong: Vec<Sample>,
}

impl Lesson<'_> {
    fn judge(&self, sample: &Sample, effort: usize) -> Finding {
        if sample.satisfies(&self.sketch.guards) { judge(self.sketch, sample, effort) } else { Finding::Idle }
    }

    fn gather(&self, space: &mut Space) -> Evidence {
        let mut found: Vec<(Sample, Finding)> =
            self.needed.iter().chain(self.samples).map(|sample| (sample.clone(), self.judge(sample, QUICK))).collect();
        let wants_trivial = match self.needed {
            [] => found.iter().all(|it| it.1 != Finding::Holds),
            needed => found[..needed.len()].iter().all(|it| it.1 != Finding::Holds),
        };
        let is_major = |space: &Space, (sample, finding): &(Sample, Finding)| {
            (*finding == Finding::Holds || wants_trivial && finding.is_right()) && space.width(&sample.types) > 2
        };
        // The samples next to right ones show where the border runs.
        let major: Vec<Sample> = found.iter().filter(|it| is_major(space, it)).map(|it| it.0.clone()).collect();
        for near in major.iter().cycle().take(240) {
            let sample = space.neighbour(near);
            if found.iter().all(|it| it.0 != sample) {
                let finding = self.judge(&sample, QUICK);
                found.push((sample, finding));
            }
        }
        space.rng.shuffle(&mut found[self.needed.len()..]);
        let mut evidence = Evidence::default();
        for one in found {
            match one.1 {
                Finding::Idle => {}
                Finding::Wrong => evidence.wrong.push(one.0),
                _ if major.is_empty() || is_major(space, &one) || self.needed.contains(&one.0) => {
                    evidence.right.push(one.0)
                }
                _ => evidence.minor.push(one.0),
            }
        }
        evidence
    }

    fn table(&self, evidence: &Evidence, depth: Depth) -> Table {
        let mut atoms = atoms::atoms(self.sketch, &evidence.right, &evidence.wrong, depth);
        atoms.extend(self.given.iter().map(|term| Atom { term: term.clone(), cost: term.size() + 3 }));
        atoms.retain(|atom| (self.can_say)(&atom.term));
        let mut table = Table::new(atoms);
        for (samples, most, label) in [
            (self.needed, usize::MAX, Label::Needed),
            (&evidence.right, MOST_RIGHT, Label::Right),
            (&evidence.minor, MOST_MINOR, Label::Minor),
            (&evidence.wrong, MOST_WRONG, Label::Wrong),
        ] {
            samples.iter().take(most).for_each(|sample| table.add(sample, label));
        }
        table
    }

    /// Samples that the conditions admit and that are wrong: known ones, or else fresh ones.
    fn mistakes(&self, conditions: &[Term], evidence: &Evidence, space: &mut Space) -> Vec<Sample> {
        const ENOUGH: usize = 32;
        let admitted = |samples: &[Sample]| -> Vec<Sample> {
            samples.iter().filter(|it| it.satisfies(conditions)).cloned().collect()
        };
        let mut mistakes = admitted(&evidence.wrong);
        if mistakes.is_empty() {
            let near = [admitted(&evidence.right), admitted(&evidence.minor)].concat();
            let fresh = admitted(&space.spread(2400, &near));
            mistakes.extend(fresh.into_iter().take(500).filter(|sample| self.judge(sample, QUICK) == Finding::Wrong));
            let stride = near.len().div_ceil(12).max(1);
            mistakes.extend(near.into_iter().step_by(stride).filter(|it| self.judge(it, THOROUGH) == Finding::Wrong));
        }
        mistakes.truncate(ENOUGH);
        mistakes
    }

    fn guess(&self, evidence: &mut Evidence, depth: Depth, space: &mut Space) -> Option<Vec<Term>> {
        let mut table = self.table(evidence, depth);
        for _ in 0..GUESSES {
            let mut alternatives: Vec<Vec<Term>> = table.alternatives()?.iter().map(|it| table.terms(it)).collect();
            let conditions = match alternatives.len() {
                1 => alternatives.remove(0),
                _ => any_of(alternatives),
            };
            let mistakes = self.mistakes(&conditions, evidence, space);
            if mistakes.is_empty() {
                return Some(conditions);
            }
            mistakes.iter().for_each(|mistake| table.add(mistake, Label::Wrong));
            evidence.right.retain(|sample| !mistakes.contains(sample));
            evidence.wrong.splice(0..0, mistakes);
        }
        None
    }

    /// `None` if the sketch is never right, or if no guard was found.
    pub fn learn(&self) -> Option<Guard> {
        let mut space = Space::new(self.sketch);
        let mut evidence = self.gather(&mut space);
        if evidence.wrong.is_empty() {
            evidence.wrong = self.mistakes(&[], &evidence, &mut space);
        }
        if evidence.right.is_empty() {
            return None;
        } else if evidence.wrong.is_empty() {
            return Some(evidence.under(Vec::new()));
        }
        let mut best: Option<Guard> = None;
        for depth in DEPTHS {
            if evidence.right.is_empty() {
                break;
            }
            let guard = self.guess(&mut evidence, depth, &mut space).map(|conditions| evidence.under(conditions));
            best = guard.into_iter().chain(best).max_by(|a, b| a.worth().total_cmp(&b.worth()));
            if best.as_ref().is_some_and(|guard| guard.coverage > 0.97 && guard.size() <= 6) {
                break;
            }
        }
        best
    }
}

/// `A && B || A && C` as `A` and `B || C`.
fn any_of(alternatives: Vec<Vec<Term>>) -> Vec<Term> {
    let is_common = |term: &&Term| alternatives.iter().all(|other| other.contains(term) && other.len() > 1);
    let mut common: Vec<Term> = alternatives[0].iter().filter(is_common).cloned().collect();
    let rests = alternatives.iter().map(|terms| terms.iter().filter(|term| !common.contains(term)).cloned());
    let either = Term::joined(Function::Or, rests.filter_map(|rest| Term::joined(Function::And, rest)));
    common.extend(either);
    common
}

impl Evidence {
    fn under(&self, conditions: Vec<Term>) -> Guard {
        let admitted: Vec<Sample> = self.right.iter().filter(|sample| sample.satisfies(&conditions)).cloned().collect();
        Guard { coverage: admitted.len() as f64 / self.right.len().max(1) as f64, conditions, admitted }
    }
}

impl Guard {
    pub fn size(&self) -> usize {
        self.conditions.iter().map(|condition| condition.size() + atoms::oddness(condition)).sum()
    }

    /// Its coverage, less a little for each word.
    pub fn worth(&self) -> f64 {
        self.coverage * 0.99_f64.powi(self.size() as i32)
    }
}
