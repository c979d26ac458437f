//! What rules ask about a loop.

use super::{Analysed, Loop, Loops};
use crate::ir::{Function, Value};
use cranelift_entity::SecondaryMap;
use patc_dsl::ops::{Effects, Op};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Default)]
pub struct LoopFacts {
    /// Instructions, those of inner loops included.
    pub size: usize,
    pub convergent: bool,
    pub constant_trip_count: bool,
}

/// The value that `value` is a constant away from; `None` if it is a constant itself.
fn base(function: &Function, mut value: Value) -> Option<Value> {
    /// Bounds the walk. Optimised code has one or two steps.
    const STEPS: usize = 16;
    let is_constant = |operand: &Value| function.bits(*operand).is_some();
    for _ in 0..STEPS {
        value = match (function[value].op, function.operands(value)) {
            (Op::CONSTANT, _) => return None,
            (Op::ADD | Op::OR, [step, from]) if is_constant(step) => *from,
            (Op::ADD | Op::SUB | Op::OR | Op::GETELEMENTPTR, [from, steps @ ..]) if steps.iter().all(is_constant) => {
                *from
            }
            (Op::ZEXT | Op::SEXT | Op::TRUNC | Op::FREEZE, [from]) => *from,
            (Op::MUL | Op::SHL | Op::LSHR | Op::ASHR | Op::FADD | Op::FSUB, [from, by]) if is_constant(by) => *from,
            _ => break,
        };
    }
    Some(value)
}

/// The phis of a loop's header that move by constants, each with the [`base`] that it starts from.
struct Counters(FxHashMap<Value, Option<Value>>);

impl Counters {
    fn new(function: &Function, loops: &Loops, this: Loop) -> Counters {
        let counter = |phi: Value| {
            let bases = |is_inside: bool| {
                let edges = function.incoming(phi).filter(move |&(_, from)| loops.contains(this, from) == is_inside);
                edges.map(|(value, _)| base(function, value))
            };
            let start = bases(false).next()?;
            let counts = bases(false).all(|other| other == start) && bases(true).all(|step| step == Some(phi));
            counts.then_some((phi, start))
        };
        let phis = function.instructions(loops[this].header).take_while(|&value| function[value].op == Op::PHI);
        Counters(phis.filter_map(counter).collect())
    }

    /// Whether `counter` starts a constant away from `bound` and moves by constants.
    fn counts_to(&self, function: &Function, counter: Value, bound: Value) -> bool {
        base(function, counter).and_then(|phi| self.0.get(&phi)) == Some(&base(function, bound))
    }

    /// Whether a branch on `condition` tests a counter against a fixed bound, alone or with one other test.
    fn decide(&self, function: &Function, condition: Value) -> bool {
        let compares = |test: &Value| match (function[*test].op, function.operands(*test)) {
            (Op::ICMP | Op::FCMP, &[a, b]) => self.counts_to(function, a, b) || self.counts_to(function, b, a),
            _ => false,
        };
        compares(&condition) || function.operands(condition).iter().any(compares)
    }
}

pub(super) fn gather(function: &Function, loops: &Loops) -> SecondaryMap<Loop, LoopFacts> {
    let mut all: SecondaryMap<Loop, LoopFacts> = SecondaryMap::new();
    for this in loops.all() {
        let mut facts = LoopFacts::default();
        let counters = Counters::new(function, loops, this);
        for &child in &loops[this].children {
            facts.size += all[child].size;
            facts.convergent |= all[child].convergent;
        }
        for &block in &loops[this].blocks {
            for instruction in function.instructions(block) {
                facts.size += 1;
                facts.convergent |= function[instruction].effects.contains(Effects::CONVERGENT);
            }
            let exits = function.successors(block).iter().any(|&to| !loops.contains(this, to));
            let condition = function.terminator(block).and_then(|branch| function.operands(branch).first());
            facts.constant_trip_count |= exits && condition.is_some_and(|&test| counters.decide(function, test));
        }
        all[this] = facts;
    }
    all
}

impl Analysed<'_> {
    /// As the loop stood when first asked about in this sweep; these facts only steer heuristics.
    pub fn loop_facts(&mut self, this: Loop) -> LoopFacts {
        let loops = self.loops.get_or_init(|| Loops::new(&self.flow));
        self.cached.loop_facts.get_or_insert_with(|| gather(self.function, loops))[this]
    }

    /// The terminators that carry the loop's metadata.
    pub fn latches(&self, this: Loop) -> Vec<Value> {
        self.loops()[this].latches.iter().filter_map(|&latch| self.function.terminator(latch)).collect()
    }

    pub fn has_hint(&self, this: Loop, prefix: &str) -> bool {
        self.added_hints[this].iter().any(|&hint| self.function.hints[hint].name.starts_with(prefix))
            || self.came_with_hint(this, prefix)
    }

    /// Each instruction of a loop may ask, and each of its blocks may be a latch, so the answer is kept.
    fn came_with_hint(&self, this: Loop, prefix: &str) -> bool {
        let mut asked = self.loops()[this].asked_hints.borrow_mut();
        if let Some(&(_, answer)) = asked.iter().find(|(known, _)| known == prefix) {
            return answer;
        }
        let answer = self.latches(this).iter().any(|&latch| self.annotations.has_loop_hint(latch, prefix));
        asked.push((prefix.to_owned(), answer));
        answer
    }

    pub fn add_hint(&mut self, this: Loop, name: &str) {
        self.added_hints[this].push(self.function.hints.len());
        self.function.hints.push(crate::ir::Hint { latches: self.latches(this), name: name.to_owned() });
    }
}
