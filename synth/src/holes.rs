//! Finds the result's constants as expressions of the pattern's constants and widths.
//!
//! Every small expression that gives the example's value is a candidate. The best is right on the most samples.

use crate::evaluate::{Sample, Value};
use crate::pool::{Column, Sort};
use crate::sketch::{Param, Role, Sketch};
use crate::term::{ClassId, Term};
use crate::trial::{QUICK, judge};
use crate::vocabulary::Vocabulary;
use rustc_hash::{FxHashMap, FxHashSet};

/// The costs up to which expressions are kept, and up to which they are only tried.
const KEPT: usize = 4;
const TRIED: usize = 7;
const MOST_TRIES: usize = 6000;
const MOST_CANDIDATES: usize = 200;
/// The seeds that an expression is held to, and the other samples that tell expressions apart.
const SEEDS: usize = 4;
const PROBES: usize = 14;
/// The share of its right samples that a candidate is credited with after each word.
const DISCOUNT: f64 = 0.94;

/// A result, with the samples that it is right on, less a discount for its size.
pub struct Candidate {
    pub target: Term,
    pub worth: f64,
}

/// Replaces each constant that the result makes itself.
fn rewrite_constants(sketch: &Sketch, change: &mut impl FnMut(&Term) -> Term) -> Term {
    sketch.target.rewritten(&mut |part| match part {
        Term::Poison(_) | Term::Verbatim(..) => Some(part.clone()),
        Term::Param(_) | Term::Op(_) if sketch.source.contains(part) => Some(part.clone()),
        _ => sketch.is_constant(part).then(|| change(part)),
    })
}

/// The constants that the result makes itself, once for each place.
pub fn constants_of(sketch: &Sketch) -> Vec<Term> {
    let mut constants = Vec::new();
    rewrite_constants(sketch, &mut |constant| {
        constants.push(constant.clone());
        constant.clone()
    });
    constants
}

#[derive(Clone)]
struct Expression {
    term: Term,
    cost: usize,
}

/// The expressions that agree with `given` on the first `seeds` samples, the cheapest first.
fn expressions(
    vocabulary: &Vocabulary,
    given: &Term,
    class: ClassId,
    seeds: usize,
    most_cost: usize,
) -> Vec<Expression> {
    let pool = &vocabulary.pool;
    let goal = pool.column(given);
    let fitted = |value: Option<Value>, sample: usize| value?.fitted(pool.samples[sample].types[class], false);
    let is_plain = given.as_integer().is_some_and(|number| number.abs() <= 1) || matches!(given, Term::Float(..));
    let mut found = vec![Expression { term: given.clone(), cost: if is_plain { 1 } else { given.size() + 3 } }];
    let mut seen: FxHashSet<Column> = FxHashSet::default();
    let mut offer = |column: &Column, term: &dyn Fn() -> Term, sort: Sort, cost: usize| {
        let column: Column = column.iter().enumerate().map(|(sample, &value)| fitted(value, sample)).collect();
        if found.len() < MOST_CANDIDATES && column[..seeds] == goal[..seeds] && seen.insert(column) {
            found.push(Expression { term: if sort == Sort::Number { Term::fit(class, term()) } else { term() }, cost });
        }
    };
    let sorts = [Sort::Bits(class), Sort::Number];
    for cost in 1..=most_cost {
        for sort in sorts {
            for entry in pool.of_cost(sort, cost).iter().map(|&index| &pool.entries[index]) {
                if fitted(entry.column[0], 0) == goal[0] {
                    offer(&entry.column, &|| entry.term.clone(), sort, cost);
                }
            }
        }
        for maker in vocabulary.makers.iter().filter(|maker| cost > KEPT && sorts.contains(&maker.result)) {
            pool.each_use(maker, cost, MOST_TRIES, &mut |operands| {
                if fitted(pool.value(maker, operands, 0), 0) == goal[0] {
                    offer(&pool.made_column(maker, operands), &|| pool.made_term(maker, operands), maker.result, cost);
                }
            });
        }
    }
    found.sort_by_key(|expression| expression.cost);
    found.dedup_by(|a, b| a.term == b.term);
    found
}

