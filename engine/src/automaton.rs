//! A trie of the rules' shapes. It proposes the rules that may match at an instruction; the matcher decides.
//!
//! A shape is a pattern's operations and constants in preorder, with a wildcard for anything else. The search tries
//! both orders of commutative operands; spelling each order out makes the trie ten times the size, and slow to load.
//! A bottom-up automaton was rejected too: its states grow exponentially.

use crate::ir::{Function, Types, Value};
use crate::semantics::sign_extend;
use patc_dsl::Number;
use patc_dsl::builtins::Builtin;
use patc_dsl::modifiers::Predicate;
use patc_dsl::ops::{Op, Traits};
use patc_dsl::rules::{Literal, OperationPattern, Part, Pattern, PatternKind, Rule, Slot};
use patc_dsl::scalar::Scalar;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use std::fmt::Write;
use std::ops::Range;

/// The text of the compiled form, for telling one build's files from another's.
pub const COMPILED_FORM: &str = include_str!("automaton.rs");

/// The most shapes and orders of operands for each root operation of a rule. Past it, the deepest sub-patterns become wildcards.
const MOST_SHAPES: usize = 64;
/// The deepest level of a pattern that the trie tests.
const DEEPEST: u32 = 6;

/// A test on one value. Numbers sort last, so a float can follow them all.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
enum Test {
    Any,
    /// The value that this many tests came before: a name that is used twice.
    Same(u8),
    /// It has this type, or is a vector of it.
    Lane(Scalar),
    Constant,
    /// With the predicate's code plus one, or 0 for any.
    Operation(Op, u8),
    /// The low bits of a number; the matcher sorts out those that differ only above them.
    Number(u32),
}

impl Test {
    fn operation(op: Op, predicate: Option<Predicate>) -> Test {
        Test::Operation(op, predicate.map_or(0, |predicate| predicate.0 + 1))
    }
}

/// State `n` has the edges from `first_edges[n]` to `first_edges[n + 1]`, and likewise rules. State 0 is the start.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Automaton {
    first_edges: Vec<u32>,
    first_rules: Vec<u32>,
    /// Sorted within each state. Edge `n` leads to state `n + 1`.
    tests: Vec<Test>,
    rules: Vec<u32>,
}

/// Buffers that one search leaves for the next.
#[derive(Default)]
pub struct Search {
    pending: Vec<Value>,
    /// The values tested on the way to the state at hand.
    tested: Vec<Value>,
    /// The rules found, in load order.
    pub found: Vec<u32>,
}

/// How many operands a shape spells. A GEP may lack its second; a pattern that can match it has a wildcard there.
fn arity(op: Op) -> usize {
    op.signature().operands.len() + usize::from(op == Op::GETELEMENTPTR)
}

fn span(firsts: &[u32], state: usize) -> Range<usize> {
    firsts[state] as usize..firsts[state + 1] as usize
}

impl Automaton {
    pub fn new(rules: &[Rule]) -> Automaton {
        let mut builder = Builder { states: 1, ..Builder::default() };
        for (index, rule) in (0..).zip(rules) {
            let pattern = &rule.arm.pattern;
            let allowed = MOST_SHAPES.saturating_mul(count_shapes(pattern, 1));
            let depth = (2..=DEEPEST).rev().find(|&depth| count_shapes(pattern, depth) <= allowed).unwrap_or(1);
            builder.repeated.clear();
            Part::Pattern(pattern).walk(&mut |part| {
                if let Part::Pattern(Pattern { kind: PatternKind::Same(slot), .. }) = part {
                    builder.repeated.push(*slot);
                }
            });
            builder.insert(0, &mut vec![builder.due(Some(pattern), depth)], index);
        }
        builder.finish()
    }

    pub fn states(&self) -> usize {
        self.tests.len() + 1
    }

    /// Finds every rule whose pattern matches at `root`, and perhaps others.
    pub fn search(&self, function: &Function, types: &Types, root: Value, search: &mut Search) {
        search.found.clear();
        search.pending.push(root);
        self.walk(0, function, types, search);
        search.pending.clear();
        search.found.sort_unstable();
        search.found.dedup();
    }

