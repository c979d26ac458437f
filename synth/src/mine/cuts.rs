//! Cuts small expressions out of functions, with what is known of their inputs, and counts equal ones together.

use crate::read::instructions::{Reader, Side, fact_guards};
use crate::sketch::Sketch;
use crate::term::Term;
use crate::trial::is_testable;
use crate::typing::retyped;
use patc_dsl::ops::Op;
use patc_engine::analysis::{Analysed, Fact};
use patc_engine::ir::{Block, Value};
use patc_engine::semantics::mask;
use rustc_hash::{FxHashMap, FxHasher};
use serde::{Deserialize, Serialize};
use std::hash::{Hash, Hasher};

const MOST_INSTRUCTIONS: usize = 6;
const MOST_INPUTS: usize = 4;
const MOST_AT_A_ROOT: usize = 24;
/// Only the heaviest of a function's cuts are kept.
const MOST_IN_A_FUNCTION: usize = 600;
/// What an instruction weighs in no loop, in one, and in more.
const WEIGHTS: [u64; 3] = [1, 4, 16];

#[derive(Clone, Serialize, Deserialize)]
pub struct Cut {
    /// Its result is its pattern.
    pub sketch: Sketch,
    /// The places where it stands, with those in loops counted several times.
    pub weight: u64,
}

/// The instructions of a cut, the root first.
type Inside = Vec<Value>;

struct Cutter<'a, 'f> {
    ir: &'a mut Analysed<'f>,
    /// Whether each operation at some types has a meaning on test values.
    testable: FxHashMap<(Op, usize), bool>,
}

/// A fact without its odd bounds, so that more cuts are equal.
fn coarse(fact: Fact) -> Fact {
    let (unknown, spare) = (Fact::unknown(fact.width), fact.sign_bits() - 1);
    let umax = !fact.zero & mask(fact.width);
    Fact { zero: fact.zero, umax, smin: unknown.smin >> spare, smax: unknown.smax >> spare, ..unknown }
}

impl Cutter<'_, '_> {
    /// Whether an instruction is arithmetic that runs on the vector unit, in this block.
    fn is_cuttable(&mut self, value: Value, block: Block) -> bool {
        let (node, ir) = (self.ir.function[value], &mut *self.ir);
        let operands = ir.function.operands(value).iter().copied();
        let is_number = |value: Value| ir.types.lane(ir.function[value].ty).is_some_and(|lane| lane.width().is_some());
        if ir.function.block(value) != Some(block)
            || !node.effects.is_empty()
            || !operands.chain([value]).all(is_number)
        {
            return false;
        }
        let keeps_lanes = ir
            .function
            .operands(value)
            .iter()
            .all(|&it| ir.types.split(ir.function[it].ty).0 == ir.types.split(node.ty).0);
        let is_testable = *self.testable.entry((node.op, usize::from(keeps_lanes))).or_insert_with(|| {
            let mut reader = Reader::new();
            let alone = reader.read(ir, value, Side::Pattern, Some(&[value]));
            alone.is_ok_and(|it| is_testable(&Sketch { source: it.clone(), target: it, ..reader.sketch }))
        });
        is_testable && !ir.is_scalar(value, block)
    }

    fn inputs(&self, inside: &[Value]) -> Vec<Value> {
        let mut inputs = Vec::new();
        for &operand in inside.iter().flat_map(|&it| self.ir.function.operands(it)) {
            if !inside.contains(&operand) && !inputs.contains(&operand) && self.ir.function.bits(operand).is_none() {
                inputs.push(operand);
            }
        }
        inputs
    }

    /// The cuts at a root, the smallest first. Those that hold only instructions that would die come before the others.
    fn at(&mut self, root: Value, block: Block) -> Vec<Inside> {
        let (mut cuts, mut next) = (vec![vec![root]], 0);
        while let Some(inside) =
            cuts.get(next).cloned().filter(|it| it.len() < MOST_INSTRUCTIONS && cuts.len() < 4 * MOST_AT_A_ROOT)
        {
            for input in self.inputs(&inside) {
                let mut larger = [&inside[..], &[input]].concat();
                larger[1..].sort_unstable();
                if !cuts.contains(&larger) && self.is_cuttable(input, block) {
                    cuts.push(larger);
                }
            }
            next += 1;
        }
        cuts.retain(|inside| self.inputs(inside).len() <= MOST_INPUTS);
        let shared = |inside: &Inside| inside[1..].iter().filter(|&&it| self.is_shared(it, inside)).count();
        cuts.retain(|inside| shared(inside) <= 1);
        cuts.sort_by_key(shared);
        cuts.truncate(MOST_AT_A_ROOT);
        cuts
    }

