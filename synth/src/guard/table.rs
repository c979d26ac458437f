//! Which atoms hold on which samples, and the conjunction of them that best tells right from wrong.

use super::atoms::Atom;
use crate::evaluate::{Sample, Value};
use crate::term::Term;
use fixedbitset::FixedBitSet;
use patc_dsl::modifiers::Flags;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

/// The most samples in a table.
pub const ROWS: usize = 1024;
/// The share of right samples that a guard must gain for each word that it takes.
const PRICE: f64 = 0.008;
/// How much keeping right samples counts against losing wrong ones. The search follows its best few under each.
const TASTES: [f64; 3] = [0.4, 1.5, 8.0];
const KEPT_FOR_EACH: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Label {
    /// The guard has to hold.
    Needed,
    Right,
    /// Right, but so degenerate that it only breaks ties.
    Minor,
    Wrong,
}

struct Row {
    atom: Atom,
    /// Indices into the table's operands.
    operands: SmallVec<[usize; 2]>,
    holds: FixedBitSet,
    /// Whether it gets credit for abandoning the attempt. A reader expects that of a float that does not fold,
    /// and would not see it in a division by zero.
    may_abandon: bool,
}

pub struct Table {
    /// The atoms' distinct operands.
    operands: Vec<Term>,
    rows: Vec<Row>,
    samples: FxHashMap<Sample, usize>,
    /// By label.
    labelled: [FixedBitSet; 4],
}

#[derive(Clone)]
pub struct Conjunction {
    rows: Vec<usize>,
    cost: usize,
    holds: FixedBitSet,
}

impl Table {
    pub fn new(mut atoms: Vec<Atom>) -> Table {
        atoms.sort_by_key(|atom| atom.cost);
        let (mut operands, mut numbers) = (Vec::new(), FxHashMap::<Term, usize>::default());
        let mut number = |operand: &Term| {
            *numbers.entry(operand.clone()).or_insert_with(|| {
                operands.push(operand.clone());
                operands.len() - 1
            })
        };
        let row = |atom: Atom| Row {
            operands: atom.term.children().iter().map(&mut number).collect(),
            may_abandon: atom.term.any(&|part| part.operation().is_some_and(|it| it.op.flags().contains(Flags::FAST))),
            atom,
            holds: FixedBitSet::with_capacity(ROWS),
        };
        let rows = atoms.into_iter().map(row).collect();
        let labelled = std::array::from_fn(|_| FixedBitSet::with_capacity(ROWS));
        Table { operands, rows, samples: FxHashMap::default(), labelled }
    }

    fn with(&self, label: Label) -> &FixedBitSet {
        &self.labelled[label as usize]
    }

    /// Adds a sample, unless the table is full. One that is there already can only turn out to be wrong.
    pub fn add(&mut self, sample: &Sample, label: Label) {
        if let Some(&index) = self.samples.get(sample) {
            if label == Label::Wrong {
                self.labelled.iter_mut().for_each(|set| set.remove(index));
                self.labelled[label as usize].insert(index);
            }
            return;
        }
        let index = self.samples.len();
        if index == ROWS {
            return;
        }
        self.samples.insert(sample.clone(), index);
        self.labelled[label as usize].insert(index);
        if label == Label::Needed {
            self.labelled[Label::Right as usize].insert(index);
        }
        let values: Vec<Option<Value>> = self.operands.iter().map(|operand| sample.evaluate(operand)).collect();
        for row in &mut self.rows {
            let value = match *row.operands {
                [a] => values[a].and_then(|a| sample.combine(&row.atom.term, &[a])),
                [a, b] => values[a].zip(values[b]).and_then(|(a, b)| sample.combine(&row.atom.term, &[a, b])),
                _ => sample.evaluate(&row.atom.term),
            };
            row.holds.set(index, value.and_then(Value::truth).unwrap_or(label == Label::Wrong && !row.may_abandon));
        }
    }

    pub fn terms(&self, conjunction: &Conjunction) -> Vec<Term> {
        conjunction.rows.iter().flat_map(|&row| self.rows[row].atom.term.conjuncts()).collect()
    }

    /// The share of the right samples on which any of these holds.
    pub fn coverage(&self, alternatives: &[Conjunction]) -> f64 {
        let (all, left) = (self.with(Label::Right).count_ones(..), self.uncovered(alternatives).count_ones(..));
        (all - left) as f64 / all.max(1) as f64
    }

    fn uncovered(&self, alternatives: &[Conjunction]) -> FixedBitSet {
        let mut left = self.with(Label::Right).clone();
        alternatives.iter().for_each(|alternative| left.difference_with(&alternative.holds));
        left
    }

