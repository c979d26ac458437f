//! A function's nodes and blocks: how they are made and read.

use super::Type;
use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{EntityList, Keys, ListPool, PrimaryMap, entity_impl};
use patc_dsl::modifiers::{Flags, Predicate};
use patc_dsl::ops::{Effects, Op};
use rustc_hash::FxHashMap;
use std::ops::{Index, Range};

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Value(u32);
entity_impl!(Value, "v");

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Block(u32);
entity_impl!(Block, "block");

/// One operand of one node.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Use(u32);
entity_impl!(Use, "use");

/// What a value is, apart from its operands.
///
/// A shuffle's mask and the indices of `extractvalue` and `insertvalue` are operands here. A call's callee is not.
/// A branch has only its condition. A switch has its key, then the case of each successor but the first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Node {
    pub op: Op,
    pub ty: Type,
    pub flags: Flags,
    pub predicate: Option<Predicate>,
    pub effects: Effects,
    pub alignment_log2: u8,
    /// The source element type of a GEP; the type that an alloca or a global variable holds.
    pub held: Option<Type>,
    /// An argument's position. For a constant or a phi, an index into the function's own tables.
    pub index: u32,
}

impl Node {
    #[inline]
    pub fn new(op: Op, ty: Type) -> Node {
        let (flags, effects) = (Flags::empty(), Effects::empty());
        Node { op, ty, flags, predicate: None, effects, alignment_log2: 0, held: None, index: 0 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// No instruction: an argument, a global, a constant or a constant expression.
    Outside,
    /// An instruction that a rule has thought of. It is on no use list, and is code only once it is placed.
    Draft,
    In(Block),
    Replaced(Value),
    Erased,
}

/// How a node relates to the original instructions.
#[derive(Clone, Copy, Default)]
pub struct Provenance {
    /// The original instruction that this new one goes before. Originals have none.
    pub anchor: PackedOption<Value>,
    /// The original whose name it takes.
    pub namesake: PackedOption<Value>,
    /// The original that it is a copy of, but for its operands.
    pub template: PackedOption<Value>,
}

pub(super) struct Entry {
    pub node: Node,
    pub place: Place,
    pub provenance: Provenance,
    pub operands: Range<u32>,
    pub first_use: PackedOption<Use>,
    pub use_count: u32,
    pub previous: PackedOption<Value>,
    pub next: PackedOption<Value>,
}

/// A link in the list of one value's uses.
pub(super) struct Link {
    pub user: Value,
    pub previous: PackedOption<Use>,
    pub next: PackedOption<Use>,
}

#[derive(Default)]
pub(super) struct BlockEntry {
    pub first: PackedOption<Value>,
    pub last: PackedOption<Value>,
    successors: EntityList<Block>,
}

/// A name that a rule added to a loop's metadata.
pub struct Hint {
    /// The terminators of the loop's latches.
    pub latches: Vec<Value>,
    pub name: String,
}

#[derive(Default)]
pub struct Function {
    pub(super) entries: PrimaryMap<Value, Entry>,
    /// Indexed like `links`.
    pub(super) operands: Vec<Value>,
    pub(super) links: PrimaryMap<Use, Link>,
    pub(super) blocks: PrimaryMap<Block, BlockEntry>,
    pub(super) removed: Vec<Value>,
    successors: ListPool<Block>,
    incoming: Vec<Block>,
    bits: Vec<u128>,
    constants: FxHashMap<(Op, Type, u128), Value>,
    vectors: FxHashMap<Vec<Value>, Value>,
    pub hints: Vec<Hint>,
    /// Whether convergence is controlled by tokens, which a new convergent call would lack.
    pub has_convergence_tokens: bool,
    pub has_undef: bool,
}

impl Index<Value> for Function {
    type Output = Node;

    #[inline]
    fn index(&self, value: Value) -> &Node {
        &self.entries[value].node
    }
}

impl Function {
    /// Empties the function and keeps its memory.
    pub fn clear(&mut self) {
        self.entries.clear();
        self.operands.clear();
        self.links.clear();
        self.blocks.clear();
        self.removed.clear();
        self.successors.clear();
        self.incoming.clear();
        self.bits.clear();
        self.constants.clear();
        self.vectors.clear();
        self.hints.clear();
        self.has_convergence_tokens = false;
        self.has_undef = false;
    }

    /// The first block is the entry.
    pub fn add_block(&mut self) -> Block {
        self.blocks.push(BlockEntry::default())
    }

    pub fn add_successor(&mut self, block: Block, successor: Block) {
        self.blocks[block].successors.push(successor, &mut self.successors);
    }

    #[inline]
    fn push(&mut self, node: Node, place: Place) -> Value {
        let (first_use, previous, next, provenance) = Default::default();
        self.entries.push(Entry { node, place, provenance, operands: 0..0, first_use, use_count: 0, previous, next })
    }

    /// Adds an original instruction, without its operands, at the end of a block.
    #[inline]
    pub fn append(&mut self, block: Block, node: Node) -> Value {
        let value = self.push(node, Place::In(block));
        self.splice(value, block, None);
        value
    }

    /// Adds an argument, a global or a constant expression.
    pub fn outside(&mut self, node: Node) -> Value {
        self.push(node, Place::Outside)
    }

    pub fn draft(&mut self, node: Node, operands: &[Value]) -> Value {
        let value = self.push(node, Place::Draft);
        self.set_operands(value, operands);
        value
    }

    /// Gives its operands to a node that has none yet.
    #[inline]
    pub fn set_operands(&mut self, user: Value, operands: &[Value]) {
        let start = self.operands.len() as u32;
        self.operands.extend_from_slice(operands);
        for _ in operands {
            self.links.push(Link { user, previous: None.into(), next: None.into() });
        }
        self.entries[user].operands = start..self.operands.len() as u32;
        if self.block(user).is_some() {
            self.link_operands(user);
        }
    }

    /// Gives a phi the block that each of its operands comes from.
    pub fn set_incoming(&mut self, phi: Value, blocks: impl IntoIterator<Item = Block>) {
        self.entries[phi].node.index = self.incoming.len() as u32;
        self.incoming.extend(blocks);
    }

    /// Stops rules from matching an instruction.
    pub fn make_opaque(&mut self, value: Value) {
        self.entries[value].node.op = Op::OPAQUE;
    }

    fn intern(&mut self, op: Op, ty: Type, bits: u128) -> Value {
        if let Some(&known) = self.constants.get(&(op, ty, bits)) {
            return known;
        }
        let value = self.outside(Node { index: self.bits.len() as u32, ..Node::new(op, ty) });
        self.has_undef |= op == Op::UNDEF;
        self.bits.push(bits);
        self.constants.insert((op, ty, bits), value);
        value
    }

    /// The integer or float with these bits in every lane. Equal constants are one value.
    pub fn constant(&mut self, ty: Type, bits: u128) -> Value {
        self.intern(Op::CONSTANT, ty, bits)
    }

    /// `op` is `POISON`, `UNDEF` or `NULL`.
    pub fn special(&mut self, op: Op, ty: Type) -> Value {
        self.intern(op, ty, 0)
    }

    /// The constant vector of type `ty` with these lanes, which are constants.
    pub fn vector(&mut self, ty: Type, lanes: &[Value]) -> Value {
        if let Some(&first) = lanes.first().filter(|&first| lanes.iter().all(|lane| lane == first))
            && matches!(self[first].op, Op::CONSTANT | Op::POISON | Op::UNDEF | Op::NULL)
        {
            return self.intern(self[first].op, ty, self.bits[self[first].index as usize]);
        }
        if let Some(&known) = self.vectors.get(lanes) {
            return known;
        }
        let value = self.outside(Node::new(Op::LANES, ty));
        self.set_operands(value, lanes);
        self.vectors.insert(lanes.to_vec(), value);
        value
    }

    /// Lane `index` of a constant vector whose lanes have type `lane`.
    pub fn constant_lane(&mut self, vector: Value, index: usize, lane: Type) -> Option<Value> {
        match self[vector].op {
            Op::LANES => self.operands(vector).get(index).copied(),
            op @ (Op::CONSTANT | Op::POISON | Op::UNDEF | Op::NULL) => {
                Some(self.intern(op, lane, self.bits[self[vector].index as usize]))
            }
            _ => None,
        }
    }

    /// The bits in each lane of an integer or float constant.
    #[inline]
    pub fn bits(&self, value: Value) -> Option<u128> {
        let node = &self[value];
        (node.op == Op::CONSTANT).then(|| self.bits[node.index as usize])
    }

    /// Every node ever made, in the order of making.
    pub fn values(&self) -> Keys<Value> {
        self.entries.keys()
    }

    pub fn blocks(&self) -> Keys<Block> {
        self.blocks.keys()
    }

    pub fn successors(&self, block: Block) -> &[Block] {
        self.blocks[block].successors.as_slice(&self.successors)
    }

    pub fn instructions(&self, block: Block) -> impl Iterator<Item = Value> {
        std::iter::successors(self.blocks[block].first.expand(), |&value| self.next(value))
    }

    #[inline]
    pub fn next(&self, instruction: Value) -> Option<Value> {
        self.entries[instruction].next.expand()
    }

    pub fn terminator(&self, block: Block) -> Option<Value> {
        self.blocks[block].last.expand()
    }

    #[inline]
    pub fn place(&self, value: Value) -> Place {
        self.entries[value].place
    }

    /// The block of an instruction that is in the function now.
    #[inline]
    pub fn block(&self, value: Value) -> Option<Block> {
        if let Place::In(block) = self.place(value) { Some(block) } else { None }
    }

    pub fn is_draft(&self, value: Value) -> bool {
        self.place(value) == Place::Draft
    }

    pub fn provenance(&self, value: Value) -> Provenance {
        self.entries[value].provenance
    }

    /// The original instruction at whose position this one stands: itself, or its anchor.
    pub fn site(&self, instruction: Value) -> Value {
        self.provenance(instruction).anchor.expand().unwrap_or(instruction)
    }

    #[inline]
    pub fn operands(&self, value: Value) -> &[Value] {
        let range = &self.entries[value].operands;
        &self.operands[range.start as usize..range.end as usize]
    }

    /// Each operand of a phi, with the block that it comes from.
    pub fn incoming(&self, phi: Value) -> impl Iterator<Item = (Value, Block)> {
        self.operands(phi).iter().copied().zip(self.incoming[self[phi].index as usize..].iter().copied())
    }

    pub fn use_count(&self, value: Value) -> u32 {
        self.entries[value].use_count
    }

    /// The instruction of each operand that refers to `value`.
    pub fn users(&self, value: Value) -> impl Iterator<Item = Value> {
        let uses =
            std::iter::successors(self.entries[value].first_use.expand(), |&link| self.links[link].next.expand());
        uses.map(|link| self.links[link].user)
    }

    /// What stands for `value` now, after any replacements.
    pub fn current(&self, mut value: Value) -> Value {
        while let Place::Replaced(by) = self.place(value) {
            value = by;
        }
        value
    }

    /// The original instructions that were replaced or erased, in that order.
    pub fn removed(&self) -> &[Value] {
        &self.removed
    }
}
