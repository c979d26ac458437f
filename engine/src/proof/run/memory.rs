//! Pointers and memory. A pointer is an address with a tag that names its object, and memory is poison by the byte.

use super::operation::regroup;
use super::{Lanes, Run, TAG_BITS, Table, choose};
use crate::ir::{Type, TypeData};
use crate::proof::graph::{Form, Instruction, Value, defined, refines};
use crate::proof::number::Bounded;
use crate::proof::term::{self, FALSE, TRUE, Term};
use crate::semantics::{Binary, Bits, Lane};
use patc_dsl::modifiers::Flags;
use patc_dsl::ops::{Effects, Op};
use patc_dsl::scalar::Scalar;
use rustc_hash::FxHashMap;

/// The tag of null and of pointers made from integers.
const WILD: u128 = 0;
/// The tag of the alloca that a variable stands for. No input has it, since the alloca does not escape.
const PROMOTED: u128 = 3;
/// A byte of a stored pointer keeps the tag.
const BYTE_BITS: u32 = 8 + TAG_BITS;

/// The tag of any pointer that is not into the promoted alloca.
pub fn outside_tag() -> Term {
    let [wild, first, second] = [WILD, 1, 2].map(|tag| Term::literal(TAG_BITS, tag));
    Term::fresh(1).choose(&wild, &Term::fresh(1).choose(&second, &first))
}

pub fn tag(pointer: Term) -> Term {
    pointer.extract(pointer.width() - TAG_BITS, TAG_BITS)
}

pub fn address(pointer: Term) -> Term {
    pointer.extract(0, pointer.width() - TAG_BITS)
}

fn advanced(pointer: Term, bytes: Term) -> Term {
    tag(pointer).concat(address(pointer) + bytes.resize(pointer.width() - TAG_BITS, false))
}

#[derive(Default)]
pub struct Memory {
    /// By address width, as functions of a tag: where an object begins and ends.
    objects: FxHashMap<u32, Table>,
    /// Where the promoted alloca begins.
    start: Option<Term>,
    /// The bytes before the root, outside the promoted alloca. Address spaces of different widths do not overlap.
    elsewhere: FxHashMap<u32, Table>,
    /// The bytes of the promoted alloca before the root.
    promoted: Option<Lanes>,
    /// What the root gives, if it is an access of which only the operands are compared.
    pub(super) result: Option<Lanes>,
}

fn kind_of(access: &Instruction) -> Op {
    access.op.name().strip_suffix(".inline").and_then(Op::from_name).unwrap_or(access.op)
}

/// Whether the model knows which bytes an instruction reads and writes.
fn is_plain(access: &Instruction) -> bool {
    let is_lifetime = access.op.name().starts_with("llvm.lifetime.");
    !access.is_ordered()
        && (is_lifetime || matches!(kind_of(access), Op::LOAD | Op::STORE | Op::MEMSET | Op::MEMCPY | Op::MEMMOVE))
}

