//! What accesses read, write and leave behind. Memory is poison by the byte.

use super::pointers::{PROMOTED, WILD, address, advanced, is_aligned, tag};
use super::{Execution, Lanes, TAG_BITS, Table, choose};
use crate::graph::{Instruction, Value, defined, refines};
use crate::number::Bounded;
use crate::term::{self, FALSE, TRUE, Term};
use crate::vocabulary::accesses_memory;
use patc_dsl::modifiers::Flags;
use patc_dsl::ops::Op;
use patc_dsl::scalar::Scalar;
use patc_engine::evaluate::Exact;
use patc_engine::ir::{Type, TypeData};
use patc_engine::semantics::{Bits, Lane};
use rustc_hash::FxHashMap;

/// A byte of a stored pointer keeps the tag.
const BYTE_BITS: u32 = 8 + TAG_BITS;

#[derive(Default)]
pub struct Memory {
    /// The bytes before the root, outside the promoted alloca. Address spaces of different widths do not overlap.
    elsewhere: FxHashMap<u32, Table>,
    /// The bytes of the promoted alloca before the root.
    promoted: Option<Lanes>,
    /// What the root gives, if it is an access of which only the operands are compared.
    pub(super) result: Option<Lanes>,
    /// Each byte that was compared: where it is, and what the source and the result leave there.
    pub(crate) compared: Vec<(Term, [Lane<Term>; 2])>,
}

fn kind_of(access: &Instruction) -> Op {
    access.op.name().strip_suffix(".inline").and_then(Op::from_name).unwrap_or(access.op)
}