    fn walk(&self, state: usize, function: &Function, types: &Types, search: &mut Search) {
        search.found.extend(&self.rules[span(&self.first_rules, state)]);
        let edges = span(&self.first_edges, state);
        let Some(value) = search.pending.pop_if(|_| !edges.is_empty()) else { return };
        let (tests, node) = (&self.tests[edges.clone()], &function[value]);
        let next = |test: Test| tests.binary_search(&test).ok().map(|edge| edges.start + edge + 1);
        let follow =
            |test: Test, search: &mut Search| next(test).map(|state| self.walk(state, function, types, search));
        let enter = |state: usize, swapped: bool, search: &mut Search| {
            let (depth, operands) = (search.pending.len(), function.operands(value));
            let operand = |index: usize| operands.get(if swapped && index < 2 { 1 - index } else { index });
            search.pending.extend((0..arity(node.op)).rev().map(|index| operand(index).copied().unwrap_or(value)));
            self.walk(state, function, types, search);
            search.pending.truncate(depth);
        };
        search.tested.push(value);
        for (edge, test) in edges.clone().zip(tests) {
            let passes = match *test {
                Test::Any => true,
                // The matcher takes a constant and its splat to be the same.
                Test::Same(earlier) => {
                    let earlier = search.tested[usize::from(earlier)];
                    earlier == value || node.op == Op::CONSTANT && function.bits(earlier) == function.bits(value)
                }
                Test::Lane(scalar) => types.lane(node.ty) == Some(scalar),
                _ => break,
            };
            if passes {
                self.walk(edge + 1, function, types, search);
            }
        }
        if let Some(bits) = function.bits(value) {
            follow(Test::Constant, search);
            if let Some(width) = types.int_width(node.ty) {
                follow(Test::Number(bits as u32), search);
                if width < 32 && sign_extend(bits, width) < 0 {
                    follow(Test::Number(sign_extend(bits, width) as u32), search);
                }
            } else {
                for &number in tests.iter().filter(|test| matches!(test, Test::Number(_))) {
                    follow(number, search);
                }
            }
        } else {
            let (any, commutes) = (next(Test::operation(node.op, None)), || node.op.is(Traits::COMMUTATIVE));
            for (swapped, predicate) in [(false, node.predicate), (true, node.predicate.map(Predicate::swapped))] {
                let exact = predicate.and_then(|_| next(Test::operation(node.op, predicate)));
                for state in any.into_iter().chain(exact).filter(|_| !swapped || commutes()) {
                    enter(state, swapped, search);
                }
            }
        }
        search.tested.pop();
        search.pending.push(value);
    }

    /// A drawing for Graphviz. Rule and operation names are identifiers, so they need no escaping.
    pub fn to_dot(&self, rules: &[Rule]) -> String {
        let mut dot = "digraph automaton {\n  rankdir=LR;\n  node [shape=point];\n".to_owned();
        for state in 0..self.states() {
            let accepted = self.rules[span(&self.first_rules, state)].iter();
            let names: Vec<&str> = accepted.map(|&rule| rules[rule as usize].name.as_str()).collect();
            if !names.is_empty() {
                let _ = writeln!(dot, "  s{state} [shape=box, label=\"{}\"];", names.join("\\n"));
            }
            for edge in span(&self.first_edges, state) {
                let label = match self.tests[edge] {
                    Test::Any => "_".to_owned(),
                    Test::Same(earlier) => format!("same as test {}", earlier + 1),
                    Test::Lane(scalar) => format!("_: {scalar}"),
                    Test::Constant => "const".to_owned(),
                    Test::Operation(op, 0) => op.name().to_owned(),
                    Test::Operation(op, code) => format!("{}[{}]", op.name(), Predicate(code - 1).word()),
                    Test::Number(bits) => (bits as i32).to_string(),
                };
                let _ = writeln!(dot, "  s{state} -> s{} [label=\"{label}\"];", edge + 1);
            }
        }
        dot + "}\n"
    }
}

