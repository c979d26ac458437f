//! Enumerates terms from the smallest up, and keeps one of those that agree on some samples.

use crate::evaluate::{Sample, Value};
use crate::term::{ClassId, Term};
use patc_dsl::ops::Traits;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sort {
    Bits(ClassId),
    Number,
}

/// What a term gives on each sample.
pub type Column = Rc<[Option<Value>]>;

pub struct Entry {
    pub term: Term,
    pub sort: Sort,
    pub cost: usize,
    pub column: Column,
    /// An IR operation needs one such operand. Of literals alone it would have no type, or be a literal itself.
    pub is_anchor: bool,
}

/// A way to make a term of others.
#[derive(Clone)]
pub struct Maker {
    /// The term to make, whatever its children.
    pub shape: Term,
    pub operands: Vec<Sort>,
    pub result: Sort,
    pub cost: usize,
}

impl Maker {
    fn is_symmetric(&self) -> bool {
        self.shape
            .operation()
            .is_some_and(|it| it.op.is(Traits::COMMUTATIVE) && it.test.is_none() && self.operands.len() == 2)
    }
}

/// The entries that are the operands of one term.
pub type Operands = SmallVec<[usize; 3]>;

pub struct Pool {
    pub samples: Vec<Sample>,
    pub entries: Vec<Entry>,
    by_column: FxHashMap<(Sort, Column), usize>,
    by_cost: FxHashMap<(Sort, usize), Vec<usize>>,
}

impl Pool {
    /// A term that gives nothing on the first sample is never kept.
    pub fn new(samples: Vec<Sample>) -> Pool {
        Pool { samples, entries: Vec::new(), by_column: FxHashMap::default(), by_cost: FxHashMap::default() }
    }

    pub fn column(&self, term: &Term) -> Column {
        self.samples.iter().map(|sample| sample.evaluate(term)).collect()
    }

    pub fn find(&self, sort: Sort, column: Column) -> Option<&Entry> {
        self.by_column.get(&(sort, column)).map(|&index| &self.entries[index])
    }

    pub fn of_cost(&self, sort: Sort, cost: usize) -> &[usize] {
        self.by_cost.get(&(sort, cost)).map_or(&[], Vec::as_slice)
    }

    pub fn add(&mut self, term: Term, sort: Sort, cost: usize, is_anchor: bool) {
        let column = self.column(&term);
        if self.is_new(sort, &column) {
            self.insert(Entry { term, sort, cost, column, is_anchor });
        }
    }

    fn is_new(&self, sort: Sort, column: &Column) -> bool {
        column[0].is_some() && !self.by_column.contains_key(&(sort, column.clone()))
    }

    fn insert(&mut self, entry: Entry) {
        self.by_column.insert((entry.sort, entry.column.clone()), self.entries.len());
        self.by_cost.entry((entry.sort, entry.cost)).or_default().push(self.entries.len());
        self.entries.push(entry);
    }

    /// What a maker gives of these entries on one sample.
    pub fn value(&self, maker: &Maker, operands: &[usize], sample: usize) -> Option<Value> {
        let mut values = [Value::Truth(false); 3];
        for (value, &operand) in values.iter_mut().zip(operands) {
            *value = self.entries[operand].column[sample]?;
        }
        self.samples[sample].combine(&maker.shape, &values[..operands.len()])
    }

    pub fn made_column(&self, maker: &Maker, operands: &[usize]) -> Column {
        (0..self.samples.len()).map(|sample| self.value(maker, operands, sample)).collect()
    }

    pub fn made_term(&self, maker: &Maker, operands: &[usize]) -> Term {
        maker.shape.with_children(operands.iter().map(|&operand| self.entries[operand].term.clone()).collect())
    }

    /// Visits the operands of the first `most` terms of exactly this cost that a maker can make.
    pub fn each_use(&self, maker: &Maker, cost: usize, mut most: usize, visit: &mut dyn FnMut(&[usize])) {
        if let Some(left) = cost.checked_sub(maker.cost) {
            self.complete(maker, left, &mut Operands::new(), &mut most, visit);
        }
    }

    fn complete(
        &self,
        maker: &Maker,
        left: usize,
        chosen: &mut Operands,
        most: &mut usize,
        visit: &mut dyn FnMut(&[usize]),
    ) {
        let is_last = chosen.len() + 1 == maker.operands.len();
        let is_symmetric = maker.is_symmetric();
        let has_anchor =
            chosen.iter().any(|&operand| self.entries[operand].is_anchor) || maker.shape.operation().is_none();
        for cost in if is_last { left..=left } else { 0..=left } {
            for &entry in self.of_cost(maker.operands[chosen.len()], cost) {
                if *most == 0 {
                    return;
                }
                let is_anchor = self.entries[entry].is_anchor;
                // Of the two orders, the one with the anchor, or else the earlier entry, on the left.
                let is_mirror = |&first: &usize| (self.entries[first].is_anchor, entry) < (is_anchor, first);
                if is_last && (!has_anchor && !is_anchor || is_symmetric && chosen.first().is_some_and(is_mirror)) {
                    continue;
                }
                chosen.push(entry);
                if is_last {
                    *most -= 1;
                    visit(chosen);
                } else {
                    self.complete(maker, left - cost, chosen, most, visit);
                }
                chosen.pop();
            }
        }
    }

    /// Adds the terms of exactly this cost, but tries at most `most` with each maker.
    pub fn grow(&mut self, makers: &[Maker], cost: usize, most: usize) {
        for maker in makers {
            let mut uses: Vec<Operands> = Vec::new();
            self.each_use(maker, cost, most, &mut |operands| uses.push(operands.into()));
            for operands in uses {
                if self.value(maker, &operands, 0).is_none() {
                    continue;
                }
                let column = self.made_column(maker, &operands);
                if self.is_new(maker.result, &column) {
                    let term = self.made_term(maker, &operands);
                    let is_anchor = !matches!(term, Term::Fit(..));
                    self.insert(Entry { term, sort: maker.result, cost, column, is_anchor });
                }
            }
        }
    }
}