/// The cheapest ways to take one expression for each hole. One that is taken twice is paid for once.
fn combinations(options: &[Vec<Expression>]) -> Vec<(Vec<Term>, usize)> {
    let mut partial = vec![(Vec::<Term>::new(), 0)];
    for hole in options {
        let mut longer = Vec::new();
        for (terms, cost) in &partial {
            for Expression { term, cost: own } in hole {
                let own = if terms.contains(term) && !term.is_literal() { 0 } else { *own };
                longer.push(([&terms[..], std::slice::from_ref(term)].concat(), cost + own));
            }
        }
        longer.sort_by_key(|combination| combination.1);
        longer.truncate(if options.len() > 1 { 2 * MOST_CANDIDATES } else { MOST_CANDIDATES });
        partial = longer;
    }
    partial
}

/// Judges values for the holes of a result, once each.
struct Scorer {
    sketch: Sketch,
    /// Each has room for the holes' values at its end.
    samples: Vec<Sample>,
    verdicts: FxHashMap<(usize, Vec<Value>), bool>,
    /// The samples that the best candidate so far is right on.
    best: Vec<usize>,
}

impl Scorer {
    fn new(sketch: &Sketch, samples: &[Sample]) -> Scorer {
        let mut holed = sketch.clone();
        holed.target = rewrite_constants(sketch, &mut |constant| {
            holed.add_param(Param::new(sketch.class_of(constant).unwrap_or_default(), Role::Hole))
        });
        Scorer { sketch: holed, samples: samples.to_vec(), verdicts: FxHashMap::default(), best: Vec::new() }
    }

    fn is_right(&mut self, index: usize, holes: &[Term]) -> bool {
        let sample = &mut self.samples[index];
        let Some(values) = holes.iter().map(|hole| sample.evaluate(hole)).collect::<Option<Vec<Value>>>() else {
            return false;
        };
        *self.verdicts.entry((index, values)).or_insert_with_key(|(_, values)| {
            sample.values.truncate(self.sketch.params.len() - holes.len());
            sample.values.extend(values);
            judge(&self.sketch, sample, QUICK).is_right()
        })
    }

    /// The samples that these expressions are right on; 0 if they fail on most of a part of the best one's.
    fn score(&mut self, holes: &[Term]) -> usize {
        const TRIED_FIRST: usize = 24;
        let known: Vec<usize> = self.best.iter().copied().take(TRIED_FIRST).collect();
        if known.len() >= 8 && 3 * known.iter().filter(|&&index| self.is_right(index, holes)).count() < known.len() {
            return 0;
        }
        let right: Vec<usize> = (0..self.samples.len()).filter(|&index| self.is_right(index, holes)).collect();
        let count = right.len();
        if count > self.best.len() {
            self.best = right;
        }
        count
    }
}

/// Results that agree with the sketch's own on the seeds, the most worthy first. The seeds are among the `samples`.
pub fn candidates(sketch: &Sketch, seeds: &[Sample], samples: &[Sample]) -> Vec<Candidate> {
    let given = constants_of(sketch);
    let classes: Vec<ClassId> = given.iter().filter_map(|constant| sketch.class_of(constant)).collect();
    let seeds = &seeds[..seeds.len().min(SEEDS)];
    let probes = samples.iter().filter(|sample| !seeds.contains(sample)).take(PROBES);
    let mut vocabulary = Vocabulary::new(sketch, &classes, seeds.iter().chain(probes).cloned().collect());
    let (mut scorer, mut tried) = (Scorer::new(sketch, samples), FxHashSet::default());
    let mut candidates: Vec<Candidate> = Vec::new();
    for most_cost in [3, TRIED] {
        vocabulary.grow_to(if given.is_empty() { 0 } else { most_cost.min(KEPT) });
        let of_hole = |(given, &class)| expressions(&vocabulary, given, class, seeds.len(), most_cost);
        let options: Vec<Vec<Expression>> = given.iter().zip(&classes).map(of_hole).collect();
        for (holes, cost) in combinations(&options).into_iter().filter(|it| tried.insert(it.0.clone())) {
            let discount = DISCOUNT.powi(cost as i32);
            if candidates.iter().any(|best| best.worth > 1.2 * discount * samples.len() as f64) {
                break;
            }
            let (worth, mut holes) = (discount * scorer.score(&holes) as f64, holes.into_iter());
            let target = rewrite_constants(sketch, &mut |constant| holes.next().unwrap_or_else(|| constant.clone()));
            candidates.push(Candidate { target, worth });
        }
        if given.is_empty() || 10 * scorer.best.len() >= 9 * samples.len() {
            break;
        }
    }
    candidates.sort_by(|a, b| b.worth.total_cmp(&a.worth));
    candidates
}
