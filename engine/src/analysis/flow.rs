//! The control-flow graph. Rules never edit it, so this is computed once a function.

use crate::ir::{Block, Function};
use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{EntityList, ListPool, SecondaryMap};
use std::ops::Range;

#[derive(Default)]
pub struct Flow {
    /// The reachable blocks in reverse postorder: each comes after the blocks that dominate it.
    pub order: Vec<Block>,
    /// The preorder numbers of each block and its descendants in the depth-first tree; empty if it is unreachable.
    subtree: SecondaryMap<Block, Range<u32>>,
    /// In the depth-first tree.
    parent: SecondaryMap<Block, PackedOption<Block>>,
    rank: SecondaryMap<Block, u32>,
    predecessors: SecondaryMap<Block, EntityList<Block>>,
    pool: ListPool<Block>,
}

impl Flow {
    pub fn new(function: &Function) -> Flow {
        let (mut flow, blocks) = (Flow::default(), function.blocks().len());
        flow.order.reserve(blocks);
        flow.subtree.resize(blocks);
        flow.parent.resize(blocks);
        flow.rank.resize(blocks);
        flow.predecessors.resize(blocks);
        let mut stack: Vec<(Block, usize)> = function.blocks().take(1).map(|entry| (entry, 0)).collect();
        let mut count = 0;
        while let Some((block, next)) = stack.pop() {
            if next == 0 {
                flow.subtree[block] = count..count + 1;
                flow.parent[block] = stack.last().map(|open| open.0).into();
                count += 1;
            }
            let successors = function.successors(block);
            // Last first, so that the order keeps a branch's first successor first.
            if let Some(index) = successors.len().checked_sub(next + 1) {
                stack.push((block, next + 1));
                stack.extend((!flow.is_reachable(successors[index])).then_some((successors[index], 0)));
            } else {
                flow.subtree[block].end = count;
                flow.order.push(block);
            }
        }
        flow.order.reverse();
        (0..).zip(&flow.order).for_each(|(rank, &block)| flow.rank[block] = rank);
        for block in function.blocks() {
            for &successor in function.successors(block) {
                flow.predecessors[successor].push(block, &mut flow.pool);
            }
        }
        flow
    }

    pub fn is_reachable(&self, block: Block) -> bool {
        !self.subtree[block].is_empty()
    }

    /// One for each edge, those from unreachable blocks included.
    pub fn predecessors(&self, block: Block) -> &[Block] {
        self.predecessors[block].as_slice(&self.pool)
    }

    /// A reachable block's place in `order`.
    pub fn rank(&self, block: Block) -> u32 {
        self.rank[block]
    }

    pub(super) fn parent(&self, block: Block) -> Option<Block> {
        self.parent[block].expand()
    }

    pub(super) fn preorder(&self, block: Block) -> u32 {
        self.subtree[block].start
    }

    /// Whether the depth-first search reached `descendant` through `ancestor`.
    pub(super) fn is_ancestor(&self, ancestor: Block, descendant: Block) -> bool {
        self.is_reachable(descendant) && self.subtree[ancestor].contains(&self.preorder(descendant))
    }
}