    fn is_shared(&self, value: Value, inside: &[Value]) -> bool {
        self.ir.function.users(value).any(|user| !inside.contains(&user))
    }

    /// Hashes all that the sketch of a cut would hold, at a small part of the cost of making it.
    fn hash(&mut self, value: Value, inside: &[Value], block: Block, seen: &mut Vec<Value>, hasher: &mut FxHasher) {
        let node = self.ir.function[value];
        (self.ir.function.bits(value), seen.iter().position(|&other| other == value), node.ty).hash(hasher);
        if self.ir.function.bits(value).is_some() || seen.contains(&value) {
            return;
        }
        seen.push(value);
        if !inside.contains(&value) {
            let fact = self.ir.fact_at(value, None).map(coarse).map(|fact| (fact.zero, fact.smin));
            return (fact, self.ir.is_scalar(value, block)).hash(hasher);
        }
        (node.op, node.flags, node.predicate, value != inside[0] && self.is_shared(value, inside)).hash(hasher);
        for operand in self.ir.function.operands(value).to_vec() {
            self.hash(operand, inside, block, seen, hasher);
        }
    }

    fn sketch(&mut self, inside: &[Value], block: Block) -> Option<Sketch> {
        let mut reader = Reader::new();
        let source = reader.read(self.ir, inside[0], Side::Pattern, Some(inside)).ok()?;
        let mut sketch = Sketch { target: source.clone(), source, ..reader.sketch };
        for (value, variable) in &reader.variables {
            let &Term::Param(param) = variable else { continue };
            sketch.params[param].is_uniform = self.ir.is_scalar(*value, block);
            let guards = self
                .ir
                .fact_at(*value, None)
                .map(|fact| fact_guards(variable, sketch.params[param].class, coarse(fact)));
            sketch.guards.extend(guards.into_iter().flatten());
        }
        Some(retyped(&sketch).with_guarded_marked())
    }
}

pub fn of_function(ir: &mut Analysed) -> Vec<Cut> {
    let roots: Vec<(Value, Block)> =
        ir.reachable().filter_map(|value| Some((value, ir.function.block(value)?))).collect();
    let mut cutter = Cutter { ir, testable: FxHashMap::default() };
    let mut found: FxHashMap<u64, (u64, Inside, Block)> = FxHashMap::default();
    for (root, block) in roots {
        if !cutter.is_cuttable(root, block) {
            continue;
        }
        let loops = cutter.ir.loops();
        let depth = loops.innermost(block).map_or(0, |innermost| loops[innermost].depth as usize);
        for inside in cutter.at(root, block) {
            let mut hasher = FxHasher::default();
            cutter.hash(root, &inside, block, &mut Vec::new(), &mut hasher);
            found.entry(hasher.finish()).or_insert((0, inside, block)).0 += WEIGHTS[depth.min(WEIGHTS.len() - 1)];
        }
    }
    let mut found: Vec<(u64, Inside, Block)> = found.into_values().collect();
    found.sort_by(|a, b| (b.0, a.1.len(), &a.1).cmp(&(a.0, b.1.len(), &b.1)));
    found.truncate(MOST_IN_A_FUNCTION);
    found
        .into_iter()
        .filter_map(|(weight, inside, block)| Some(Cut { sketch: cutter.sketch(&inside, block)?, weight }))
        .collect()
}

/// One of each cut, the heaviest first, and of those the smallest.
pub fn merged(cuts: impl IntoIterator<Item = Cut>) -> Vec<Cut> {
    let mut weights: FxHashMap<Sketch, (u64, usize)> = FxHashMap::default();
    for (index, cut) in cuts.into_iter().enumerate() {
        weights.entry(cut.sketch).or_insert((0, index)).0 += cut.weight;
    }
    let mut merged: Vec<(Sketch, (u64, usize))> = weights.into_iter().collect();
    merged.sort_by_cached_key(|(sketch, (weight, index))| (std::cmp::Reverse(*weight), sketch.source.size(), *index));
    merged.into_iter().map(|(sketch, (weight, _))| Cut { sketch, weight }).collect()
}
