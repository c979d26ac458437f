//! A pointer is an address, with a tag that names its object.

use super::{Execution, Lanes, TAG_BITS, Table};
use crate::attempt::Walk;
use crate::graph::{Form, Instruction, Value};
use crate::number::Bounded;
use crate::term::{self, FALSE, TRUE, Term};
use patc_dsl::modifiers::Flags;
use patc_dsl::ops::Op;
use patc_engine::evaluate::{Exact, FlagSet};
use patc_engine::ir::TypeData;
use patc_engine::semantics::{Binary, Bits, Lane};
use rustc_hash::FxHashMap;

/// The tag of null and of pointers made from integers.
pub const WILD: u128 = 0;
/// The tag of the alloca that a variable stands for. No input has it, since the alloca does not escape.
pub const PROMOTED: u128 = 3;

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

pub fn advanced(pointer: Term, bytes: Term) -> Term {
    tag(pointer).concat(address(pointer) + bytes.resize(pointer.width() - TAG_BITS, false))
}

pub fn is_aligned(pointer: Term, bytes: Option<u32>) -> Term {
    (address(pointer) & address(pointer).like((bytes.unwrap_or(1) - 1).into())).is(0)
}

#[derive(Default)]
pub struct Objects {
    /// By address width, as functions of a tag: where an object begins and ends.
    extents: FxHashMap<u32, Table>,
    /// Where the promoted alloca begins.
    start: Option<Term>,
}

impl Execution<'_> {
    /// Where the object with a tag begins and ends. None holds more than half of memory.
    fn extent(&mut self, tag: Term, width: u32) -> [Term; 2] {
        let ends = self.objects.extents.entry(width).or_default().at(tag, || Self::arbitrary(&[width; 2]));
        let [start, end] = [ends[0].bits, ends[1].bits];
        self.suppose(start.at_most(end) & (end - start).below(start.sign_bit()));
        // That depends on the address space, on the function's attributes and on a global's linkage.
        self.approximate(start.is(0), "whether an object can lie at null".to_owned());
        [start, end]
    }

    /// Where the promoted alloca begins, and its size.
    pub(super) fn promoted_extent(&mut self, width: u32) -> [Term; 2] {
        let held = self.plan.promoted.and_then(|[slot, _]| self.graph.instruction(slot)?.held);
        let size = Term::literal(width, held.and_then(|held| self.types.size(held)).unwrap_or(0).into());
        [*self.objects.start.get_or_insert_with(|| Term::fresh(width)), size]
    }

    /// The pointer to the beginning of an alloca or a global.
    pub(super) fn object(&mut self, value: Value, object: &Instruction) -> Term {
        let width = self.types.index_width(self.graph.ty(value));
        let pointer = if self.plan.promoted.is_some_and(|[slot, _]| slot == value) {
            let [start, size] = self.promoted_extent(width);
            self.suppose(start.at_most(!size));
            Term::literal(TAG_BITS, PROMOTED).concat(start)
        } else {
            let tag = Term::fresh(1).choose(&Term::literal(TAG_BITS, 1), &Term::literal(TAG_BITS, 2));
            let [start, end] = self.extent(tag, width);
            let size = object.held.and_then(|held| self.types.size(held)).unwrap_or(0);
            let has_room = start.like(size.into()).at_most(end - start);
            match object.op {
                Op::ALLOCA => self.suppose(has_room),
                _ => self.approximate(!has_room, "whether a global variable is defined".to_owned()),
            }
            tag.concat(start)
        };
        self.suppose(is_aligned(pointer, object.alignment));
        pointer
    }

    /// Notes what the model does not know of the source's objects. A logical pointer is a path, and has no address.
    pub(crate) fn approximate_objects(&mut self, source: &[Value]) {
        let is_object =
            |value: &&Value| self.graph.instruction(**value).is_some_and(|it| matches!(it.op, Op::ALLOCA | Op::GLOBAL));
        self.approximate(
            Term::truth(source.iter().filter(is_object).count() > 1),
            "that two objects lie apart".to_owned(),
        );
        let are_logical = self.has_logical_pointers;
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

    /// What the functions that walk a declared type promise. They assume that the byte lies in its object.
    pub(crate) fn walk_holds(&mut self, walk: &Walk) -> Term {
        self.approximate(TRUE, "more of declared types than where a path leads".to_owned());
        let [base, offset] = [walk.base, walk.offset].map(|value| self.lane(value, self.thread, 0));
        let byte = advanced(base.bits, offset.bits.resize(address(base.bits).width(), true));
        let is_inside = !base.poison & !offset.poison & self.spans(byte, Some(TRUE));
        let lead_to = |run: &mut Self, pointers: &[Value], place: Term| {
            let each = pointers.iter().map(|&pointer| run.lane(pointer, run.thread, 0));
            term::all(each.map(|pointer| !pointer.poison & pointer.bits.equals(&place)))
        };
        let mut holds = !walk.members.is(0) & lead_to(self, &walk.to_byte, byte);
        if let Some((scalar, within)) = walk.scalar {
            let (size, within) = (self.types.size(scalar).unwrap_or(1), self.lane(within, self.thread, 0));
            let start = tag(byte).concat(address(byte) - within.bits.resize(address(byte).width(), false));
            let bytes = within.bits.like(size.into());
            holds = holds & !within.poison & within.bits.below(bytes) & self.spans(start, Some(bytes));
            holds = holds & is_aligned(start, Some(size as u32)) & lead_to(self, &walk.to_scalar, start);
        }
        is_inside.implies(holds)
    }

    /// Whether `length` bytes from `pointer` lie in its object. With no length, it may point just past the end.
    pub(super) fn spans(&mut self, pointer: Term, length: Option<Term>) -> Term {
        let (at, width) = (address(pointer), pointer.width() - TAG_BITS);
        let length = length.map_or(Bounded::exactly(0), |length| Bounded::of(length, false));
        let ends_by = |at: Term, end: Term| !Bounded::of(end, false).less(&Bounded::of(at, false).plus(&length));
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

    /// A pointer that was matched as an object and an offset. The steps between may have made it poison, and if one
    /// was a cast to a wider pointer, only its low bits are known.
    pub(super) fn offset_pointer(&mut self, pointer: Value, parts: [Value; 2], thread: Term) -> Lane<Term> {
        let ([object, offset], own) = (parts.map(|part| self.lane(part, thread, 0)), self.input(pointer, thread)[0]);
        let (mut at, wider) = (address(object.bits) + offset.bits, own.bits.width() - object.bits.width());
        if wider > 0 {
            self.approximate(TRUE, "the address that a cast gives".to_owned());
            at = own.bits.extract(at.width(), wider).concat(at);
        }
        Lane { bits: tag(object.bits).concat(at), poison: object.poison | offset.poison | own.poison }
    }

    /// What follows from every GEP between a pointer and its object being `inbounds`. There may be none.
    pub(super) fn stays_inbounds(&mut self, pointer: Value, thread: Term) -> Term {
        match self.graph.form(pointer) {
            Form::Instruction(gep) if gep.op == Op::GETELEMENTPTR => {
                gep.flags.has(Flags::INBOUNDS) & self.stays_inbounds(gep.operands[0], thread)
            }
            &Form::Address([object, _]) => {
                let [pointer, object] = [pointer, object].map(|it| self.lane(it, thread, 0));
                if pointer.bits.width() != object.bits.width() {
                    return TRUE;
                }
                let is_inside = self.spans(pointer.bits, None) & self.spans(object.bits, None);
                pointer.poison | pointer.bits.equals(&object.bits) | is_inside
            }
            _ => TRUE,
        }
    }
}