/// The part of a pattern that the trie can test within `depth` levels, or `None` for a wildcard.
fn tested(pattern: &Pattern, depth: u32) -> Option<&PatternKind> {
    let is_type = |kind: &&PatternKind| matches!(kind, PatternKind::Typed(_));
    match &pattern.kind {
        _ if depth == 0 => None,
        PatternKind::Both(pair) => pair.iter().filter_map(|side| tested(side, depth)).min_by_key(is_type),
        kind @ PatternKind::Either(pair) => {
            let is_tested = |side: &Pattern| matches!(side.kind, PatternKind::Same(_)) || tested(side, depth).is_some();
            pair.iter().all(is_tested).then_some(kind)
        }
        kind @ (PatternKind::Operation(_) | PatternKind::Constant | PatternKind::Literal(_)) => Some(kind),
        kind @ PatternKind::Typed(ty) => lane(ty).map(|_| kind),
        _ => None,
    }
}

/// The lane type that a type pattern spells out.
fn lane(ty: &Pattern) -> Option<Scalar> {
    match &ty.kind {
        PatternKind::LanesOf(scalar) | PatternKind::Literal(Literal::Type(scalar)) => Some(*scalar),
        PatternKind::Constructor(Builtin::Pointer, parts) => match &parts[0].kind {
            PatternKind::Literal(Literal::Integer(space)) => space.try_into().ok().map(Scalar::Pointer),
            _ => None,
        },
        _ => None,
    }
}

fn count_shapes(pattern: &Pattern, depth: u32) -> usize {
    match tested(pattern, depth) {
        Some(PatternKind::Either(pair)) => count_shapes(&pair[0], depth).saturating_add(count_shapes(&pair[1], depth)),
        Some(PatternKind::Operation(operation)) => {
            let orders =
                operation.ops.iter().map(|op| if depth > 1 && op.is(Traits::COMMUTATIVE) { 2 } else { 1 }).sum();
            operation
                .operands
                .iter()
                .map(|operand| count_shapes(operand, depth - 1))
                .fold(orders, usize::saturating_mul)
        }
        _ => 1,
    }
}

/// A sub-pattern that a shape has yet to spell.
#[derive(Clone, Copy)]
struct Due<'a> {
    kind: Option<&'a PatternKind>,
    /// Its name, if the pattern uses that twice.
    name: Option<Slot>,
    depth: u32,
}

#[derive(Default)]
struct Builder {
    states: u32,
    edges: FxHashMap<(u32, Test), u32>,
    accepted: Vec<(u32, u32)>,
    /// The names that the rule at hand uses twice.
    repeated: Vec<Slot>,
    /// The name of each value that the shape at hand has tested.
    path: Vec<Option<Slot>>,
}

