//! Makes new instructions and constants, with the types that the engine would give them.

use super::{Attempt, OrAbandon, Stop, Thing, Tried};
use crate::graph::{Flagged, Form, Instruction, Origin, Value, defined};
use crate::number::Bounded;
use crate::term::{FALSE, TRUE, Term};
use patc_dsl::modifiers::Flags;
use patc_dsl::ops::{Effects, Op};
use patc_dsl::scalar::Scalar;
use patc_engine::ir::{Type, TypeData};
use patc_engine::semantics::{Bits, Lane, Operation, float_from_digits, is_left_to_the_machine};
use patc_engine::typing::{self, Instance, literals};
use std::rc::Rc;

/// An IR value that waits for its context to give it a type.
pub enum Open<'r> {
    Float(&'r str),
    /// `POISON` or `NULL`.
    Special(Op),
    List(Vec<Thing<'r>>),
    /// With the flags that were written, which it must be able to have.
    Instruction(Instruction, Flags, Vec<Thing<'r>>),
}

pub struct Folded {
    pub bits: Term,
    /// It is neither poison nor undefined behaviour.
    pub is_defined: Term,
    /// The engine builds the instruction instead.
    pub is_left: Term,
}

fn reads_signed(instruction: &Instruction) -> Term {
    Term::truth(instruction.op.reads_signed(Flags::empty(), instruction.predicate)) | instruction.flags.has(Flags::NSW)
}

impl<'r> Attempt<'r, '_> {
    fn bits(&self, value: Value) -> Option<Term> {
        if let Form::Constant(bits) = self.graph.form(value) { Some(*bits) } else { None }
    }

    pub(super) fn new_constant(&mut self, ty: Type, bits: Term) -> Value {
        self.intern(ty, Form::Constant(bits))
    }

    /// An expression written twice is built once.
    fn intern(&mut self, ty: Type, form: Form) -> Value {
        let known = self.graph.values().find(|&it| self.graph.ty(it) == ty && *self.graph.form(it) == form);
        known.unwrap_or_else(|| self.graph.add(ty, form))
    }

    fn bits_of_number(&mut self, number: &Bounded, ty: Type, signed: Term) -> Tried<Term> {
        match (self.universe.types.lane(ty), number.known()) {
            (Some(Scalar::Int(width)), _) => self.require(number.fits(width, signed)).map(|()| number.at(width)),
            (Some(lane @ Scalar::Float(format)), Some(known)) => {
                Ok(Term::literal(format.width(), literals::bits_of_number(known, lane, true).or_abandon()?))
            }
            (Some(Scalar::Float(_)), None) => Err(Stop::Unmodelled("a computed number used as a float".to_owned())),
            _ => Err(Stop::Abandon),
        }
    }

    /// `thing` as an IR value of type `ty`. A scalar constant will do for a vector of it.
    pub(super) fn coerce(&mut self, thing: &Thing<'r>, ty: Type, signed: Term) -> Tried<Value> {
        self.step()?;
        let types = &self.universe.types;
        types.is_supported(ty).or_abandon()?;
        let bits = match thing {
            Thing::Value(value) if self.graph.ty(*value) == ty => return Ok(*value),
            Thing::Value(value) if self.graph.ty(*value) == types.split(ty).1 => self.required_constant(*value)?,
            Thing::Number(number) => self.bits_of_number(number, ty, signed)?,
            Thing::Truth(truth) if types.int_width(ty) == Some(1) => *truth,
            Thing::Open(open) => return self.close(open, ty),
            _ => return Err(Stop::Abandon),
        };
        Ok(self.new_constant(ty, bits))
    }

    fn close(&mut self, open: &Open<'r>, ty: Type) -> Tried<Value> {
        let types = &self.universe.types;
        match open {
            Open::Float(digits) => {
                let format = types.format(ty).or_abandon()?;
                let bits = float_from_digits(format, digits, false).or_abandon()?;
                Ok(self.new_constant(ty, Term::literal(format.width(), bits)))
            }
            Open::Special(op) => {
                let is_pointer = matches!(types.lane(ty), Some(Scalar::Pointer(_)));
                (if *op == Op::NULL { is_pointer } else { types.size(ty).is_some() }).or_abandon()?;
                Ok(self.intern(ty, Form::Special(*op)))
            }
            Open::List(things) => {
                let (count, lane) = types.split(ty);
                (count == Some(things.len() as u32)).or_abandon()?;
                let lanes =
                    things.iter().map(|thing| self.coerce(thing, lane, FALSE)).collect::<Tried<Vec<Value>>>()?;
                Ok(self.intern(ty, Form::Lanes(lanes)))
            }
            Open::Instruction(blueprint, written, operands) => {
                self.instruction(blueprint, *written, operands, Some(ty))?.or_abandon()
            }
        }
    }

    /// `thing: ty`. A scalar `ty` also stands for a vector of it, where the operands are vectors.
    pub(super) fn annotate(&mut self, thing: &Thing<'r>, ty: Type) -> Tried<Value> {
        let assumed = self.assumptions.clone();
        let exactly = self.coerce(thing, ty, FALSE);
        match (self.lanes_hint(thing), self.universe.types.data(ty)) {
            (Some(lanes), TypeData::Scalar(_)) if matches!(exactly, Err(Stop::Abandon)) => {
                self.assumptions = assumed;
                let vector = self.universe.types.with_lanes(ty, Some(lanes));
                self.coerce(thing, vector, FALSE)
            }
            _ => exactly,
        }
    }

    /// The lanes that `thing` seems to have, going by its operands.
    fn lanes_hint(&self, thing: &Thing<'r>) -> Option<u32> {
        match thing {
            Thing::Value(value) => self.universe.types.split(self.graph.ty(*value)).0,
            Thing::Open(open) => match &**open {
                Open::List(lanes) => Some(lanes.len() as u32),
                Open::Instruction(.., operands) => {
                    let open = || operands.iter().find(|thing| matches!(thing, Thing::Open(_)));
                    self.lanes_hint(operands.iter().find(|thing| thing.value().is_ok()).or_else(open)?)
                }
                _ => None,
            },
            _ => None,
        }
    }

    pub(super) fn build(
        &mut self,
        blueprint: Instruction,
        written: Flags,
        operands: Vec<Thing<'r>>,
    ) -> Tried<Thing<'r>> {
        Ok(match self.instruction(&blueprint, written, &operands, None)? {
            Some(value) => Thing::Value(value),
            None => Thing::Open(Rc::new(Open::Instruction(blueprint, written, operands))),
        })
    }

    /// The instruction, or what it folds to; `None` if its type is still open.
    fn instruction(
        &mut self,
        blueprint: &Instruction,
        written: Flags,
        things: &[Thing<'r>],
        expected: Option<Type>,
    ) -> Tried<Option<Value>> {
        let op = blueprint.op;
        let Some((operands, ty)) = self.typed(blueprint, things, expected)? else { return Ok(None) };
        let allowed = typing::possible_flags(&self.universe.types, op, ty);
        allowed.contains(written).or_abandon()?;
        let flags = Flagged::new(allowed, |flag| blueprint.flags.has(flag));
        let built = Instruction { flags, operands, ..blueprint.clone() };
        if op == Op::BITCAST && self.graph.ty(built.operands[0]) == ty {
            return Ok(Some(built.operands[0]));
        }
        let bits: Option<Vec<Term>> = built.operands.iter().map(|&operand| self.bits(operand)).collect();
        if let Some(folded) = bits.and_then(|bits| self.fold(&built, ty, &bits)) {
            self.require(folded.is_defined)?;
            if !self.decide(folded.is_left)? {
                return Ok(Some(self.new_constant(ty, folded.bits)));
            }
        } else if op == Op::GETELEMENTPTR && *self.graph.form(built.operands[0]) == Form::Special(Op::NULL) {
            return Err(Stop::Unmodelled("what a step from null may access".to_owned()));
        }
        let writes = built.effects().contains(Effects::WRITES);
        Ok(Some(if writes {
            self.graph.add(ty, Form::Instruction(built))
        } else {
            self.intern(ty, Form::Instruction(built))
        }))
    }

    /// What an instruction on splats of these bits folds to.
    pub(super) fn fold(&self, built: &Instruction, ty: Type, bits: &[Term]) -> Option<Folded> {
        let types = &self.universe.types;
        let (from, to) = (types.lane(self.graph.ty(*built.operands.last()?))?, types.lane(ty)?);
        match (built.op, bits) {
            (Op::FREEZE, &[bits]) => return Some(Folded { bits, is_defined: TRUE, is_left: FALSE }),
            (Op::EXTRACTELEMENT, &[bits, index]) => {
                let lanes = types.split(self.graph.ty(built.operands[0])).0?;
                let is_defined = Bounded::of(index, false).less(&Bounded::exactly(lanes));
                return Some(Folded { bits, is_defined, is_left: FALSE });
            }
            (Op::FREM, _) => return None,
            _ => {}
        }
        let operation = Operation { op: built.op, flags: Flags::empty(), predicate: built.predicate, from, to };
        let lanes: Vec<Lane<Term>> = bits.iter().copied().map(defined).collect();
        let outcome = built.flags.apply(operation, &lanes)?;
        let (bits, is_defined) = (outcome.lane.bits, !(outcome.lane.poison | outcome.undefined));
        Some(Folded { bits, is_defined, is_left: is_left_to_the_machine(operation, &lanes, &bits) })
    }

    /// The root with other operands. An open one takes the type of the one that it replaces.
    pub(super) fn copy(&mut self, root: Value, things: &[Thing<'r>]) -> Tried<Value> {
        let (original, ty) = (self.graph.instruction(root).or_abandon()?.clone(), self.graph.ty(root));
        let mut closed = Vec::new();
        for (thing, &old) in things.iter().zip(&original.operands) {
            let (old, types) = (self.graph.ty(old), &self.universe.types);
            let moves = |new: Value| [old, self.graph.ty(new)].iter().all(|&ty| types.address_space(ty).is_some());
            closed.push(match thing.value() {
                Ok(new) if moves(new) => thing.clone(),
                _ => Thing::Value(self.coerce(thing, old, reads_signed(&original))?),
            });
        }
        let (operands, _) = self.typed(&original, &closed, Some(ty))?.or_abandon()?;
        Ok(self.graph.add(ty, Form::Instruction(Instruction { operands, origin: Origin::Copied, ..original })))
    }

    /// The operands and the result type of a well-typed instance; `None` if its type is still open.
    fn typed(
        &mut self,
        blueprint: &Instruction,
        things: &[Thing<'r>],
        expected: Option<Type>,
    ) -> Tried<Option<(Vec<Value>, Type)>> {
        let (op, signature, mut instance) = (blueprint.op, blueprint.op.signature(), Instance::default());
        signature.takes(things.len()).or_abandon()?;
        expected.is_none_or(|ty| instance.bind(&signature.result, ty, &self.universe.types)).or_abandon()?;
        // Scalars last, since one that does not fit as it is may be a constant, and fit as a splat.
        for round in 0..3 {
            for (thing, operand) in things.iter().zip(&signature.operands) {
                let (Ok(value), types) = (thing.value(), &self.universe.types) else { continue };
                let ty = self.graph.ty(value);
                if round == if self.bits(value).is_some() { 2 } else { usize::from(types.split(ty).0.is_none()) } {
                    instance.bind(&operand.shape, ty, types);
                }
            }
        }
        let result = expected.or_else(|| instance.ty(&signature.result, None, None, &mut self.universe.types));
        let follows_operands = matches!(op, Op::GETELEMENTPTR | Op::EXTRACTVALUE) && things[0].value().is_ok();
        if result.is_none() && !follows_operands {
            return Ok(None);
        }
        let mut operands = Vec::new();
        for (index, thing) in things.iter().enumerate() {
            let (wanted, mut alone) = (signature.operand(index).or_abandon()?, instance);
            let instance = if index < signature.operands.len() { &mut instance } else { &mut alone };
            let value = match thing.value() {
                Ok(value) if instance.bind(&wanted.shape, self.graph.ty(value), &self.universe.types) => value,
                _ => {
                    let (lanes, element) = (self.lanes_hint(thing), self.default_element(blueprint, &operands, thing)?);
                    let types = &mut self.universe.types;
                    let ty = instance.ty(&wanted.shape, Some(lanes), element, types);
                    let ty = ty.filter(|&ty| instance.bind(&wanted.shape, ty, types)).or_abandon()?;
                    self.coerce(thing, ty, reads_signed(blueprint))?
                }
            };
            if wanted.immediate && op != Op::SHUFFLEVECTOR {
                self.required_constant(value)?;
            }
            operands.push(value);
        }
        let ((function, sketches), types) = (self.sketch(&operands), &mut self.universe.types);
        let ty = if follows_operands { typing::result_from(&function, types, op, &sketches) } else { result }
            .or_abandon()?;
        let is_valid = typing::is_valid(&function, types, op, blueprint.held, &sketches, ty);
        (is_valid && expected.is_none_or(|it| it == ty)).or_abandon()?;
        Ok(Some((operands, ty)))
    }

    /// The element type of an operand that nothing else gives one, after the operands `before` it.
    fn default_element(&mut self, blueprint: &Instruction, before: &[Value], thing: &Thing) -> Tried<Option<Type>> {
        let width = match (blueprint.op, thing) {
            (Op::INSERTVALUE, _) if before.len() == 1 => {
                return Err(Stop::Unmodelled("an untyped operand of `insertvalue`".to_owned()));
            }
            (_, Thing::Truth(_)) => Some(1),
            (op, _) => {
                let (function, before) = self.sketch(before);
                typing::index_width(&function, &self.universe.types, op, blueprint.held, &before)
            }
        };
        Ok(width.map(|width| self.universe.types.int(width)))
    }
}
