//! The forest of natural loops, found by collapsing each loop into its header, innermost first.

use super::Flow;
use crate::ir::Block;
use cranelift_entity::{Keys, PrimaryMap, SecondaryMap, entity_impl};
use std::cell::RefCell;
use std::ops::{Index, Range};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Loop(u32);
entity_impl!(Loop, "loop");

pub struct LoopData {
    pub header: Block,
    pub parent: Option<Loop>,
    pub children: Vec<Loop>,
    /// 1 for an outermost loop.
    pub depth: u32,
    /// The blocks with an edge back to the header.
    pub latches: Vec<Block>,
    /// Its blocks, less those of the loops in it.
    pub blocks: Vec<Block>,
    /// The preorder numbers of this loop and the loops in it.
    nest: Range<u32>,
    /// Each prefix asked about so far, and whether the input gave the loop a hint that has it.
    pub(super) asked_hints: RefCell<Vec<(String, bool)>>,
}

/// A loop is numbered before any loop around it.
#[derive(Default)]
pub struct Loops {
    loops: PrimaryMap<Loop, LoopData>,
    innermost: SecondaryMap<Block, Option<Loop>>,
    /// Some cycle has two entries. The forest is then empty.
    pub irreducible: bool,
}

impl Index<Loop> for Loops {
    type Output = LoopData;

    fn index(&self, index: Loop) -> &LoopData {
        &self.loops[index]
    }
}

/// The header of the outermost loop found so far around `block`, or the block itself.
fn representative(collapsed: &mut SecondaryMap<Block, Option<Block>>, mut block: Block) -> Block {
    while let Some(parent) = collapsed[block] {
        collapsed[block] = collapsed[parent].or(Some(parent));
        block = parent;
    }
    block
}

impl Loops {
    pub fn new(flow: &Flow) -> Loops {
        let mut forest = Loops::default();
        let mut collapsed: SecondaryMap<Block, Option<Block>> = SecondaryMap::new();
        let mut headers = flow.order.clone();
        headers.sort_unstable_by_key(|&block| std::cmp::Reverse(flow.preorder(block)));
        for header in headers {
            let mut latches: Vec<Block> = flow.predecessors(header).to_vec();
            latches.retain(|&latch| flow.is_ancestor(header, latch));
            latches.dedup();
            if latches.is_empty() {
                continue;
            }
            let this = forest.loops.next_key();
            let (mut pending, mut blocks, mut children) = (latches.clone(), vec![header], Vec::new());
            while let Some(block) = pending.pop() {
                let member = representative(&mut collapsed, block);
                if member == header {
                    continue;
                } else if !flow.is_ancestor(header, member) {
                    return Loops { irreducible: true, ..Loops::default() };
                }
                collapsed[member] = Some(header);
                pending.extend(flow.predecessors(member).iter().filter(|&&from| flow.is_reachable(from)));
                match forest.innermost[member] {
                    Some(inner) => children.push(inner),
                    None => blocks.push(member),
                }
            }
            blocks.iter().for_each(|&block| forest.innermost[block] = Some(this));
            children.iter().for_each(|&child| forest.loops[child].parent = Some(this));
            let nest = 0..1 + children.iter().map(|&child| forest[child].nest.end).sum::<u32>();
            let asked_hints = RefCell::default();
            forest.loops.push(LoopData {
                header,
                parent: None,
                children,
                depth: 1,
                latches,
                blocks,
                nest,
                asked_hints,
            });
        }
        forest.number();
        forest
    }

    /// Sets depths, and turns each nest's size into its range.
    fn number(&mut self) {
        let mut next: SecondaryMap<Loop, u32> = SecondaryMap::new();
        let mut next_outermost = 0;
        for this in self.loops.keys().rev() {
            let (parent, size) = (self[this].parent, self[this].nest.end);
            let free = parent.map_or(&mut next_outermost, |parent| &mut next[parent]);
            let start = std::mem::replace(free, *free + size);
            next[this] = start + 1;
            self.loops[this].nest = start..start + size;
            self.loops[this].depth = parent.map_or(1, |parent| self[parent].depth + 1);
        }
    }

    pub fn all(&self) -> Keys<Loop> {
        self.loops.keys()
    }

    pub fn innermost(&self, block: Block) -> Option<Loop> {
        self.innermost[block]
    }

    pub fn contains(&self, outer: Loop, block: Block) -> bool {
        self.innermost(block).is_some_and(|inner| self[outer].nest.contains(&self[inner].nest.start))
    }
}
