//! Makes drafts and constants. Types flow up from operands and down from the context, so a number, a cast or
//! `poison` stays open until something says what it must be.

use super::thing::{Blueprint, Open, Thing};
use super::{Attempt, OrAbandon, Stop, Tried};
use crate::ir::{Node, Type, Value};
use crate::semantics::float_from_digits;
use crate::typing::{self, Instance, literals};
use patc_dsl::limits;
use patc_dsl::modifiers::Flags;
use patc_dsl::ops::{Effects, Op};
use patc_dsl::scalar::Scalar;
use smallvec::SmallVec;
use std::rc::Rc;

const ILL_TYPED: &str = "the result would be ill typed";

type Operands = SmallVec<[Value; 3]>;

impl<'r> Attempt<'r, '_, '_> {
    /// `thing` as an IR value of type `ty`. A scalar constant will do for a vector of it.
    pub(super) fn coerce(&mut self, thing: &Thing<'r>, ty: Type, signed: bool) -> Tried<Value> {
        self.step()?;
        let (types, function) = (&self.ir.types, &self.ir.function);
        types.is_supported(ty).or_abandon(ILL_TYPED)?;
        let bits = match thing {
            Thing::Value(value) if function[*value].ty == ty => return Ok(*value),
            Thing::Value(value) => function.bits(*value).filter(|_| function[*value].ty == types.split(ty).1),
            Thing::Number(number) => {
                let bits = types.lane(ty).and_then(|lane| literals::bits_of_number(number, lane, signed));
                Some(bits.or_abandon("a number does not fit")?)
            }
            Thing::Truth(truth) => (types.int_width(ty) == Some(1)).then_some((*truth).into()),
            Thing::Open(open) => return self.close(open, ty),
            _ => None,
        };
        Ok(self.ir.function.constant(ty, bits.or_abandon(ILL_TYPED)?))
    }

    fn close(&mut self, open: &Open<'r>, ty: Type) -> Tried<Value> {
        let types = &self.ir.types;
        match open {
            Open::Float(digits) => {
                let bits = types.format(ty).and_then(|format| float_from_digits(format, digits, false));
                Ok(self.ir.function.constant(ty, bits.or_abandon("a float does not fit")?))
            }
            Open::Special(op) => {
                let is_pointer = matches!(types.lane(ty), Some(Scalar::Pointer(_)));
                (if *op == Op::NULL { is_pointer } else { types.size(ty).is_some() }).or_abandon(ILL_TYPED)?;
                Ok(self.ir.function.special(*op, ty))
            }
            Open::List(things) => {
                let (count, lane) = types.split(ty);
                (count == Some(things.len() as u32)).or_abandon(ILL_TYPED)?;
                let lanes =
                    things.iter().map(|thing| self.coerce(thing, lane, false)).collect::<Tried<Vec<Value>>>()?;
                let is_lane = |&lane: &Value| matches!(self.node(lane).op, Op::CONSTANT | Op::POISON | Op::NULL);
                lanes.iter().all(is_lane).or_abandon("a lane of a constant vector is not a constant")?;
                Ok(self.ir.function.vector(ty, &lanes))
            }
            Open::Instruction(blueprint, operands, _) => {
                self.instruction(*blueprint, operands, Some(ty))?.or_abandon(ILL_TYPED)
            }
        }
    }

    /// `thing: ty`. A scalar `ty` also stands for a vector of it, where the operands are vectors.
    pub(super) fn annotate(&mut self, thing: &Thing<'r>, ty: Type) -> Tried<Value> {
        let exactly = self.coerce(thing, ty, false);
        match self.lanes_hint(thing) {
            Some(lanes) if matches!(exactly, Err(Stop::Abandon(_))) && self.ir.types.lane(ty).is_some() => {
                self.ir.types.split(ty).0.is_none().or_abandon(ILL_TYPED)?;
                let vector = self.ir.types.with_lanes(ty, Some(lanes));
                self.coerce(thing, vector, false)
            }
            _ => exactly,
        }
    }

