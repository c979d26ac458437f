//! Reads the rules' patterns as shapes, and gathers those in a trie.

use super::{MOST_TESTS, Position, Test, Trie, span};
use patc_dsl::builtins::Builtin;
use patc_dsl::ops::{Op, Traits};
use patc_dsl::rules::{Literal, OperationPattern, Pattern, PatternKind, Rule, Slot};
use patc_dsl::scalar::Scalar;
use patc_dsl::{Number, limits};
use rustc_hash::FxHashMap;

/// The most shapes and orders of operands for each root operation of a rule. Past it, the deepest parts go untested.
const MOST_SHAPES: usize = 64;
/// The deepest level of a pattern that the trie tests.
const DEEPEST: u32 = 6;

pub(super) fn trie(rules: &[Rule]) -> Trie {
    let mut builder = Builder::default();
    for (index, rule) in (0..).zip(rules) {
        let pattern = &rule.arm.pattern;
        let allowed = MOST_SHAPES.saturating_mul(count_shapes(pattern, 1).min(limits::SET_SIZE));
        let depth = (1..=DEEPEST).rev().find(|&depth| count_shapes(pattern, depth) <= allowed).unwrap_or(0);
        builder.pending.push(Due::Match(pattern, Position::default(), depth));
        builder.insert(Path { rule: index, ..Path::default() });
        builder.pending.clear();
    }
    builder.finish()
}

/// The lane type that a type pattern spells out.
fn lane(ty: &Pattern) -> Option<Scalar> {
    let number = |parts: &[Pattern]| match &parts[0].kind {
        PatternKind::Literal(Literal::Integer(number)) => number.try_into().ok(),
        _ => None,
    };
    match &ty.kind {
        PatternKind::LanesOf(scalar) | PatternKind::Literal(Literal::Type(scalar)) => Some(*scalar),
        PatternKind::Constructor(Builtin::Pointer, parts) => number(parts).map(Scalar::Pointer),
        PatternKind::Constructor(Builtin::Int, parts) => number(parts).map(Scalar::Int),
        PatternKind::Constructor(Builtin::Vector, parts) => lane(&parts[1]),
        PatternKind::Both(pair) => pair.iter().find_map(lane),
        _ => None,
    }
}

fn count_shapes(pattern: &Pattern, depth: u32) -> usize {
    match &pattern.kind {
        _ if depth == 0 => 1,
        PatternKind::Both(pair) => count_shapes(&pair[0], depth).saturating_mul(count_shapes(&pair[1], depth)),
        PatternKind::Either(pair) => count_shapes(&pair[0], depth).saturating_add(count_shapes(&pair[1], depth)),
        PatternKind::Operation(operation) => {
            let orders = operation.ops.iter().map(|op| if depth > 1 && op.is(Traits::COMMUTATIVE) { 2 } else { 1 });
            let operands = operation.operands.iter().map(|operand| count_shapes(operand, depth - 1));
            operands.fold(orders.sum(), usize::saturating_mul)
        }
        _ => 1,
    }
}

/// What a shape has yet to spell.
#[derive(Clone, Copy)]
enum Due<'a> {
    /// With the levels of it to test.
    Match(&'a Pattern, Position, u32),
    Test(Position, Test),
}

/// How far one shape has come.
#[derive(Clone, Copy, Default)]
struct Path {
    rule: u32,
    state: u32,
    tests: usize,
    /// The operations among the tests.
    parents: u8,
}

#[derive(Default)]
struct Builder<'a> {
    /// To the state that each leads to. State 0 is the start.
    edges: FxHashMap<(u32, Position, Test), u32>,
    /// Each a state and a rule.
    accepted: Vec<(u32, u32)>,
    /// Next one last.
    pending: Vec<Due<'a>>,
    /// Where the shape at hand has bound each name.
    names: Vec<(Slot, Position)>,
}

impl<'a> Builder<'a> {
    /// Adds every shape that goes on from `path` with what is pending, which it leaves as it was.
    fn insert(&mut self, path: Path) {
        let Some(due) = self.pending.pop_if(|_| path.tests < MOST_TESTS) else {
            return self.accepted.push((path.state, path.rule));
        };
        match due {
            Due::Match(pattern, at, depth) => self.insert_pattern(path, pattern, at, depth),
            Due::Test(at, test) => self.extend(path, at, test),
        }
        self.pending.push(due);
    }

    /// The same, with these due first.
    fn insert_after(&mut self, path: Path, first: impl DoubleEndedIterator<Item = Due<'a>>) {
        let before = self.pending.len();
        self.pending.extend(first.rev());
        self.insert(path);
        self.pending.truncate(before);
    }

