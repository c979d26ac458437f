//! Looks at the edges of a phi, and builds on them; and builds a load in the place of another.

use super::Attempt;
use crate::analysis::Spot;
use crate::evaluate::{Domain, Incoming, OrAbandon, Tried};
use crate::ir::{Block, Node, Place, Type, Value};
use crate::semantics::mask;
use patc_dsl::limits;
use patc_dsl::modifiers::Flags;
use patc_dsl::ops::Op;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

const NO_PHI: &str = "a value is no phi that rules can look into";

impl Attempt<'_, '_, '_> {
    /// Whether it has no flags, few enough edges, and only edges that code can be put on.
    pub(super) fn is_plain_phi(&self, phi: Value) -> bool {
        let (function, node) = (&self.ir.function, self.node(phi));
        let is_branch = |from: Block| {
            function.terminator(from).is_some_and(|last| matches!(function[last].op, Op::BRANCH | Op::SWITCH))
        };
        node.op == Op::PHI
            && node.flags.is_empty()
            && self.ir.types.is_supported(node.ty)
            && function.block(phi).is_some_and(|block| self.ir.flow.is_reachable(block))
            && function.operands(phi).len() <= limits::EDGES
            && function.incoming(phi).all(|(_, from)| is_branch(from))
    }

    /// The block of a plain phi, and the nearest that dominates it.
    fn blocks_of(&self, phi: Value) -> Tried<(Block, Block)> {
        let block = self.ir.function.block(phi).filter(|_| self.is_plain_phi(phi)).or_abandon(NO_PHI)?;
        Ok((block, self.ir.dominators().parent(block).or_abandon(NO_PHI)?))
    }

    /// Each block that control can come from, once, with its value.
    fn edges(&self, phi: Value) -> Vec<(Value, Block)> {
        let mut seen = FxHashSet::default();
        self.ir.function.incoming(phi).filter(|edge| self.ir.flow.is_reachable(edge.1) && seen.insert(edge.1)).collect()
    }

    pub(super) fn branch_key(&self, phi: Value) -> Tried<Value> {
        let function = &self.ir.function;
        let last = function.terminator(self.blocks_of(phi)?.1);
        let branch = last.filter(|&last| matches!(function[last].op, Op::BRANCH | Op::SWITCH));
        branch.and_then(|branch| function.operands(branch).first().copied()).or_abandon("no branch leads to a phi")
    }

    pub(super) fn arriving(&mut self, phi: Value, outer: &[Value]) -> Tried<Incoming<Value>> {
        self.ir.spot.or_abandon("lanes that are read together may have come by different edges")?;
        let above = self.blocks_of(phi)?.1;
        let (mut pending, mut seen) = (outer.to_vec(), FxHashSet::default());
        while let Some(value) = pending.pop() {
            let node = self.node(value);
            let is_steady = if self.is_loose(value) {
                pending.extend(self.ir.function.operands(value).iter().filter(|&&operand| seen.insert(operand)));
                node.effects.is_empty() && !matches!(node.op, Op::FREEZE | Op::OPAQUE)
            } else {
                self.is_available(value, above)
            };
            is_steady.or_abandon("a value that is read on an edge is computed after the phi's branch")?;
        }
        let (values, from) = self.edges(phi).into_iter().unzip();
        self.scratch.edges.insert(phi, from);
        Ok(Incoming { values, before: phi })
    }

    /// An edge that [`Self::arriving`] gave.
    pub(super) fn edge(&self, phi: Value, edge: usize) -> Option<Spot> {
        Some(Spot::Edge(*self.scratch.edges.get(&phi)?.get(edge)?, self.ir.function.block(phi)?))
    }

    /// Whether it is a draft that has no place yet.
    fn is_loose(&self, value: Value) -> bool {
        self.ir.function.is_draft(value) && self.ir.home(value).is_none()
    }

    /// Whether a value that has its place can be used at the end of `block`.
    fn is_available(&self, value: Value, block: Block) -> bool {
        let function = &self.ir.function;
        match function.place(self.ir.home(value).filter(|_| function.is_draft(value)).unwrap_or(value)) {
            Place::In(own) => function.terminator(own) != Some(value) && self.ir.dominators().dominates(own, block),
            place => place == Place::Outside,
        }
    }

    /// Whether a draft may run where the root then does not.
    fn is_speculatable(&self, draft: Value) -> bool {
        let (function, node) = (&self.ir.function, self.node(draft));
        let is_safe_divisor = |divisor: Value| {
            let all = self.ir.types.int_width(node.ty).map(mask);
            function.bits(divisor).is_some_and(|bits| bits != 0 && Some(bits) != all)
        };
        match node.op {
            _ if !node.effects.is_empty() || function.provenance(draft).template.is_some() => false,
            Op::UDIV | Op::SDIV | Op::UREM | Op::SREM => is_safe_divisor(function.operands(draft)[1]),
            op => op != Op::OPAQUE,
        }
    }

    /// `value`, with a copy at the end of `from` of each draft that it is made of.
    fn built_in(
        &mut self,
        from: Block,
        value: Value,
        copies: &mut FxHashMap<Value, Value>,
        depth: usize,
    ) -> Tried<Value> {
        if !self.is_loose(value) {
            return self.is_available(value, from).then_some(value).or_abandon("a value does not exist on an edge");
        } else if let Some(&copy) = copies.get(&value) {
            return Ok(copy);
        }
        (depth < limits::DEF_DEPTH).or_abandon("too many nested operations are built on an edge")?;
        self.is_speculatable(value)
            .or_abandon("an operation cannot be built on an edge, which need not lead to the root")?;
        let mut operands: SmallVec<[Value; 3]> = self.ir.function.operands(value).into();
        for operand in &mut operands {
            *operand = self.built_in(from, *operand, copies, depth + 1)?;
        }
        let last = self.ir.function.terminator(from).or_abandon(NO_PHI)?;
        let copy = self.ir.draft_before(last, self.node(value), &operands);
        copies.insert(value, copy);
        Ok(copy)
    }

    pub(super) fn new_phi(&mut self, old: Value, values: &[Value], ty: Type) -> Tried<Value> {
        let edges = self.edges(old);
        if edges.iter().map(|edge| edge.0).eq(values.iter().copied()) {
            return Ok(old);
        }
        let mut by_block = FxHashMap::default();
        for (&(_, from), &value) in edges.iter().zip(values) {
            by_block.insert(from, self.built_in(from, value, &mut FxHashMap::default(), 0)?);
        }
        let (poison, blocks) =
            (self.special(Op::POISON, ty), Vec::from_iter(self.ir.function.incoming(old).map(|it| it.1)));
        let operands: Vec<Value> = blocks.iter().map(|from| by_block.get(from).copied().unwrap_or(poison)).collect();
        let phi = self.ir.draft_before(old, Node::new(Op::PHI, ty), &operands);
        self.ir.function.set_incoming(phi, blocks);
        Ok(phi)
    }

    pub(super) fn narrowed_load(&mut self, load: Value, offset: u32, ty: Type) -> Tried<Value> {
        let (whole, mut pointer) = (self.node(load), self.ir.function.operands(load)[0]);
        if offset > 0 {
            let (space, types) = (self.ty(pointer), &mut *self.ir.types);
            let (byte, index) = (types.int(8), types.int(types.index_width(space)));
            let width = types.int_width(index).filter(|&width| u128::from(offset) <= mask(width) >> 1);
            width.or_abandon("an offset does not fit a pointer's index")?;
            let step =
                Node { held: Some(byte), flags: Flags::INBOUNDS | Flags::NUW, ..Node::new(Op::GETELEMENTPTR, space) };
            let operands = [pointer, self.constant(index, offset.into())];
            pointer = self.ir.draft_before(load, step, &operands);
        }
        let alignment_log2 =
            if offset == 0 { whole.alignment_log2 } else { whole.alignment_log2.min(offset.trailing_zeros() as u8) };
        Ok(self.ir.draft_before(load, Node { ty, alignment_log2, ..whole }, &[pointer]))
    }
}
