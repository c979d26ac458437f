//! Puts a `variable` into SSA form, looking only at the blocks where it is live.

use crate::analysis::Analysed;
use crate::attempt::EveryUse;
use crate::ir::{Block, Function, Node, Value};
use patc_dsl::ops::Op;
use rustc_hash::FxHashMap;

/// Each pass removes the needless phis of one more level of loops. Any that remain are harmless.
const PASSES: usize = 16;

/// Sorts the instructions of one block. Originals are numbered in order, and new ones come before their site.
fn position(function: &Function, instruction: Value) -> (Value, std::cmp::Reverse<usize>) {
    let site = function.site(instruction);
    let later =
        std::iter::successors(Some(instruction), |&it| function.next(it)).take_while(|&it| function.site(it) == site);
    (site, std::cmp::Reverse(later.count()))
}

/// Makes each stand-in for variable `index` mean the value that reaches it.
///
/// Gives the phis that this needs, as drafts, each with the instruction to insert it before.
pub fn connect(ir: &mut Analysed, root: Value, each: &EveryUse, index: usize) -> Vec<(Value, Value)> {
    let (function, flow, (slot, first)) = (&mut *ir.function, &ir.flow, each.variables[index]);
    let ty = function[first].ty;
    let poison = function.special(Op::POISON, ty);
    let mut at_end: FxHashMap<Block, Value> = function.block(root).map(|block| (block, first)).into_iter().collect();
    let mut at_start: FxHashMap<Block, Value> = FxHashMap::default();
    let mut live: Vec<(Block, Value)> = Vec::new();
    let mut phi_at =
        |function: &mut Function, block: Block, live: &mut Vec<(Block, Value)>| match flow.is_reachable(block) {
            false => poison,
            true => *at_start.entry(block).or_insert_with(|| {
                live.push((block, function.draft(Node::new(Op::PHI, ty), &[])));
                live[live.len() - 1].1
            }),
        };

    let mut users: Vec<_> = each.users.iter().collect();
    users.sort_by_cached_key(|user| position(function, user.0.root));
    for (plan, stand_ins) in users {
        let Some(block) = function.block(plan.root) else { continue };
        let reaching = at_end.get(&block).copied().unwrap_or_else(|| phi_at(function, block, &mut live));
        function.substitute(stand_ins[index], reaching);
        at_end.extend(
            plan.assignments.iter().filter(|assignment| assignment.0 == slot).map(|assignment| (block, assignment.1)),
        );
    }
    let mut incoming: FxHashMap<Value, Vec<Value>> = FxHashMap::default();
    let mut next = 0;
    while let Some(&(block, phi)) = live.get(next) {
        let from = flow.predecessors(block).iter();
        let values = from.map(|&from| at_end.get(&from).copied().unwrap_or_else(|| phi_at(function, from, &mut live)));
        incoming.insert(phi, values.collect());
        next += 1;
    }

    live.sort_unstable_by_key(|&(block, _)| flow.rank(block));
    for _ in 0..PASSES {
        let before = live.len();
        live.retain(|&(block, phi)| {
            let edges = incoming[&phi].iter().zip(flow.predecessors(block)).filter(|edge| flow.is_reachable(*edge.1));
            let mut others = edges.map(|edge| function.current(*edge.0)).filter(|&value| value != phi);
            let only = others.next().unwrap_or(poison);
            let needed = others.any(|other| other != only);
            if !needed {
                function.substitute(phi, only);
            }
            needed
        });
        if live.len() == before {
            break;
        }
    }
    for &(block, phi) in &live {
        function.set_operands(phi, &incoming[&phi]);
        function.set_incoming(phi, flow.predecessors(block).iter().copied());
    }
    live.iter().filter_map(|&(block, phi)| Some((phi, function.instructions(block).next()?))).collect()
}
