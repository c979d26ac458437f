//! Where the lanes that part at a branch meet again, and which loops they leave at different times.
//!
//! The graph is made acyclic: an edge back to a loop's header goes to a stand-in for "go round again", and from there
//! to each of the loop's exits. Each successor of the branch then sends its own label down the graph. Where two
//! labels meet is a join.

use super::{Flow, Loop, Loops};
use crate::ir::{Block, Function};
use cranelift_entity::EntityRef;
use rustc_hash::FxHashMap;
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::collections::hash_map::Entry;

/// Its nodes are the blocks, then the loops' stand-ins.
pub struct AcyclicFlow {
    blocks: usize,
    successors: Vec<Vec<usize>>,
    /// Each node's place in a topological order.
    rank: Vec<usize>,
    /// The edges that may still be followed. Many branches that meet late would take quadratic time.
    budget: usize,
}

#[derive(Default)]
pub struct Parting {
    pub joins: Vec<Block>,
    pub loops: Vec<Loop>,
}

impl AcyclicFlow {
    pub fn new(function: &Function, flow: &Flow, loops: &Loops) -> AcyclicFlow {
        let blocks = function.blocks().len();
        let mut successors = vec![Vec::new(); blocks + loops.all().len()];
        for &from in &flow.order {
            for &to in function.successors(from) {
                let repeats =
                    loops.innermost(to).filter(|&this| loops[this].header == to && loops.contains(this, from));
                let node = repeats.map_or(to.index(), |this| blocks + this.index());
                successors[from.index()].push(node);
                let around = std::iter::successors(loops.innermost(from), |&inner| loops[inner].parent);
                for left in around.take_while(|&this| !loops.contains(this, to)) {
                    successors[blocks + left.index()].push(node);
                }
            }
        }
        let mut unranked = vec![0_u32; successors.len()];
        successors.iter().flatten().for_each(|&node| unranked[node] += 1);
        let (mut rank, mut ready, mut count) = (vec![0; successors.len()], vec![0], 0);
        while let Some(node) = ready.pop() {
            rank[node] = count;
            count += 1;
            for &next in &successors[node] {
                unranked[next] -= 1;
                ready.extend((unranked[next] == 0).then_some(next));
            }
        }
        let budget = 1_000_000 + 16 * successors.iter().map(Vec::len).sum::<usize>();
        AcyclicFlow { blocks, successors, rank, budget }
    }

    /// What follows from lanes parting at the end of `branch`, or `None` once the budget is spent.
    pub fn part_at(&mut self, branch: Block, loops: &Loops) -> Option<Parting> {
        let mut parting = Parting::default();
        let stand_in = |node: usize| node.checked_sub(self.blocks).map(Loop::new);
        let block = |node: usize| stand_in(node).map_or(Block::new(node), |this| loops[this].header);
        let mut labels: FxHashMap<usize, usize> = FxHashMap::default();
        let mut frontier = BinaryHeap::new();
        let mut node = branch.index();
        loop {
            let left_early = stand_in(node).filter(|&this| loops.contains(this, branch));
            parting.loops.extend(left_early);
            self.budget = self.budget.checked_sub(self.successors[node].len())?;
            let own = labels.get(&node).copied();
            for &next in &self.successors[node] {
                let label = own.unwrap_or(next);
                match labels.entry(next) {
                    Entry::Vacant(first) => {
                        first.insert(label);
                        frontier.push(Reverse((self.rank[next], next)));
                    }
                    Entry::Occupied(mut other) if *other.get() != label => {
                        other.insert(next);
                        parting.joins.push(block(next));
                    }
                    Entry::Occupied(_) => {}
                }
                parting.joins.extend(left_early.map(|_| block(next)));
            }
            // With one way left, the lanes that go on are together again.
            match frontier.pop() {
                Some(Reverse((_, next))) if !frontier.is_empty() => node = next,
                _ => return Some(parting),
            }
        }
    }
}
