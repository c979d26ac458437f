//! The dominator tree, by Lengauer and Tarjan's method, which no shape of graph makes quadratic.

use super::Flow;
use crate::ir::Block;
use cranelift_entity::SecondaryMap;
use std::ops::Range;

#[derive(Default)]
pub struct Dominators {
    /// The reachable blocks, in a preorder of the tree.
    pub order: Vec<Block>,
    parent: SecondaryMap<Block, Option<Block>>,
    /// The places in `order` of each block and of those that it dominates; empty if it is unreachable.
    subtree: SecondaryMap<Block, Range<u32>>,
}

/// The part of the depth-first tree that has been searched. Blocks are their preorder numbers here.
struct Forest {
    ancestor: Vec<Option<usize>>,
    /// The block with the least semidominator on the way up to `ancestor`.
    best: Vec<usize>,
    semidominator: Vec<usize>,
    path: Vec<(usize, usize)>,
}

impl Forest {
    /// The block with the least semidominator between `block` and its root. It shortens the way as it goes.
    fn least_above(&mut self, block: usize) -> usize {
        let mut at = block;
        while let Some(above) = self.ancestor[at].filter(|&above| self.ancestor[above].is_some()) {
            self.path.push((at, above));
            at = above;
        }
        while let Some((at, above)) = self.path.pop() {
            if self.semidominator[self.best[above]] < self.semidominator[self.best[at]] {
                self.best[at] = self.best[above];
            }
            self.ancestor[at] = self.ancestor[above];
        }
        self.best[block]
    }
}

/// The immediate dominator of each of `blocks`, which are in depth-first preorder.
fn immediate_dominators(flow: &Flow, blocks: &[Block]) -> Vec<usize> {
    let (count, number) = (blocks.len(), |block: Block| flow.preorder(block) as usize);
    let (best, semidominator) = ((0..count).collect(), (0..count).collect());
    let mut forest = Forest { ancestor: vec![None; count], best, semidominator, path: Vec::new() };
    let mut dominators = vec![0; count];
    // For each block, a linked list of those whose semidominator it is.
    let (mut first, mut next): (Vec<Option<usize>>, _) = (vec![None; count], vec![None; count]);
    for block in (1..count).rev() {
        for &from in flow.predecessors(blocks[block]).iter().filter(|&&from| flow.is_reachable(from)) {
            let least = forest.least_above(number(from));
            forest.semidominator[block] = forest.semidominator[block].min(forest.semidominator[least]);
        }
        next[block] = first[forest.semidominator[block]].replace(block);
        let parent = flow.parent(blocks[block]).map_or(0, number);
        forest.ancestor[block] = Some(parent);
        while let Some(waiting) = first[parent] {
            first[parent] = next[waiting];
            let least = forest.least_above(waiting);
            let is_bypassed = forest.semidominator[least] < forest.semidominator[waiting];
            dominators[waiting] = if is_bypassed { least } else { parent };
        }
    }
    for block in 1..count {
        if dominators[block] != forest.semidominator[block] {
            dominators[block] = dominators[dominators[block]];
        }
    }
    dominators
}

impl Dominators {
    pub fn new(flow: &Flow) -> Dominators {
        let mut blocks = flow.order.clone();
        flow.order.iter().for_each(|&block| blocks[flow.preorder(block) as usize] = block);
        let parents = immediate_dominators(flow, &blocks);
        let mut sizes = vec![1; blocks.len()];
        (1..blocks.len()).rev().for_each(|block| sizes[parents[block]] += sizes[block]);
        let mut tree = Dominators { order: blocks.clone(), ..Dominators::default() };
        // For each block, where its next child goes.
        let mut free = vec![0; blocks.len()];
        for (index, &block) in blocks.iter().enumerate() {
            let start = free[parents[index]];
            free[parents[index]] += sizes[index];
            free[index] = start + 1;
            tree.subtree[block] = start..start + sizes[index];
            tree.parent[block] = (index > 0).then(|| blocks[parents[index]]);
            tree.order[start as usize] = block;
        }
        tree
    }

    /// The immediate dominator.
    pub fn parent(&self, block: Block) -> Option<Block> {
        self.parent[block]
    }

    pub(super) fn subtree(&self, block: Block) -> Range<u32> {
        self.subtree[block].clone()
    }

    /// Whether `block` is reachable, and only through `above`. A block dominates itself.
    pub fn dominates(&self, above: Block, block: Block) -> bool {
        !self.subtree[block].is_empty() && self.subtree[above].contains(&self.subtree[block].start)
    }
}