impl Run<'_> {
    /// Where the object with a tag begins and ends. None holds null, or more than half of memory.
    fn extent(&mut self, tag: Term, width: u32) -> [Term; 2] {
        let ends = self.memory.objects.entry(width).or_default().at(tag, || Self::arbitrary(&[width; 2]));
        let [start, end] = [ends[0].bits, ends[1].bits];
        self.suppose(!start.is(0) & start.at_most(end) & (end - start).below(start.sign_bit()));
        [start, end]
    }

    /// Where the promoted alloca begins, and its size.
    fn promoted_extent(&mut self, width: u32) -> [Term; 2] {
        let held = self.plan.promoted.and_then(|[slot, _]| self.graph.instruction(slot)?.held);
        let size = Term::literal(width, held.and_then(|held| self.types.size(held)).unwrap_or(0).into());
        [*self.memory.start.get_or_insert_with(|| Term::fresh(width)), size]
    }

    /// The pointer to the beginning of an alloca or a global.
    pub(super) fn object(&mut self, value: Value, object: &Instruction) -> Term {
        let width = self.types.index_width(self.graph.ty(value));
        let pointer = if self.plan.promoted.is_some_and(|[slot, _]| slot == value) {
            let [start, size] = self.promoted_extent(width);
            self.suppose(!start.is(0) & start.at_most(!size));
            Term::literal(TAG_BITS, PROMOTED).concat(start)
        } else {
            let tag = Term::fresh(1).choose(&Term::literal(TAG_BITS, 1), &Term::literal(TAG_BITS, 2));
            tag.concat(self.extent(tag, width)[0])
        };
        self.suppose(is_aligned(pointer, object.alignment));
        pointer
    }

    /// Notes what the model does not know of the source's objects. A logical pointer is a path, and has no address.
    pub(in crate::proof) fn approximate_objects(&mut self, source: &[Value], are_logical: bool) {
        let is_object =
            |value: &&Value| self.graph.instruction(**value).is_some_and(|it| matches!(it.op, Op::ALLOCA | Op::GLOBAL));
        self.approximate(
            Term::truth(source.iter().filter(is_object).count() > 1),
            "that two objects lie apart".to_owned(),
        );
        for &value in source.iter().filter(|_| are_logical) {
            if let Form::Address(parts) = self.graph.form(value) {
                let [object, pointer] = [parts[0], value].map(|it| self.lane(it, self.thread, 0).bits);
                let [start, end] = self.extent(tag(object), address(object).width());
                let begins = address(object).equals(&start) & !end.is_negative();
                let is_inside = begins & self.spans(pointer, Some(TRUE));
                self.approximate(!is_inside, "addresses for logical pointers".to_owned());
            }
        }
    }

    /// Whether `length` bytes from `pointer` lie in its object. With no length, it may point just past the end.
    pub(super) fn spans(&mut self, pointer: Term, length: Option<Term>) -> Term {
        let (at, width) = (address(pointer), pointer.width() - TAG_BITS);
        let length = length.map_or(Bounded::exactly(0), |length| Bounded::of(length, false));
        let ends_by = |at: Term, end: Term| {
            !Bounded::of(end, false).less(&Bounded::of(at, false).arithmetic(Binary::Add, &length))
        };
        if tag(pointer).is(PROMOTED) == TRUE {
            let [start, size] = self.promoted_extent(width);
            return ends_by(at - start, size);
        }
        let [start, end] = self.extent(tag(pointer), width);
        start.at_most(at) & ends_by(at, end)
    }

    pub(super) fn element_pointer(&mut self, gep: &Instruction, operands: &Lanes) -> Option<Lane<Term>> {
        let (base, width) = (operands[0].bits, operands[0].bits.width() - TAG_BITS);
        let (mut total, mut inside, mut moves) = (Term::literal(width, 0), None, FALSE);
        let (mut wraps_signed, mut wraps_unsigned, mut outside) = (FALSE, FALSE, FALSE);
        let inbounds = gep.flags.has(Flags::INBOUNDS);
        for index in operands[1..].iter().map(|lane| lane.bits) {
            let field = index.concrete().map(|it| it.value);
            let member = inside.map_or(gep.held, |outer| self.types.member(outer, field))?;
            let step = match inside.filter(|&outer| matches!(self.types.data(outer), TypeData::Struct { .. })) {
                Some(record) => total.like((*self.types.layout(record).offsets.get(field? as usize)?).into()),
                None => {
                    let (count, stride) = (index.resize(width, true), total.like(self.types.size(member)?.into()));
                    let is_cut = |signed| {
                        Term::truth(index.width() > width) & !count.resize(index.width(), signed).equals(&index)
                    };
                    wraps_signed = wraps_signed | is_cut(true) | count.overflows(Binary::Mul, true, &stride);
                    wraps_unsigned = wraps_unsigned | is_cut(false) | count.overflows(Binary::Mul, false, &stride);
                    count * stride
                }
            };
            let here = address(base) + total;
            let leaves_memory = here.overflows(Binary::Add, false, &step) ^ step.is_negative();
            wraps_signed = wraps_signed | total.overflows(Binary::Add, true, &step) | leaves_memory;
            wraps_unsigned =
                wraps_unsigned | total.overflows(Binary::Add, false, &step) | here.overflows(Binary::Add, false, &step);
            (total, inside, moves) = (total + step, Some(member), moves | !index.is(0));
            if inbounds != FALSE {
                outside = outside | !self.spans(base, None) | !self.spans(advanced(base, total), None);
            }
        }
        let broken = gep.flags.has(Flags::NUSW) & wraps_signed
            | gep.flags.has(Flags::NUW) & wraps_unsigned
            | inbounds & moves & outside;
        Some(Lane { bits: advanced(base, total), poison: term::any(operands.iter().map(|lane| lane.poison)) | broken })
    }

    /// A rule may keep a promoted array's pointers as integers, so there only their addresses are compared.
    pub(in crate::proof) fn stored_tag(&self, tag: Term) -> Term {
        if self.plan.promoted.is_some() { tag.like(WILD) } else { tag }
    }

    /// The lanes of a value, as far as the source and the result must agree on them.
    pub(in crate::proof) fn compared(&mut self, value: Value) -> Lanes {
        let is_pointer = matches!(self.scalar(value), Some(Scalar::Pointer(_)));
        let lanes = self.lanes(value, self.thread).into_iter();
        let seen = |bits: Term| if is_pointer { self.stored_tag(tag(bits)).concat(address(bits)) } else { bits };
        lanes.map(|lane| Lane { bits: seen(lane.bits), ..lane }).collect()
    }

    /// The bytes that a store of these lanes writes.
    fn bytes_of(&self, lanes: &Lanes, ty: Type) -> Lanes {
        let untagged = |byte: Lane<Term>| Lane { bits: byte.bits.resize(BYTE_BITS, false), ..byte };
        if !self.leaves(ty).iter().any(|&leaf| self.types.address_space(leaf).is_some()) {
            let count = self.types.store_size(ty).unwrap_or(0) as usize;
            return regroup(lanes, &vec![8; count]).into_iter().map(untagged).collect();
        }
        let bytes = |lane: &Lane<Term>| {
            let Lane { bits, poison } = *lane;
            let tag = self.stored_tag(tag(bits));
            (0..bits.width() / 8).map(move |at| Lane { bits: tag.concat(bits.extract(8 * at, 8)), poison })
        };
        lanes.iter().flat_map(bytes).collect()
    }

    fn value_of(&self, bytes: &Lanes, ty: Type) -> Lanes {
        let plain: Lanes = bytes.iter().map(|byte| Lane { bits: byte.bits.extract(0, 8), ..*byte }).collect();
        let leaves = self.leaves(ty);
        let widths: Vec<u32> = leaves.iter().filter_map(|&leaf| self.types.width(leaf)).collect();
        let mut lanes = regroup(&plain, &widths);
        if leaves.iter().all(|&leaf| self.types.address_space(leaf).is_some()) {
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
        } else if !is_plain(access) {
            let widths = self.widths(ty);
            let result = self.memory.result.get_or_insert_with(|| Self::arbitrary(&widths)).clone();
            let fits = result.iter().map(|lane| lane.bits.width()).eq(widths.iter().copied());
            return (if fits { result } else { Self::arbitrary(&widths) }, FALSE);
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
                let bytes =
                    (0..count).map(|at| self.old_byte(advanced(pointer.bits, Term::literal(32, at.into())))).collect();
                let length = size(self, value);
                (self.value_of(&bytes, ty), is_bad(self, pointer, length))
            }
            (Op::STORE, &[_, pointer]) => {
                let length = size(self, access.operands[0]);
                (Vec::new(), is_bad(self, pointer, length))
            }
            (Op::MEMSET, &[to, _, length, _]) => (Vec::new(), length.poison | is_bad(self, to, length.bits)),
            (_, &[to, from, length, _]) => {
                (Vec::new(), length.poison | is_bad(self, to, length.bits) | is_bad(self, from, length.bits))
            }
            _ => (Vec::new(), FALSE),
        }
    }

    /// The byte at `pointer` after a plain write, which was `old` before it.
    fn written(&mut self, write: &Instruction, pointer: Term, old: Lane<Term>) -> Lane<Term> {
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
            Op::MEMCPY | Op::MEMMOVE => {
                (Bounded::of(operands[2][0].bits, false), self.old_byte(advanced(operands[1][0].bits, offset)))
            }
            // The beginning or the end of a lifetime.
            _ => return choose(tag(start).equals(&tag(pointer)), Lane { poison: TRUE, ..old }, old),
        };
        choose(tag(start).equals(&tag(pointer)) & Bounded::of(offset, false).less(&length), new, old)
    }

    /// Whether the result leaves memory, or the variable that stands for it, other than the root may.
    pub(in crate::proof) fn changes_memory(&mut self, built: &[Value]) -> Term {
        let (graph, root) = (self.graph, self.plan.root);
        let accesses =
            |value: &Value| graph.instruction(*value).is_some_and(|it| it.effects().intersects(Effects::MEMORY));
        let sides: [Vec<Value>; 2] =
            [vec![root], built.to_vec()].map(|side| side.into_iter().filter(accesses).collect());
        let [old, new] =
            sides.each_ref().map(|side| side.iter().filter_map(|&it| graph.instruction(it)).collect::<Vec<_>>());
        if !old.iter().chain(&new).all(|access| is_plain(access)) {
            return self.is_other_access(&sides);
        }
        let [old, new] = [old, new].map(|side| side.into_iter().filter(|it| it.op != Op::LOAD).collect::<Vec<_>>());
        let after = |run: &mut Self, writes: &[&Instruction], pointer: Term| {
            let before = run.old_byte(pointer);
            writes.iter().fold(before, |byte, write| run.written(write, pointer, byte))
        };
        let (mut differs, mut widths) = (FALSE, Vec::new());
        for side in [&old, &new] {
            let is_volatile = |run: &mut Self, write: &Instruction| {
                write.operands.get(3).map_or(FALSE, |&it| run.lane(it, run.thread, 0).bits)
            };
            let volatile = term::any(side.iter().map(|write| is_volatile(self, write)));
            differs = differs ^ volatile;
            for write in side.iter() {
                let start = self.lane(write.operands[usize::from(write.op == Op::STORE)], self.thread, 0).bits;
                widths.extend(
                    (tag(start).is(PROMOTED) != TRUE && !widths.contains(&start.width())).then_some(start.width()),
                );
            }
        }
        for width in widths {
            let pointer = Term::fresh(width);
            differs =
                differs | !tag(pointer).is(PROMOTED) & !refines(after(self, &old, pointer), after(self, &new, pointer));
        }
        if let Some([slot, variable]) = self.plan.promoted.filter(|_| self.plan.assigned.is_some() || !old.is_empty()) {
            let (start, lanes) =
                (self.lane(slot, self.thread, 0).bits, self.lanes(self.plan.assigned.unwrap_or(variable), self.thread));
            let size = self.promoted_extent(address(start).width())[1].concrete().map_or(0, |size| size.value);
            for (at, kept) in (0..size).zip(self.bytes_of(&lanes, graph.ty(variable))) {
                differs = differs | !refines(after(self, &old, advanced(start, Term::literal(32, at))), kept);
            }
        }
        differs
    }

    /// For accesses that are known only by their operands: whether the result is other than one like the root.
    fn is_other_access(&mut self, sides: &[Vec<Value>; 2]) -> Term {
        let (graph, machine) = (self.graph, self.machine);
        let mut seen = |value: Value| {
            let operands =
                || graph.operands(value).iter().flat_map(|&operand| self.lanes(operand, self.thread)).collect();
            let plain: Lanes = { operands }();
            machine.observe(self, value).ok_or(plain)
        };
        if let ([old], [new]) = (sides[0].as_slice(), sides[1].as_slice())
            && let (Some(a), Some(b)) = (graph.instruction(*old), graph.instruction(*new))
            && (a.op, a.is_ordered(), a.predicate, graph.ty(*old))
                == (b.op, b.is_ordered(), b.predicate, graph.ty(*new))
            && a.operands.iter().map(|&it| graph.ty(it)).eq(b.operands.iter().map(|&it| graph.ty(it)))
        {
            let differ =
                |old: &Lanes, new: &Lanes| !term::all(old.iter().zip(new).map(|(&old, &new)| refines(old, new)));
            match (seen(*old), seen(*new)) {
                (Ok(old), Ok(new)) => return differ(&old, &new),
                (Err(old), Err(new)) => {
                    self.approximate(TRUE, format!("what `{}` does with its operands", a.op.name()));
                    return differ(&old, &new);
                }
                _ => {}
            }
        }
        let names = sides.iter().flatten().filter_map(|&it| graph.instruction(it)).find(|it| !is_plain(it));
        self.approximate(TRUE, format!("the effect of `{}`", names.map_or("", |it| it.op.name())));
        TRUE
    }
}

fn is_aligned(pointer: Term, bytes: Option<u32>) -> Term {
    (address(pointer) & address(pointer).like((bytes.unwrap_or(1) - 1).into())).is(0)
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
