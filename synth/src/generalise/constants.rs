//! Frees an example's constants and types, and finds the result and the guard that go with them.
//!
//! Equal constants start as one, and 0, 1 and -1 start as literals, which keeps the first search small. Each is then
//! freed in turn, and stays so if the rule gains by it.

use crate::clock::Deadline;
use crate::evaluate::{Sample, Value};
use crate::function::Function;
use crate::guard::Lesson;
use crate::holes;
use crate::sketch::{Freedom, Role, Sketch};
use crate::space::Space;
use crate::term::{ClassId, ParamId, Term};
use crate::trial::{Finding, QUICK, judge};
use patc_dsl::scalar::Scalar;
use patc_dsl::syntax::Operator;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;

const SAMPLES: usize = 700;
/// The results that a guard is sought for, in one search.
const MOST_RESULTS: usize = 3;
/// The words that freeing a constant may add to a rule.
const MOST_GROWTH: usize = 14;

/// What is held still: some constants, each to a literal or to another constant, and some types.
#[derive(Clone, Default, PartialEq)]
struct Ties {
    constants: BTreeMap<ParamId, Term>,
    types: Vec<ClassId>,
}

#[derive(Clone)]
pub struct Solution {
    pub sketch: Sketch,
    /// Samples on which it fires and is right, the example's among them.
    pub admitted: Vec<Sample>,
    /// The share of the samples where it would be right that its guard admits.
    pub coverage: f64,
    ties: Ties,
}

impl Solution {
    fn size(&self) -> usize {
        self.sketch.guards.iter().chain([&self.sketch.target]).map(Term::size).sum()
    }
}

struct Search<'a> {
    example: &'a Sketch,
    seeds: Vec<Sample>,
    /// The example's constants, those of one class and value together.
    groups: Vec<Vec<ParamId>>,
    deadline: Deadline,
}

fn is_plain(literal: &Term) -> bool {
    match literal {
        Term::Float(_, bits) => [0.0, 1.0].contains(&f64::from_bits(*bits).abs()),
        _ => literal.as_integer().is_some_and(|number| number.unsigned_abs() <= 1),
    }
}

/// The most values that some constants take together at one assignment of types.
fn variety(samples: &[Sample], params: &[ParamId]) -> usize {
    let mut seen: FxHashMap<&[Scalar], FxHashSet<Vec<Value>>> = FxHashMap::default();
    for sample in samples {
        seen.entry(&sample.types).or_default().insert(params.iter().map(|&param| sample.values[param]).collect());
    }
    seen.values().map(FxHashSet::len).max().unwrap_or(0)
}

impl Ties {
    /// Whether a sample has values that these ties rule out.
    fn exclude(&self, sample: &Sample) -> bool {
        self.constants.iter().any(|(&param, term)| sample.evaluate(term) != Some(sample.values[param]))
    }

    /// A sample of the tied sketch, with a value for each tied constant too.
    fn complete(&self, sample: &Sample) -> Option<Sample> {
        let mut complete = sample.clone();
        for (&param, term) in &self.constants {
            complete.values[param] = sample.evaluate(term)?;
        }
        Some(complete)
    }

    fn tie(&mut self, param: ParamId, to: &Term) {
        self.constants.values_mut().filter(|term| **term == Term::Param(param)).for_each(|term| *term = to.clone());
        self.constants.insert(param, to.clone());
    }
}

