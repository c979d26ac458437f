//! Walks the trie at one instruction.

use super::{Automaton, Position, Test, Trie, span};
use crate::ir::{Function, Types, Value};
use crate::semantics::sign_extend;
use patc_dsl::modifiers::Predicate;
use patc_dsl::ops::{Op, Traits};
use smallvec::{SmallVec, smallvec};
use std::ops::Range;

/// A state's edges that test one position: for its operation, or all in other ways.
#[derive(Clone)]
struct Probe {
    /// The [`bit`] of each operation that can pass. Most probes end here.
    ops: u64,
    at: Position,
    is_by_operation: bool,
    edges: Range<u32>,
}

/// Instructions have a bit each, and intrinsics share the few that are left.
fn bit(op: Op) -> u64 {
    const FIRST_SHARED: usize = 60;
    1 << op.index().min(FIRST_SHARED + op.index() % (64 - FIRST_SHARED))
}

/// Orders tests of the operation as [`Test`] does, and is quicker to compare.
fn key(test: Test) -> u64 {
    if let Test::Operation(op, detail) = test { (op.index() as u64) << 48 | detail } else { 0 }
}

/// The trie's edges, arranged for searching.
#[derive(Clone)]
pub(super) struct Index {
    first_probes: Vec<u32>,
    probes: Vec<Probe>,
    /// By edge.
    keys: Vec<u64>,
}

impl Index {
    pub(super) fn new(trie: &Trie) -> Index {
        let (mut first_probes, mut probes) = (vec![0], Vec::new());
        let group = |&(at, test): &(Position, Test)| (at, matches!(test, Test::Operation(..)));
        let passing = |edge: &(Position, Test)| if let Test::Operation(op, _) = edge.1 { bit(op) } else { u64::MAX };
        for state in 0..=trie.edges.len() {
            let mut end = trie.first_edges[state];
            for edges in trie.edges[span(&trie.first_edges, state)].chunk_by(|a, b| group(a) == group(b)) {
                let ((at, is_by_operation), start) = (group(&edges[0]), end);
                end += edges.len() as u32;
                let ops = edges.iter().fold(0, |ops, edge| ops | passing(edge));
                probes.push(Probe { ops, at, is_by_operation, edges: start..end });
            }
            first_probes.push(probes.len() as u32);
        }
        Index { first_probes, probes, keys: trie.edges.iter().map(|edge| key(edge.1)).collect() }
    }
}

/// What is searched.
pub struct Code<'a> {
    pub function: &'a Function,
    pub types: &'a Types,
}

struct Walk<'a, F> {
    automaton: &'a Automaton,
    code: Code<'a>,
    found: F,
    /// The operands of each operation on the way to the state at hand, and whether the first two are exchanged.
    parents: SmallVec<[(&'a [Value], bool); 8]>,
}

impl Automaton {
    /// Finds every rule whose pattern matches at `root`, and perhaps others.
    ///
    /// They come in lists that may overlap, each in load order.
    pub fn search(&self, code: Code, root: Value, found: impl FnMut(&[u32])) {
        let parents = smallvec![(std::slice::from_ref(&root), false)];
        Walk { automaton: self, code, found, parents }.visit(0);
    }
}

impl<'a, F: FnMut(&[u32])> Walk<'a, F> {
    #[inline(always)]
    fn value(&self, at: Position) -> Option<Value> {
        let &(operands, swapped) = self.parents.get(usize::from(at.parent))?;
        operands.get(usize::from(at.operand ^ u8::from(swapped & (at.operand < 2)))).copied()
    }

    fn visit(&mut self, state: usize) {
        let Automaton { trie, index } = self.automaton;
        let accepted = span(&trie.first_rules, state);
        if !accepted.is_empty() {
            (self.found)(&trie.rules[accepted]);
        }
        for probe in &index.probes[span(&index.first_probes, state)] {
            if let Some(value) = self.value(probe.at)
                && probe.ops & bit(self.code.function[value].op) != 0
            {
                let edges = probe.edges.start as usize..probe.edges.end as usize;
                match (probe.is_by_operation, self.code.function.bits(value)) {
                    (false, _) => self.follow_each(edges, value),
                    (true, None) => self.follow_operation(edges, value),
                    (true, Some(bits)) => self.follow_constant(edges, value, bits),
                }
            }
        }
    }

    fn follow_each(&mut self, edges: Range<usize>, value: Value) {
        let (function, node) = (self.code.function, &self.code.function[value]);
        for edge in edges {
            let passes = match self.automaton.trie.edges[edge].1 {
                // The matcher takes a constant and its splat to be the same.
                Test::Same(other) => self.value(other).is_some_and(|other| {
                    other == value || node.op == Op::CONSTANT && function.bits(other) == function.bits(value)
                }),
                Test::Lane(scalar) => self.code.types.lane(node.ty) == Some(scalar),
                Test::Flags(bits) => node.flags.bits() & bits == bits,
                Test::Operation(..) => false,
            };
            if passes {
                self.visit(edge + 1);
            }
        }
    }

    /// Those of `edges` that test for `op`.
    fn testing(&self, edges: Range<usize>, op: Op) -> impl Iterator<Item = (usize, u64)> + use<'a, F> {
        let (keys, any) = (&self.automaton.index.keys[edges.clone()], key(Test::operation(op, None)));
        let first = keys.partition_point(|&key| key < any);
        (edges.start + first..).zip(keys[first..].iter().copied()).take_while(move |edge| edge.1 >> 48 == any >> 48)
    }

    fn follow_operation(&mut self, edges: Range<usize>, value: Value) {
        let (node, operands) = (&self.code.function[value], self.code.function.operands(value));
        let [any, straight, swapped] = [None, node.predicate, node.predicate.map(Predicate::swapped)]
            .map(|predicate| key(Test::operation(node.op, predicate)));
        let commutes = node.op.is(Traits::COMMUTATIVE);
        for (edge, key) in self.testing(edges, node.op) {
            if key == any || key == straight {
                self.enter(edge + 1, operands, false);
            }
            if commutes && (key == any || key == swapped) {
                self.enter(edge + 1, operands, true);
            }
        }
    }

    fn enter(&mut self, state: usize, operands: &'a [Value], swapped: bool) {
        self.parents.push((operands, swapped));
        self.visit(state);
        self.parents.pop();
    }

    fn follow_constant(&mut self, edges: Range<usize>, value: Value, bits: u128) {
        let Some(width) = self.code.types.int_width(self.code.function[value].ty) else {
            // A float may equal any number.
            return self.testing(edges, Op::CONSTANT).for_each(|(edge, _)| self.visit(edge + 1));
        };
        let keys = &self.automaton.index.keys[edges.clone()];
        let mut follow = |test| keys.binary_search(&key(test)).map(|edge| self.visit(edges.start + edge + 1)).ok();
        follow(Test::operation(Op::CONSTANT, None));
        follow(Test::number(bits as u32));
        if width < 32 && sign_extend(bits, width) < 0 {
            follow(Test::number(sign_extend(bits, width) as u32));
        }
    }
}