impl Execution<'_> {
    /// Whether the model knows which bytes an instruction reads and writes. A lifetime is no more than that only in
    /// an alloca that goes away.
    fn is_plain(&self, access: &Instruction) -> bool {
        let is_lifetime = access.op.name().starts_with("llvm.lifetime.") && self.plan.promoted.is_some();
        !access.is_ordered()
            && (is_lifetime || matches!(kind_of(access), Op::LOAD | Op::STORE | Op::MEMSET | Op::MEMCPY | Op::MEMMOVE))
    }

    /// A rule may keep a promoted array's pointers as integers, so there only their addresses are compared.
    pub(crate) fn stored_tag(&self, tag: Term) -> Term {
        if self.plan.promoted.is_some() { tag.like(WILD) } else { tag }
    }

    /// The lanes of a value, as far as the source and the result must agree on them.
    pub(crate) fn compared(&mut self, value: Value) -> Lanes {
        let is_pointer = matches!(self.scalar(value), Some(Scalar::Pointer(_)));
        let lanes = self.lanes(value, self.thread).into_iter();
        // As in LLVM's own passes, a pointer that equals null is null.
        let tag = |bits: Term| address(bits).is(0).choose(&tag(bits).like(WILD), &self.stored_tag(tag(bits)));
        let seen = |bits: Term| if is_pointer { tag(bits).concat(address(bits)) } else { bits };
        lanes.map(|lane| Lane { bits: seen(lane.bits), ..lane }).collect()
    }

    /// Each member of an aggregate, with where it begins; `None` for any other type.
    fn members(&self, ty: Type) -> Option<Vec<(Type, usize)>> {
        let (members, offsets) = match self.types.data(ty) {
            TypeData::Struct { fields, .. } => (fields.clone(), self.types.layout(ty).offsets.clone()),
            &TypeData::Array(length, element) => {
                let stride = self.types.size(element)?;
                (vec![element; length as usize], (0..length).map(|index| index * stride).collect())
            }
            _ => return None,
        };
        Some(members.into_iter().zip(offsets.into_iter().map(|offset| offset as usize)).collect())
    }

    fn byte_count(&self, ty: Type) -> usize {
        self.types.store_size(ty).unwrap_or(0) as usize
    }

    /// The bytes that a store of these lanes writes. Those between members are poison.
    fn bytes_of(&mut self, mut lanes: &[Lane<Term>], ty: Type) -> Lanes {
        let count = self.byte_count(ty);
        if let Some(members) = self.members(ty) {
            let mut bytes = vec![Lane { bits: Term::literal(BYTE_BITS, 0), poison: TRUE }; count];
            for (member, start) in members {
                let own = lanes.split_off(..self.leaves(member).len()).unwrap_or_default();
                bytes.splice(start..start + self.byte_count(member), self.bytes_of(own, member));
            }
            return bytes;
        }
        let is_pointer = matches!(self.types.lane(ty), Some(Scalar::Pointer(_)));
        let plain = |lane: &Lane<Term>| Lane { bits: if is_pointer { address(lane.bits) } else { lane.bits }, ..*lane };
        let plain: Lanes = lanes.iter().map(plain).collect();
        let spare = (8 * count as u32).saturating_sub(plain.iter().map(|lane| lane.bits.width()).sum());
        let padding = (1..8).contains(&spare).then(|| self.unknown("the bits that pad a stored integer", 7));
        let tagged = |(at, byte): (usize, Lane<Term>)| {
            let own = lanes[at * lanes.len() / count].bits;
            let tag = if is_pointer { self.stored_tag(tag(own)) } else { Term::literal(TAG_BITS, WILD) };
            Lane { bits: tag.concat(byte.bits), ..byte }
        };
        self.relaid(&plain, padding, &vec![8; count]).into_iter().enumerate().map(tagged).collect()
    }

    fn value_of(&self, bytes: &[Lane<Term>], ty: Type) -> Lanes {
        if let Some(members) = self.members(ty) {
            let value = |(member, start)| self.value_of(&bytes[start..start + self.byte_count(member)], member);
            return members.into_iter().flat_map(value).collect();
        }
        let plain: Lanes = bytes.iter().map(|byte| Lane { bits: byte.bits.extract(0, 8), ..*byte }).collect();
        let widths: Vec<u32> = self.leaves(ty).iter().filter_map(|&leaf| self.types.width(leaf)).collect();
        let mut lanes = self.relaid(&plain, None, &widths);
        if let Some(Scalar::Pointer(_)) = self.types.lane(ty) {
            for (lane, bytes) in lanes.iter_mut().zip(bytes.chunks(widths[0] as usize / 8)) {
                // Parts of different pointers make no pointer.
                let mixed = term::any(bytes.iter().map(|byte| !tag(byte.bits).equals(&tag(bytes[0].bits))));
                *lane = Lane { bits: tag(bytes[0].bits).concat(lane.bits), poison: lane.poison | mixed };
            }
        }
        lanes
    }

    /// The alloca's bytes: any that the variable refines.
    fn promoted_bytes(&mut self, variable: Value) -> Lanes {
        if self.memory.promoted.is_none() {
            let lanes = self.lanes(variable, self.thread);
            let bytes = self.bytes_of(&lanes, self.graph.ty(variable)).into_iter();
            self.memory.promoted =
                Some(bytes.map(|byte| Lane { poison: byte.poison | Term::fresh(1), ..byte }).collect());
        }
        self.memory.promoted.clone().unwrap_or_default()
    }

    /// The byte at a pointer, before the root.
    fn old_byte(&mut self, pointer: Term) -> Lane<Term> {
        let (at, is_promoted) = (address(pointer), tag(pointer).is(PROMOTED));
        let mut byte = defined(Term::literal(BYTE_BITS, 0));
        if is_promoted != TRUE {
            byte =
                self.memory.elsewhere.entry(at.width()).or_default().at(pointer, || Self::arbitrary(&[BYTE_BITS]))[0];
            byte.bits = self.stored_tag(tag(byte.bits)).concat(address(byte.bits));
        }
        if let Some([_, variable]) = self.plan.promoted.filter(|_| is_promoted == TRUE) {
            let offset = at - self.promoted_extent(at.width())[0];
            byte = pick_byte(&self.promoted_bytes(variable), offset);
        }
        byte
    }

    /// A read's result, and whether an access is undefined behaviour.
    pub(super) fn access(&mut self, value: Value, access: &Instruction, thread: Term) -> (Lanes, Term) {
        let ty = self.graph.ty(value);
        if !access.is_new() && value != self.graph.resolve(self.plan.root) {
            // Memory may have changed since.
            return (self.input(value, thread), FALSE);
        } else if !self.is_plain(access) {
            let widths = self.widths(ty);
            let result = self.memory.result.get_or_insert_with(|| Self::arbitrary(&widths)).clone();
            let fits = result.iter().map(|lane| lane.bits.width()).eq(widths.iter().copied());
            return (if fits { result } else { Self::arbitrary(&widths) }, self.strays(access, thread));
        }
        let operands: Lanes = access.operands.iter().map(|&operand| self.lane(operand, thread, 0)).collect();
        let size = |run: &Self, value: Value| Term::literal(32, run.store_size(value).unwrap_or(0).into());
        let is_bad = |run: &mut Self, pointer: Lane<Term>, length: Term| {
            !length.is(0)
                & (pointer.poison
                    | !run.spans(pointer.bits, Some(length))
                    | !is_aligned(pointer.bits, access.alignment))
        };
        match (kind_of(access), operands.as_slice()) {
            (Op::LOAD, &[pointer]) => {
                let count = self.store_size(value).unwrap_or(0);
                let bytes: Lanes =
                    (0..count).map(|at| self.old_byte(advanced(pointer.bits, Term::literal(32, at.into())))).collect();
                let length = size(self, value);
                (self.value_of(&bytes, ty), is_bad(self, pointer, length))
            }
            (Op::STORE, &[_, pointer]) => {
                let length = size(self, access.operands[0]);
                (Vec::new(), is_bad(self, pointer, length))
            }
            (Op::MEMSET, &[to, _, length, _]) => (Vec::new(), length.poison | is_bad(self, to, length.bits)),
            (kind, &[to, from, length, _]) => {
                let overlaps = if kind == Op::MEMCPY { overlap(to.bits, from.bits, length.bits) } else { FALSE };
                (Vec::new(), length.poison | overlaps | is_bad(self, to, length.bits) | is_bad(self, from, length.bits))
            }
            _ => (Vec::new(), FALSE),
        }
    }

    /// Whether a volatile or atomic access is through a logical pointer that leaves its variable.
    fn strays(&mut self, access: &Instruction, thread: Term) -> Term {
        if access.op.is_intrinsic() || !self.has_logical_pointers {
            return FALSE;
        }
        let Some(&pointer) = access.operands.get(usize::from(access.op == Op::STORE)) else { return FALSE };
        let pointer = self.lane(pointer, thread, 0);
        pointer.poison | !self.spans(pointer.bits, Some(TRUE))
    }

    /// The byte at `pointer` after plain writes.
    fn byte_after(&mut self, writes: &[&Instruction], pointer: Term) -> Lane<Term> {
        let Some((write, earlier)) = writes.split_last() else { return self.old_byte(pointer) };
        let old = self.byte_after(earlier, pointer);
        let operands: Vec<Lanes> = write.operands.iter().map(|&operand| self.lanes(operand, self.thread)).collect();
        let start = operands[usize::from(write.op == Op::STORE)][0].bits;
        if start.width() != pointer.width() || tag(start).equals(&tag(pointer)) == FALSE {
            return old;
        }
        let mut offset = address(pointer) - address(start);
        if tag(start).is(PROMOTED) & tag(pointer).is(PROMOTED) == TRUE {
            let base = self.promoted_extent(offset.width())[0];
            offset = (address(pointer) - base) - (address(start) - base);
        }
        let (length, new) = match kind_of(write) {
            Op::STORE => {
                let bytes = self.bytes_of(&operands[0], self.graph.ty(write.operands[0]));
                (Bounded::exactly(bytes.len()), pick_byte(&bytes, offset))
            }
            Op::MEMSET => {
                let fill = operands[1][0];
                (Bounded::of(operands[2][0].bits, false), Lane { bits: fill.bits.resize(BYTE_BITS, false), ..fill })
            }
            Op::MEMCPY | Op::MEMMOVE => (
                Bounded::of(operands[2][0].bits, false),
                self.byte_after(earlier, advanced(operands[1][0].bits, offset)),
            ),
            // The beginning or the end of a lifetime.
            _ => return choose(tag(start).equals(&tag(pointer)), Lane { poison: TRUE, ..old }, old),
        };
        choose(tag(start).equals(&tag(pointer)) & Bounded::of(offset, false).less(&length), new, old)
    }

    /// Whether the result leaves memory, or the variable that stands for it, other than the root may.
    pub(crate) fn changes_memory(&mut self, built: &[Value]) -> Term {
        let (graph, root) = (self.graph, self.plan.root);
        let accesses = |value: &Value| graph.instruction(*value).is_some_and(|it| accesses_memory(it.op));
        let sides: [Vec<Value>; 2] =
            [vec![root], built.to_vec()].map(|side| side.into_iter().filter(accesses).collect());
        let [old, new] =
            sides.each_ref().map(|side| side.iter().filter_map(|&it| graph.instruction(it)).collect::<Vec<_>>());
        if !old.iter().chain(&new).all(|access| self.is_plain(access)) {
            return self.is_other_access(&sides);
        }
        let spaces = |side: &[&Instruction]| -> Vec<u32> {
            side.iter().flat_map(|it| &it.operands).filter_map(|&it| self.types.address_space(graph.ty(it))).collect()
        };
        if !old.is_empty() && !spaces(&new).iter().all(|space| spaces(&old).contains(space)) {
            self.approximate(TRUE, "how address spaces overlap".to_owned());
            return TRUE;
        }
        let [old, new] = [old, new].map(|side| side.into_iter().filter(|it| it.op != Op::LOAD).collect::<Vec<_>>());
        let (mut volatile, mut widths) = (FALSE, Vec::new());
        for write in old.iter().chain(&new) {
            volatile = volatile | write.operands.get(3).map_or(FALSE, |&it| self.lane(it, self.thread, 0).bits);
            let start = self.lane(write.operands[usize::from(write.op == Op::STORE)], self.thread, 0).bits;
            widths
                .extend((tag(start).is(PROMOTED) != TRUE && !widths.contains(&start.width())).then_some(start.width()));
        }
        let is_seen = match (old.as_slice(), new.as_slice()) {
            ([write], []) => !self.is_unread(write.operands[usize::from(write.op == Op::STORE)]),
            _ => TRUE,
        };
        let mut differs = match (old.as_slice(), new.as_slice()) {
            ([old], [new]) if volatile != FALSE && self.are_alike(old, new) => {
                volatile & differ(&self.operand_lanes(old), &self.operand_lanes(new))
            }
            _ => volatile,
        };
        for width in widths {
            let pointer = Term::fresh(width);
            let bytes = [&old, &new].map(|writes| self.byte_after(writes, pointer));
            differs = differs | is_seen & !tag(pointer).is(PROMOTED) & !refines(bytes[0], bytes[1]);
            self.memory.compared.push((pointer, bytes));
        }
        if let Some([slot, variable]) = self.plan.promoted.filter(|_| self.plan.assigned.is_some() || !old.is_empty()) {
            let (start, lanes) =
                (self.lane(slot, self.thread, 0).bits, self.lanes(self.plan.assigned.unwrap_or(variable), self.thread));
            let size = self.promoted_extent(address(start).width())[1].concrete().map_or(0, |size| size.value);
            for (at, kept) in (0..size).zip(self.bytes_of(&lanes, graph.ty(variable))) {
                let pointer = advanced(start, Term::literal(32, at));
                let byte = self.byte_after(&old, pointer);
                differs = differs | !refines(byte, kept);
                self.memory.compared.push((pointer, [byte, kept]));
            }
        }
        differs
    }

    /// Whether the root writes to an alloca that has no other use.
    fn is_unread(&self, pointer: Value) -> Term {
        let is_alloca = self.graph.instruction(pointer).is_some_and(|it| it.op == Op::ALLOCA);
        Term::truth(is_alloca) & self.is_private(self.graph.resolve(pointer))
    }

    fn operand_lanes(&mut self, instruction: &Instruction) -> Lanes {
        instruction.operands.iter().flat_map(|&operand| self.lanes(operand, self.thread)).collect()
    }

    /// Whether `new` is as good as `old`, given operands that are.
    fn are_alike(&self, old: &Instruction, new: &Instruction) -> bool {
        let kind = |it: &Instruction| {
            let types = Vec::from_iter(it.operands.iter().map(|&operand| self.graph.ty(operand)));
            (it.op, it.flags.those(|present| present == TRUE) & Flags::ORDERED, it.predicate, types)
        };
        kind(old) == kind(new) && new.alignment.unwrap_or(1) <= old.alignment.unwrap_or(1)
    }

    /// For accesses that are known only by their operands: whether the result is other than one like the root.
    fn is_other_access(&mut self, sides: &[Vec<Value>; 2]) -> Term {
        let (graph, machine) = (self.graph, self.machine);
        if let (&[old], &[new]) = (sides[0].as_slice(), sides[1].as_slice())
            && let (Some(a), Some(b)) = (graph.instruction(old), graph.instruction(new))
            && graph.ty(old) == graph.ty(new)
            && self.are_alike(a, b)
        {
            if let (Some(old), Some(new)) = (machine.observe(self, old), machine.observe(self, new)) {
                return differ(&old, &new);
            }
            self.approximate(TRUE, format!("what `{}` does with its operands", a.op.name()));
            return differ(&self.operand_lanes(a), &self.operand_lanes(b));
        }
        let names = sides.iter().flatten().filter_map(|&it| graph.instruction(it)).find(|it| !self.is_plain(it));
        self.approximate(TRUE, format!("the effect of `{}`", names.map_or("", |it| it.op.name())));
        TRUE
    }
}

fn differ(old: &Lanes, new: &Lanes) -> Term {
    !term::all(old.iter().zip(new).map(|(&old, &new)| refines(old, new)))
}

/// Whether `length` bytes at one pointer share some, and not all, of those at another.
fn overlap(a: Term, b: Term, length: Term) -> Term {
    if a.width() != b.width() {
        return FALSE;
    }
    let is_ahead = |a: Term, b: Term| Bounded::of(address(a) - address(b), false).less(&Bounded::of(length, false));
    tag(a).equals(&tag(b)) & !a.equals(&b) & (is_ahead(a, b) | is_ahead(b, a))
}

/// The byte at an offset, which matters only if there is one.
fn pick_byte(bytes: &[Lane<Term>], offset: Term) -> Lane<Term> {
    if bytes.len() <= 1 {
        return bytes.first().copied().unwrap_or(defined(Term::literal(BYTE_BITS, 0)));
    }
    let bit = (bytes.len() - 1).ilog2();
    let (low, high) = bytes.split_at(1 << bit);
    choose(offset.bit(bit), pick_byte(high, offset), pick_byte(low, offset))
}