impl<'a> Search<'a> {
    fn new(example: &'a Sketch, deadline: Deadline) -> Option<Search<'a>> {
        let mut groups: Vec<Vec<ParamId>> = Vec::new();
        for param in example.params_with(&[Role::Constant]).into_iter().filter(|&it| example.example_of(it).is_some()) {
            match groups.iter_mut().find(|group| example.example_of(group[0]) == example.example_of(param)) {
                Some(group) => group.push(param),
                None => groups.push(vec![param]),
            }
        }
        let all = Space::new(example).seeds();
        let with = |finding: Finding| -> Vec<Sample> {
            all.iter().filter(|it| judge(example, it, QUICK) == finding).cloned().collect()
        };
        let seeds = [Finding::Holds, Finding::Trivial].into_iter().map(with).find(|seeds| !seeds.is_empty())?;
        Some(Search { example, seeds, groups, deadline })
    }

    /// Ties the constants of each group to each other, or where `is_literal` says so, to their value.
    fn ties(&self, is_literal: impl Fn(&Term) -> bool) -> Ties {
        let mut ties = Ties::default();
        for group in &self.groups {
            ties.constants.extend(group[1..].iter().map(|&param| (param, Term::Param(group[0]))));
            if let Some(literal) = self.example.example_of(group[0]).filter(&is_literal) {
                ties.tie(group[0], &literal);
            }
        }
        ties
    }

    fn tied(&self, ties: &Ties) -> Sketch {
        let tie = |part: &Term| if let Term::Param(param) = part { ties.constants.get(param).cloned() } else { None };
        let free = self.example.with_freedom(Freedom::Pinned, Freedom::Free);
        let mut sketch = free.changed(|term| term.rewritten(&mut |part| tie(part)));
        ties.types.iter().for_each(|&class| sketch.classes[class].freedom = Freedom::Pinned);
        sketch
    }

    /// The best result and guard under some ties. `is_promising` is shown what a result is right on, before its guard is sought.
    fn solve(&self, ties: &Ties, is_promising: &dyn Fn(&[Sample]) -> bool) -> Option<Solution> {
        let mut sketch = self.tied(ties);
        let given: Vec<Term> = sketch.guards.extract_if(.., |guard| !guard.is_about_code()).collect();
        let mut space = Space::new(&sketch);
        let all = space.spread(SAMPLES, &self.seeds);
        let itself = Sketch { target: sketch.source.clone(), ..sketch.clone() };
        let kind = judge(&itself, &self.seeds[0], QUICK);
        let is_telling = |sample: &&Sample| {
            space.width(&sample.types) > 2 && [kind, Finding::Holds].contains(&judge(&itself, sample, QUICK))
        };
        let telling: Vec<Sample> = self.seeds.iter().take(4).chain(all.iter().filter(is_telling)).cloned().collect();
        let mut best: Option<(f64, Solution)> = None;
        for candidate in holes::candidates(&sketch, &self.seeds, &telling).into_iter().take(MOST_RESULTS) {
            if self.deadline.has_passed() || best.as_ref().is_some_and(|best| best.0 >= 0.9 * candidate.worth) {
                break;
            }
            let sketch = Sketch { target: candidate.target, ..sketch.clone() };
            let right: Vec<Sample> =
                telling.iter().filter(|it| judge(&sketch, it, QUICK).is_right()).cloned().collect();
            if !is_promising(&right) {
                break;
            }
            let lesson =
                Lesson { sketch: &sketch, needed: &self.seeds, samples: &all, given: &given, can_say: &|_| true };
            let Some(guard) = lesson.learn() else { continue };
            let worth = candidate.worth * guard.worth();
            if best.as_ref().is_none_or(|best| worth > best.0) {
                let admitted = guard.admitted.iter().filter_map(|sample| ties.complete(sample)).collect();
                let sketch =
                    Sketch { guards: [guard.conditions, sketch.guards].concat(), ..sketch }.with_guarded_marked();
                best = Some((worth, Solution { sketch, admitted, coverage: guard.coverage, ties: ties.clone() }));
            }
        }
        best.map(|best| best.1)
    }

    /// The ties that a solution's guard amounts to, which the pattern says better.
    fn implied_ties(&self, solution: &Solution) -> Ties {
        let (sketch, mut ties) = (&solution.sketch, solution.ties.clone());
        if sketch.guards.is_empty() {
            return ties;
        }
        let is_always = |param: ParamId, term: &Term| {
            solution.admitted.iter().all(|it| it.evaluate(term) == Some(it.values[param]))
        };
        let free = sketch.params_with(&[Role::Constant]);
        for (index, &param) in free.iter().enumerate() {
            let earlier =
                free[..index].iter().filter(|other| !ties.constants.contains_key(other)).map(|&it| Term::Param(it));
            let peers = earlier.filter(|other| sketch.class_of(other) == Some(sketch.params[param].class));
            if let Some(same) = sketch.example_of(param).into_iter().chain(peers).find(|term| is_always(param, term)) {
                ties.tie(param, &same);
            }
        }
        for class in sketch.classes_in(&sketch.source) {
            let is_kept = solution.admitted.iter().all(|sample| sample.types[class] == sketch.classes[class].scalar);
            if is_kept && sketch.classes[class].freedom == Freedom::Free {
                ties.types.push(class);
            }
        }
        ties
    }

    fn settle(&self, ties: &Ties, is_promising: &dyn Fn(&[Sample]) -> bool) -> Option<Solution> {
        let mut solution = self.solve(ties, is_promising)?;
        while let implied = self.implied_ties(&solution)
            && implied != solution.ties
            && let Some(plainer) = self.solve(&implied, &|_| true)
        {
            solution = plainer;
        }
        Some(solution)
    }

    /// A solution with some constants freed, if it does all that `old` does and enough more.
    fn widened(&self, old: &Solution, freed: &[ParamId]) -> Option<Solution> {
        let mut ties = Ties { types: Vec::new(), ..old.ties.clone() };
        ties.constants.retain(|param, _| !freed.contains(param));
        let group = self.groups.iter().find(|group| group[..] == *freed);
        if let Some(group) = group.filter(|group| old.ties.constants.contains_key(&group[0])) {
            ties.constants.extend(group[1..].iter().map(|&param| (param, Term::Param(group[0]))));
        }
        if ties.constants == old.ties.constants {
            return None;
        }
        let gains = |samples: &[Sample]| {
            let news = samples.iter().filter_map(|it| ties.complete(it)).filter(|it| old.ties.exclude(it)).count();
            news >= 4 && 4 * news >= samples.len()
        };
        let new = self.settle(&ties, &gains)?;
        let is_kept = |it: &&Sample| {
            !new.ties.exclude(it) && it.satisfies(&new.sketch.guards) && judge(&new.sketch, it, QUICK).is_right()
        };
        let keeps_types = new.ties.types.iter().all(|class| old.ties.types.contains(class));
        let keeps_samples = 10 * old.admitted.iter().filter(is_kept).count() >= 9 * old.admitted.len();
        // One or two more values are not worth a longer rule.
        let growth = if variety(&new.admitted, freed) > 2 { MOST_GROWTH } else { 0 };
        let is_clean = new.coverage > 0.6 && new.size() <= old.size() + growth;
        (gains(&new.admitted) && keeps_types && keeps_samples && is_clean).then_some(new)
    }

    /// The sets of constants to try freeing: each group that is a literal, each member of a group, and all at once.
    fn steps(&self, first: &Solution) -> Vec<Vec<ParamId>> {
        let all: Vec<ParamId> = self.groups.concat();
        let was_tried = |group: &[ParamId]| {
            self.groups.len() <= 3 && self.example.example_of(group[0]).is_some_and(|it| !is_plain(&it))
        };
        let literals = self.groups.iter().filter(|it| first.ties.constants.contains_key(&it[0]) && !was_tried(it));
        let members = self.groups.iter().filter(|group| group.len() > 1).flatten().map(|&param| vec![param]);
        let together = Some(all.clone()).filter(|all| (2..=4).contains(&all.len()) && first.ties.constants.len() > 1);
        literals.cloned().chain(members).chain(together).collect()
    }
}

/// Ever more general solutions, of which the last is the best. The example must have a fixed class of `i1`.
pub fn free(example: &Sketch, deadline: Deadline) -> Vec<Solution> {
    let Some(search) = Search::new(example, deadline) else { return Vec::new() };
    let starts = [search.ties(is_plain), search.ties(|_| true)];
    let Some(first) = starts.iter().find_map(|ties| search.settle(ties, &|_| true)) else { return Vec::new() };
    let (steps, mut solutions) = (search.steps(&first), vec![first]);
    for freed in steps.iter().take_while(|_| !deadline.has_passed()) {
        let wider = solutions.last().and_then(|best| search.widened(best, freed));
        solutions.extend(wider);
    }
    solutions
}

/// Whether a guard on a constant would also do for a variable.
fn is_fact_of(guard: &Term, constant: &Term) -> bool {
    matches!(guard, Term::Call(Function::IsPowerOfTwo | Function::NonNegative, subject) if subject[0] == *constant)
}

/// The sketch with one constant as a variable, if it is only passed on.
pub fn as_variable(sketch: &Sketch, param: ParamId) -> Option<Sketch> {
    let constant = Term::Param(param);
    let is_computed_with = |part: &Term| match part {
        Term::Op(operation) if !sketch.source.contains(part) => {
            let is_immediate = |index: usize| operation.op.signature().operand(index).is_some_and(|it| it.immediate);
            let needs_constant =
                operation.operands.iter().enumerate().any(|it| *it.1 == constant && is_immediate(it.0));
            needs_constant || sketch.is_constant(part) && part.contains(&constant)
        }
        Term::Call(..) => part.contains(&constant),
        _ => false,
    };
    let zero = Term::infix(constant.clone(), Operator::NotEqual, Term::integer(sketch.params[param].class, 0));
    let mut freed = sketch.clone();
    for guard in freed.guards.iter_mut().filter(|guard| guard.contains(&constant)) {
        if *guard == zero {
            *guard = Term::call(Function::NonZero, [constant.clone()]);
        } else if !is_fact_of(guard, &constant) {
            return None;
        }
    }
    freed.params[param].role = Role::Variable;
    // A rule that only moves a constant about would never stop if any value would do.
    let same_root = sketch.source.operation().zip(sketch.target.operation()).is_some_and(|(a, b)| a.op == b.op);
    let only_moves = same_root && sketch.built().len() >= sketch.dying().len() && sketch.target.contains(&constant);
    (!only_moves && !sketch.target.any(&is_computed_with)).then(|| freed.with_guarded_marked())
}