    fn insert_pattern(&mut self, path: Path, pattern: &'a Pattern, at: Position, depth: u32) {
        let due = |side: &'a Pattern| Due::Match(side, at, depth);
        let test = match &pattern.kind {
            PatternKind::Bind(slot) => {
                self.names.push((*slot, at));
                self.insert(path);
                self.names.pop();
                return;
            }
            PatternKind::Same(slot) => self.names.iter().find(|name| name.0 == *slot).map(|name| Test::Same(name.1)),
            _ if depth == 0 => None,
            // An operation says more than a type, and more rules share it.
            PatternKind::Both(pair) if matches!(pair[0].kind, PatternKind::Typed(_)) => {
                return self.insert_after(path, pair.iter().rev().map(due));
            }
            PatternKind::Both(pair) => return self.insert_after(path, pair.iter().map(due)),
            PatternKind::Either(pair) => {
                return pair.iter().for_each(|side| self.insert_after(path, [due(side)].into_iter()));
            }
            PatternKind::Operation(operation) => return self.insert_operation(path, operation, at, depth),
            PatternKind::Literal(Literal::Integer(number)) => {
                Some(Test::number(u32::try_from(number & Number::from(u32::MAX)).unwrap_or_default()))
            }
            PatternKind::Literal(Literal::Bool(truth)) => Some(Test::number((*truth).into())),
            PatternKind::Literal(Literal::Poison) => Some(Test::operation(Op::POISON, None)),
            PatternKind::Literal(Literal::Null) => Some(Test::operation(Op::NULL, None)),
            PatternKind::Literal(_) | PatternKind::Constant => Some(Test::operation(Op::CONSTANT, None)),
            PatternKind::Typed(ty) => lane(ty).map(Test::Lane),
            _ => None,
        };
        self.insert_after(path, test.map(|test| Due::Test(at, test)).into_iter());
    }

    fn insert_operation(&mut self, path: Path, operation: &'a OperationPattern, at: Position, depth: u32) {
        let predicate = match operation.predicate {
            Some(Pattern { kind: PatternKind::Literal(Literal::Predicate(predicate)), .. }) => Some(predicate),
            _ => None,
        };
        let flags = (!operation.flags.is_empty()).then_some(Due::Test(at, Test::Flags(operation.flags.bits())));
        let operands = (0..u8::MAX).zip(&operation.operands);
        let operands = operands
            .map(|(operand, pattern)| Due::Match(pattern, Position { parent: path.parents + 1, operand }, depth - 1));
        for &op in &operation.ops {
            // A word that both families of comparison have may come with the other family's code.
            let predicate = predicate.and_then(|predicate| op.family()?.predicate(predicate.word()));
            let head = Due::Test(at, Test::operation(op, predicate));
            self.insert_after(path, [head].into_iter().chain(flags).chain(operands.clone()));
        }
    }

    fn extend(&mut self, path: Path, at: Position, test: Test) {
        let new = self.edges.len() as u32 + 1;
        let state = *self.edges.entry((path.state, at, test)).or_insert(new);
        let parents = path.parents + u8::from(test.has_operands());
        self.insert(Path { state, tests: path.tests + 1, parents, ..path });
    }

    /// Numbers the states breadth first, so that an edge's position says where it leads.
    fn finish(mut self) -> Trie {
        let states = self.edges.len() + 1;
        let mut edges = Vec::from_iter(self.edges);
        edges.sort_unstable();
        self.accepted.sort_unstable();
        self.accepted.dedup();
        let first_edges = firsts(edges.iter().map(|((from, ..), _)| *from), states);
        let first_rules = firsts(self.accepted.iter().map(|accepted| accepted.0), states);
        let (mut trie, mut order) = (Trie::default(), vec![0]);
        for next in 0..=states {
            trie.first_edges.push(trie.edges.len() as u32);
            trie.first_rules.push(trie.rules.len() as u32);
            let Some(&state) = order.get(next) else { break };
            trie.rules.extend(self.accepted[span(&first_rules, state)].iter().map(|accepted| accepted.1));
            for &((_, at, test), to) in &edges[span(&first_edges, state)] {
                trie.edges.push((at, test));
                order.push(to as usize);
            }
        }
        trie
    }
}

/// Where each state's entries begin in a list that is sorted by state.
fn firsts(states: impl Iterator<Item = u32>, count: usize) -> Vec<u32> {
    let mut firsts = vec![0; count + 1];
    states.for_each(|state| firsts[state as usize + 1] += 1);
    (1..firsts.len()).for_each(|state| firsts[state] += firsts[state - 1]);
    firsts
}
