//! Lazy facts about values: a query solves just the values that it depends on, cycle by cycle, with no recursion.

use crate::ir::{Function, Value};
use cranelift_entity::SecondaryMap;
use smallvec::{SmallVec, smallvec};

pub trait Problem {
    type Fact;

    /// Appends the values that `value`'s fact is made from.
    fn inputs(&self, value: Value, inputs: &mut Vec<Value>);
    /// The fact, given those of the inputs.
    fn transfer(&self, value: Value, known: &Cache<Self::Fact>) -> Option<Self::Fact>;
    /// Sets the facts of values that depend on each other. They come mostly after their inputs, with no fact yet.
    fn solve_cycle(&self, members: &[Value], known: &mut Cache<Self::Fact>);
}

#[derive(Clone, Copy, Default)]
enum State {
    #[default]
    Unasked,
    /// Being solved; the number is its place on the stack of the search.
    Open(u32),
    /// The number indexes `facts`.
    Solved(u32),
}

/// If a value is solved, so are its inputs.
pub struct Cache<F> {
    states: SecondaryMap<Value, State>,
    facts: Vec<Option<F>>,
    stacks: Stacks,
}

/// Empty between searches, and kept for their memory.
#[derive(Default)]
struct Stacks {
    steps: Vec<Step>,
    inputs: Vec<Value>,
    /// Where each unfinished component begins among the open values, and whether it has a cycle.
    components: Vec<(u32, bool)>,
    finished: Vec<Value>,
}

impl<F> Default for Cache<F> {
    fn default() -> Self {
        Cache { states: SecondaryMap::new(), facts: Vec::new(), stacks: Stacks::default() }
    }
}

enum Step {
    Enter(Value),
    Leave(Value),
}

impl<F> Cache<F> {
    pub fn is_solved(&self, value: Value) -> bool {
        matches!(self.states[value], State::Solved(_))
    }

    /// `None` also stands for the fact that no value, poison apart, is known to get here.
    pub fn get(&self, value: Value) -> Option<&F> {
        let State::Solved(index) = self.states[value] else { return None };
        self.facts[index as usize].as_ref()
    }

    pub fn set(&mut self, value: Value, fact: Option<F>) {
        if let State::Solved(index) = self.states[value] {
            self.facts[index as usize] = fact;
        } else {
            self.states[value] = State::Solved(self.facts.len() as u32);
            self.facts.push(fact);
        }
    }

    /// Finds strongly connected components by the path-based method, and solves each as it closes.
    pub fn solve(&mut self, problem: &impl Problem<Fact = F>, wanted: Value) -> Option<&F> {
        if self.is_solved(wanted) {
            return self.get(wanted);
        }
        let Stacks { mut steps, mut inputs, mut components, mut finished } = std::mem::take(&mut self.stacks);
        let mut open = 0;
        steps.push(Step::Enter(wanted));
        while let Some(step) = steps.pop() {
            let (Step::Enter(value) | Step::Leave(value)) = step;
            match (step, self.states[value]) {
                (Step::Enter(_), State::Unasked) => {
                    self.states[value] = State::Open(open);
                    components.push((open, false));
                    open += 1;
                    steps.push(Step::Leave(value));
                    problem.inputs(value, &mut inputs);
                    steps.extend(inputs.drain(..).map(Step::Enter));
                }
                (Step::Enter(_), State::Open(place)) => {
                    while components.pop_if(|component| component.0 > place).is_some() {}
                    components.last_mut().into_iter().for_each(|component| component.1 = true);
                }
                (Step::Leave(_), State::Open(place)) => {
                    finished.push(value);
                    let Some((_, cyclic)) = components.pop_if(|component| component.0 == place) else { continue };
                    let first = finished.len() - (open - place) as usize;
                    if cyclic {
                        finished[first..].iter().for_each(|&member| self.set(member, None));
                        problem.solve_cycle(&finished[first..], self);
                    } else {
                        self.set(value, problem.transfer(value, self));
                    }
                    finished.truncate(first);
                    open = place;
                }
                _ => {}
            }
        }
        self.stacks = Stacks { steps, inputs, components, finished };
        self.get(wanted)
    }

    /// Forgets the fact of `value`, and every fact that was made from it.
    pub fn invalidate(&mut self, function: &Function, value: Value) {
        let mut stale: SmallVec<[Value; 8]> = smallvec![value];
        while let Some(value) = stale.pop() {
            if self.is_solved(value) {
                self.states[value] = State::Unasked;
                stale.extend(function.users(value));
            }
        }
    }
}