    /// Conjunctions that hold on no wrong sample, and together on as many right ones as are worth their words.
    pub fn alternatives(&self) -> Option<Vec<Conjunction>> {
        let mut seen = FxHashSet::default();
        let distinct: Vec<usize> = (0..self.rows.len()).filter(|&row| seen.insert(&self.rows[row].holds)).collect();
        let needed = self.with(Label::Needed);
        let admitting: Vec<usize> =
            distinct.iter().copied().filter(|&row| needed.is_subset(&self.rows[row].holds)).collect();
        let mut alternatives = vec![self.conjunction(&admitting, self.with(Label::Right), 6)?];
        while alternatives.len() < 3
            && let before = self.coverage(&alternatives)
            && before < 0.9
            && let Some(another) = self.conjunction(&distinct, &self.uncovered(&alternatives), 2)
        {
            let price = 0.08 + 2.0 * PRICE * another.cost as f64;
            let gained = another.holds.intersection_count(&self.uncovered(&alternatives));
            alternatives.push(another);
            if gained < 6 || self.coverage(&alternatives) - before < price {
                alternatives.pop();
                break;
            }
        }
        Some(alternatives)
    }

    /// A beam search for the conjunction of at most `length` of these rows that is worth most on `wanted`.
    fn conjunction(&self, rows: &[usize], wanted: &FixedBitSet, length: usize) -> Option<Conjunction> {
        let share = |set: &FixedBitSet, count: usize| count as f64 / set.count_ones(..).max(1) as f64;
        let (all_wanted, all_wrong) = (share(wanted, 1), share(self.with(Label::Wrong), 1));
        let mut everything = FixedBitSet::with_capacity(ROWS);
        everything.insert_range(..);
        let mut beam = vec![Conjunction { rows: Vec::new(), cost: 0, holds: everything }];
        let mut best: Option<(f64, Conjunction)> = None;
        for _ in 0..length {
            let mut open: Vec<Step> = Vec::new();
            for (parent, partial) in beam.iter().enumerate() {
                let [right, minor, wrong] =
                    [wanted, self.with(Label::Minor), self.with(Label::Wrong)].map(|set| set & &partial.holds);
                let wrong_before = wrong.count_ones(..);
                for &row in rows {
                    let Row { atom, holds, .. } = &self.rows[row];
                    let kept = holds.intersection_count(&right) as f64 * all_wanted;
                    let worth = kept - PRICE * (partial.cost + atom.cost + partial.rows.len()) as f64;
                    if kept == 0.0 || best.as_ref().is_some_and(|best| worth + PRICE < best.0) {
                        continue;
                    }
                    let wrong_left = holds.intersection_count(&wrong);
                    if wrong_left == 0 {
                        let worth = worth + PRICE * share(self.with(Label::Minor), holds.intersection_count(&minor));
                        if best.as_ref().is_none_or(|best| worth > best.0) {
                            best = Some((worth, self.extended(partial, row)));
                        }
                    } else if wrong_left < wrong_before {
                        open.push(Step { parent, row, worth, wrong_left: (wrong_left as f64 * all_wrong).sqrt() });
                    }
                }
            }
            beam = self.most_promising(&beam, open);
        }
        best.map(|best| best.1)
    }

    fn extended(&self, partial: &Conjunction, row: usize) -> Conjunction {
        let Row { atom, holds, .. } = &self.rows[row];
        Conjunction {
            rows: [&partial.rows[..], &[row]].concat(),
            cost: partial.cost + atom.cost,
            holds: holds & &partial.holds,
        }
    }

    fn most_promising(&self, beam: &[Conjunction], mut open: Vec<Step>) -> Vec<Conjunction> {
        let mut next: Vec<Conjunction> = Vec::new();
        for taste in TASTES {
            let order = |a: &Step, b: &Step| b.promise(taste).total_cmp(&a.promise(taste));
            let front = open.len().min(4 * KEPT_FOR_EACH);
            if front < open.len() {
                open.select_nth_unstable_by(front, order);
            }
            open[..front].sort_by(order);
            let full = next.len() + KEPT_FOR_EACH;
            for step in &open[..front] {
                let extended = self.extended(&beam[step.parent], step.row);
                if next.len() < full && next.iter().all(|other| other.holds != extended.holds) {
                    next.push(extended);
                }
            }
        }
        next
    }
}

/// One more atom for a conjunction of the beam, after which it still holds on wrong samples.
struct Step {
    parent: usize,
    row: usize,
    worth: f64,
    wrong_left: f64,
}

impl Step {
    fn promise(&self, taste: f64) -> f64 {
        taste * self.worth - self.wrong_left
    }
}