impl Builder {
    fn due<'a>(&self, pattern: Option<&'a Pattern>, depth: u32) -> Due<'a> {
        let (kind, name) =
            (pattern.and_then(|pattern| tested(pattern, depth)), pattern.and_then(|pattern| self.name(pattern)));
        Due { kind, name, depth }
    }

    fn name(&self, pattern: &Pattern) -> Option<Slot> {
        match &pattern.kind {
            PatternKind::Bind(slot) | PatternKind::Same(slot) => self.repeated.contains(slot).then_some(*slot),
            PatternKind::Both(pair) => self.name(&pair[0]).or_else(|| self.name(&pair[1])),
            _ => None,
        }
    }

    /// Adds every shape that goes on from `state` with what is `pending`, last first.
    fn insert<'a>(&mut self, state: u32, pending: &mut Vec<Due<'a>>, rule: u32) {
        // Trailing wildcards test nothing.
        let worth_testing = pending.iter().any(|due| due.kind.is_some() || due.name.is_some());
        let Some(due) = pending.pop_if(|_| worth_testing) else { return self.accepted.push((state, rule)) };
        let earlier = || self.path.iter().position(|&name| name.is_some() && name == due.name)?.try_into().ok();
        let test = match due.kind {
            Some(PatternKind::Either(pair)) => {
                for side in pair.iter() {
                    pending.push(Due { kind: tested(side, due.depth), name: self.name(side).or(due.name), ..due });
                    self.insert(state, pending, rule);
                    pending.pop();
                }
                None
            }
            Some(PatternKind::Operation(operation)) => {
                self.insert_operation(state, operation, due, pending, rule);
                None
            }
            Some(PatternKind::Literal(Literal::Integer(number))) => {
                Some(Test::Number(u32::try_from(number & Number::from(u32::MAX)).unwrap_or_default()))
            }
            Some(PatternKind::Literal(Literal::Bool(truth))) => Some(Test::Number((*truth).into())),
            Some(PatternKind::Literal(Literal::Poison)) => Some(Test::operation(Op::POISON, None)),
            Some(PatternKind::Literal(Literal::Null)) => Some(Test::operation(Op::NULL, None)),
            Some(PatternKind::Typed(ty)) => {
                Some(earlier().map(Test::Same).or(lane(ty).map(Test::Lane)).unwrap_or(Test::Any))
            }
            Some(_) => Some(Test::Constant),
            None => Some(earlier().map_or(Test::Any, Test::Same)),
        };
        test.into_iter().for_each(|test| self.extend(state, test, due, pending, rule));
        pending.push(due);
    }

    fn insert_operation<'a>(
        &mut self,
        state: u32,
        operation: &'a OperationPattern,
        due: Due,
        pending: &mut Vec<Due<'a>>,
        rule: u32,
    ) {
        let predicate = match operation.predicate {
            Some(Pattern { kind: PatternKind::Literal(Literal::Predicate(predicate)), .. }) => Some(predicate),
            _ => None,
        };
        let base = pending.len();
        for &op in &operation.ops {
            // A word that both families of comparison have may come with the other family's code.
            let predicate = predicate.and_then(|predicate| op.family()?.predicate(predicate.word()));
            let operands = (0..arity(op)).rev();
            pending.extend(operands.map(|index| self.due(operation.operands.get(index), due.depth - 1)));
            self.extend(state, Test::operation(op, predicate), due, pending, rule);
            pending.truncate(base);
        }
    }

    fn extend(&mut self, state: u32, test: Test, due: Due, pending: &mut Vec<Due>, rule: u32) {
        let next = *self.edges.entry((state, test)).or_insert_with(|| {
            self.states += 1;
            self.states - 1
        });
        self.path.push(due.name);
        self.insert(next, pending, rule);
        self.path.pop();
    }

    /// Numbers the states breadth first, so that an edge's position says where it leads.
    fn finish(mut self) -> Automaton {
        let mut edges: Vec<(u32, Test, u32)> =
            self.edges.into_iter().map(|((from, test), to)| (from, test, to)).collect();
        edges.sort_unstable();
        self.accepted.sort_unstable();
        self.accepted.dedup();
        let first_edges = firsts(edges.iter().map(|edge| edge.0), self.states);
        let first_rules = firsts(self.accepted.iter().map(|accepted| accepted.0), self.states);
        let (mut automaton, mut order) = (Automaton::default(), vec![0]);
        for next in 0..=self.states as usize {
            automaton.first_edges.push(automaton.tests.len() as u32);
            automaton.first_rules.push(automaton.rules.len() as u32);
            let Some(&state) = order.get(next) else { break };
            automaton.rules.extend(self.accepted[span(&first_rules, state)].iter().map(|accepted| accepted.1));
            for &(_, test, to) in &edges[span(&first_edges, state)] {
                automaton.tests.push(test);
                order.push(to as usize);
            }
        }
        automaton
    }
}

/// Where each state's entries begin in a list that is sorted by state.
fn firsts(states: impl Iterator<Item = u32>, count: u32) -> Vec<u32> {
    let mut firsts = vec![0; count as usize + 1];
    states.for_each(|state| firsts[state as usize + 1] += 1);
    (1..firsts.len()).for_each(|state| firsts[state] += firsts[state - 1]);
    firsts
}