    /// The lanes that `thing` seems to have, going by its operands.
    fn lanes_hint(&self, mut thing: &Thing<'r>) -> Option<u32> {
        loop {
            let operands = match thing {
                Thing::Value(value) => return self.ir.types.split(self.node(*value).ty).0,
                Thing::Open(open) => match &**open {
                    Open::List(lanes) => return Some(lanes.len() as u32),
                    Open::Instruction(_, operands, _) => operands,
                    _ => return None,
                },
                _ => return None,
            };
            let is_open = |thing: &&Thing| matches!(thing, Thing::Open(_));
            thing =
                operands.iter().find(|thing| thing.as_value().is_some()).or_else(|| operands.iter().find(is_open))?;
        }
    }

    pub(super) fn build(&mut self, blueprint: Blueprint, operands: &[Thing<'r>]) -> Tried<Thing<'r>> {
        if let Some(value) = self.instruction(blueprint, operands, None)? {
            return Ok(Thing::Value(value));
        }
        let depth = |thing: &Thing| match thing {
            Thing::Open(open) if let Open::Instruction(.., depth) = **open => depth,
            _ => 0,
        };
        let depth = 1 + operands.iter().map(depth).max().unwrap_or(0);
        (depth <= limits::DEF_DEPTH).or_abandon("too many nested operations have no type yet")?;
        Ok(Thing::Open(Rc::new(Open::Instruction(blueprint, operands.to_vec(), depth))))
    }

    /// The instruction, or what it folds to; `None` if its type is still open.
    fn instruction(
        &mut self,
        blueprint: Blueprint,
        things: &[Thing<'r>],
        expected: Option<Type>,
    ) -> Tried<Option<Value>> {
        let Blueprint { op, written, copied, predicate, held, alignment_log2 } = blueprint;
        let signed = op.reads_signed(written | copied, predicate);
        let Some((operands, ty)) = self.typed(op, held, things, expected, signed)? else { return Ok(None) };
        let allowed = typing::possible_flags(self.ir.types, op, ty);
        let flags = written | copied & allowed;
        (allowed.contains(written) && !flags.contains(Flags::ATOMIC))
            .or_abandon("the result cannot have those flags")?;
        let effects = if flags.contains(Flags::VOLATILE) { Effects::MEMORY } else { op.effects() };
        let node = Node { flags, predicate, held, alignment_log2, effects, ..Node::new(op, ty) };
        if let Some(folded) = self.fold(&node, &operands)? {
            return Ok(Some(folded));
        }
        let function = &mut self.ir.function;
        Ok(Some(match effects.intersects(Effects::WRITES) {
            true => function.draft(node, &operands),
            false => {
                *self.scratch.drafts.entry((node, operands)).or_insert_with_key(|key| function.draft(node, &key.1))
            }
        }))
    }

    /// The root with other operands. An open one takes the type of the one that it replaces.
    pub(super) fn copy_root(&mut self, things: &[Thing<'r>]) -> Tried<Value> {
        let (root, node) = (self.root, self.node(self.root));
        let mut closed = Vec::with_capacity(things.len());
        for (index, thing) in things.iter().enumerate() {
            let old = self.node(self.ir.function.operands(root)[index]).ty;
            let moves =
                |new: Value| [old, self.node(new).ty].iter().all(|&ty| self.ir.types.address_space(ty).is_some());
            let signed = node.op.reads_signed(node.flags, node.predicate);
            closed.push(match thing.as_value() {
                Some(new) if moves(new) || self.node(new).ty == old => thing.clone(),
                _ => Thing::Value(self.coerce(thing, old, signed)?),
            });
        }
        let (operands, _) = self.typed(node.op, node.held, &closed, Some(node.ty), false)?.or_abandon(ILL_TYPED)?;
        let copy = self.ir.function.draft(node, &operands);
        self.ir.function.copy_template(copy, root);
        Ok(copy)
    }

    /// The operands and the result type of a well-typed instance of `op`; `None` if its type is still open.
    fn typed(
        &mut self,
        op: Op,
        held: Option<Type>,
        things: &[Thing<'r>],
        expected: Option<Type>,
        signed: bool,
    ) -> Tried<Option<(Operands, Type)>> {
        let (signature, mut instance) = (op.signature(), Instance::default());
        signature.takes(things.len()).or_abandon(ILL_TYPED)?;
        expected.is_none_or(|ty| instance.bind(&signature.result, ty, self.ir.types)).or_abandon(ILL_TYPED)?;
        // Constants last, since one that does not fit as it is may fit as a splat.
        let mut bound = 0_u64;
        for constants in [false, true] {
            for (index, (thing, operand)) in things.iter().zip(&signature.operands).enumerate() {
                let wanted = thing.as_value().filter(|&value| self.ir.function.bits(value).is_some() == constants);
                let fits =
                    wanted.is_some_and(|value| instance.bind(&operand.shape, self.node(value).ty, self.ir.types));
                bound |= u64::from(fits) << index;
                (fits || constants || wanted.is_none()).or_abandon(ILL_TYPED)?;
            }
        }
        let result = expected.or_else(|| instance.ty(&signature.result, None, None, self.ir.types));
        let follows_operands = matches!(op, Op::GETELEMENTPTR | Op::EXTRACTVALUE) && things[0].as_value().is_some();
        if result.is_none() && !follows_operands {
            return Ok(None);
        }
        let mut operands = Operands::new();
        for (index, thing) in things.iter().enumerate() {
            let wanted = signature.operand(index).or_abandon(ILL_TYPED)?;
            let mut alone = instance;
            let instance = if index < signature.operands.len() { &mut instance } else { &mut alone };
            let value = match thing.as_value() {
                Some(value) if bound.unbounded_shr(index as u32) & 1 == 1 => value,
                Some(value) if instance.bind(&wanted.shape, self.node(value).ty, self.ir.types) => value,
                _ => {
                    let element = self.default_element(op, held, &operands, things);
                    let ty = instance.ty(&wanted.shape, Some(self.lanes_hint(thing)), element, self.ir.types);
                    let ty = ty.filter(|&ty| instance.bind(&wanted.shape, ty, self.ir.types)).or_abandon(ILL_TYPED)?;
                    self.coerce(thing, ty, signed)?
                }
            };
            (!wanted.immediate || self.is_constant(value) || op == Op::SHUFFLEVECTOR)
                .or_abandon("an operand that must be a constant does not fold")?;
            operands.push(value);
        }
        let (function, types) = (&*self.ir.function, &mut *self.ir.types);
        let ty = if follows_operands { typing::result_from(function, types, op, &operands) } else { result };
        let ty = ty.or_abandon(ILL_TYPED)?;
        let valid = typing::is_valid(function, types, op, held, &operands, ty);
        (valid && expected.is_none_or(|expected| expected == ty)).or_abandon(ILL_TYPED)?;
        Ok(Some((operands, ty)))
    }

    /// The element type of an operand that nothing else gives one, after the operands `before` it.
    fn default_element(&mut self, op: Op, held: Option<Type>, before: &[Value], things: &[Thing<'r>]) -> Option<Type> {
        let (function, types) = (&*self.ir.function, &mut *self.ir.types);
        let width = match (op, &things[before.len()]) {
            (Op::INSERTVALUE, _) if before.len() == 1 => {
                let member = |outer: Type, index: &Thing| match index {
                    Thing::Value(index) => types.member(outer, function.bits(*index)),
                    index => types.member(outer, index.number().ok()?.try_into().ok()),
                };
                let member = things[2..].iter().try_fold(function[before[0]].ty, member)?;
                return Some(types.split(member).1);
            }
            (_, Thing::Truth(_)) => 1,
            _ => typing::index_width(function, types, op, held, before)?,
        };
        Some(types.int(width))
    }
}
