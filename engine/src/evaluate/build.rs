//! Types new instructions and constants. Types flow up from operands and down from the context, so a number, a cast
//! or `poison` stays open until something says what it must be.

use super::infer::{Clues, bits_in};
use super::{Blueprint, Datum, Domain, Exact, FlagSet, Handle, Open, OrAbandon, Stop, Tried};
use crate::ir::Type;
use crate::semantics::float_from_digits;
use crate::typing::{self, Instance, Operand};
use patc_dsl::limits;
use patc_dsl::modifiers::Flags;
use patc_dsl::ops::Op;
use patc_dsl::scalar::Scalar;
use smallvec::SmallVec;

pub const ILL_TYPED: &str = "the result would be ill typed";

type Operands<V> = SmallVec<[V; 3]>;

impl<'r, V: Handle, D: Domain<'r, V>> Building<'r, V> for D {}

pub trait Building<'r, V: Handle>: Domain<'r, V> {
    /// `datum` as an IR value of type `ty`. A scalar constant will do for a vector of it.
    fn coerce(&mut self, datum: &Datum<'r, V>, ty: Type, signed: V::Truth) -> Tried<V> {
        const DOES_NOT_FIT: &str = "a number does not fit";
        self.state_mut().step()?;
        let types = self.types();
        types.is_supported(ty).or_abandon(ILL_TYPED)?;
        match datum {
            Datum::Value(value) if self.ty(*value) == ty => Ok(*value),
            Datum::Value(value) if self.ty(*value) == types.split(ty).1 => self.splat(*value, ty, ILL_TYPED),
            Datum::Number(number) => {
                let (constant, fits) = self.number_as(number, ty, signed)?.or_abandon(DOES_NOT_FIT)?;
                self.require(fits, DOES_NOT_FIT)?;
                Ok(constant)
            }
            Datum::Truth(truth) if types.int_width(ty) == Some(1) => Ok(self.truth_as(*truth, ty)),
            Datum::Open(open) => self.close(open, ty),
            _ => Err(Stop::Abandon(ILL_TYPED)),
        }
    }

    fn close(&mut self, open: &Open<'r, V>, ty: Type) -> Tried<V> {
        let types = self.types();
        match open {
            Open::Float(digits) => {
                let bits = types.format(ty).and_then(|format| float_from_digits(format, digits, false));
                Ok(self.constant(ty, bits.or_abandon("a float does not fit")?))
            }
            Open::Special(op) => {
                let is_pointer = matches!(types.lane(ty), Some(Scalar::Pointer(_)));
                (if *op == Op::NULL { is_pointer } else { types.size(ty).is_some() }).or_abandon(ILL_TYPED)?;
                Ok(self.special(*op, ty))
            }
            Open::List(data) => {
                let (count, lane) = types.split(ty);
                (count == Some(data.len() as u32)).or_abandon(ILL_TYPED)?;
                let lanes = data.iter().map(|datum| self.coerce(datum, lane, false.into())).collect::<Tried<_>>()?;
                self.vector(ty, lanes)
            }
            Open::Phi(parts) => {
                let values = parts[1..].iter().map(|part| self.coerce(part, ty, false.into()));
                let values = values.collect::<Tried<Vec<V>>>()?;
                self.phi(parts[0].value()?, &values, ty)
            }
            Open::Instruction(blueprint, operands, _) => {
                self.build_as(blueprint, operands, Some(ty))?.or_abandon(ILL_TYPED)
            }
        }
    }

    /// `datum: ty`. A scalar `ty` also stands for a vector of it, where the operands are vectors.
    fn annotate(&mut self, datum: &Datum<'r, V>, ty: Type) -> Tried<V> {
        let exactly = self.coerce(datum, ty, false.into());
        match self.lanes_hint(datum) {
            Some(lanes) if matches!(exactly, Err(Stop::Abandon(_))) && self.types().lane(ty).is_some() => {
                self.types().split(ty).0.is_none().or_abandon(ILL_TYPED)?;
                let vector = self.types_mut().with_lanes(ty, Some(lanes));
                self.coerce(datum, vector, false.into())
            }
            _ => exactly,
        }
    }

    /// The lanes that `datum` seems to have, going by its operands.
    fn lanes_hint(&self, mut datum: &Datum<'r, V>) -> Option<u32> {
        loop {
            if let Datum::Value(value) = datum {
                return self.types().split(self.ty(*value)).0;
            }
            let operands = match datum.as_open()? {
                Open::List(lanes) => return Some(lanes.len() as u32),
                Open::Instruction(_, operands, _) => operands,
                Open::Phi(parts) => &parts[1..],
                _ => return None,
            };
            let value = operands.iter().find(|operand| operand.as_value().is_some());
            datum = value.or_else(|| operands.iter().find(|operand| operand.as_open().is_some()))?;
        }
    }

    fn build(&mut self, blueprint: Blueprint<V>, operands: &[Datum<'r, V>]) -> Tried<Datum<'r, V>> {
        if let Some(value) = self.build_as(&blueprint, operands, None)? {
            return Ok(Datum::Value(value));
        }
        let depth =
            |datum: &Datum<V>| if let Some(Open::Instruction(.., depth)) = datum.as_open() { *depth } else { 0 };
        let depth = 1 + operands.iter().map(depth).max().unwrap_or(0);
        (depth <= limits::DEF_DEPTH).or_abandon("too many nested operations have no type yet")?;
        Ok(Datum::open(Open::Instruction(blueprint, operands.to_vec(), depth)))
    }

    /// The instruction, or what it folds to; `None` if its type is still open.
    fn build_as(
        &mut self,
        blueprint: &Blueprint<V>,
        data: &[Datum<'r, V>],
        expected: Option<Type>,
    ) -> Tried<Option<V>> {
        let Some((operands, ty)) = self.typed(blueprint, data, expected)? else { return Ok(None) };
        let allowed = typing::possible_flags(self.types(), blueprint.op, ty);
        let flags = blueprint.flags.clone() & allowed.into();
        (allowed.contains(blueprint.written) && flags.has(Flags::ATOMIC) == false.into())
            .or_abandon("the result cannot have those flags")?;
        if blueprint.op == Op::BITCAST && self.ty(operands[0]) == ty {
            return Ok(Some(operands[0]));
        }
        self.instruction(Blueprint { flags, ..*blueprint }, &operands, ty).map(Some)
    }

    /// The root with other operands. An open one takes the type of the one that it replaces.
    fn copy_root(&mut self, data: &[Datum<'r, V>]) -> Tried<V> {
        let root = self.root();
        let blueprint = self.blueprint(root).or_abandon(ILL_TYPED)?;
        let mut closed = Vec::with_capacity(data.len());
        for (index, datum) in data.iter().enumerate() {
            let old = self.ty(self.operands(root)[index]);
            let is_pointer = |ty: Type| self.types().address_space(ty).is_some();
            closed.push(match datum.as_value() {
                Some(new) if self.ty(new) == old || is_pointer(old) && is_pointer(self.ty(new)) => datum.clone(),
                _ => Datum::Value(self.coerce(datum, old, blueprint.reads_signed())?),
            });
        }
        let (operands, _) = self.typed(&blueprint, &closed, Some(self.ty(root)))?.or_abandon(ILL_TYPED)?;
        self.copy_of_root(&operands)
    }

    /// The operands and the result type of a well-typed instance; `None` if its type is still open.
    fn typed(
        &mut self,
        blueprint: &Blueprint<V>,
        data: &[Datum<'r, V>],
        expected: Option<Type>,
    ) -> Tried<Option<(Operands<V>, Type)>> {
        let (op, signature, mut instance) = (blueprint.op, blueprint.op.signature(), Instance::default());
        signature.takes(data.len()).or_abandon(ILL_TYPED)?;
        expected.is_none_or(|ty| instance.bind(&signature.result, ty, self.types())).or_abandon(ILL_TYPED)?;
        let fitting = self.bind_operands(op, data, &mut instance);
        let result = expected.or_else(|| instance.ty(&signature.result, None, None, self.types_mut()));
        let follows_operands = matches!(op, Op::GETELEMENTPTR | Op::EXTRACTVALUE) && data[0].as_value().is_some();
        if result.is_none() && !follows_operands {
            return Ok(None);
        }
        let (mut operands, mut typed) = (Operands::new(), Operands::new());
        for (index, datum) in data.iter().enumerate() {
            let wanted = signature.operand(index).or_abandon(ILL_TYPED)?;
            let mut alone = instance;
            let instance = if index < signature.operands.len() { &mut instance } else { &mut alone };
            let value = match datum.as_value() {
                Some(value) if fitting.unbounded_shr(index as u32) & 1 == 1 => value,
                Some(value) if instance.bind(&wanted.shape, self.ty(value), self.types()) => value,
                _ => {
                    let (lanes, element) = (self.lanes_hint(datum), self.default_element(blueprint, &typed, data));
                    let mut clues = Clues::of(self, datum);
                    let types = self.types_mut();
                    clues.bits = clues.bits.or(result.filter(|_| op == Op::BITCAST).and_then(|ty| bits_in(types, ty)));
                    let ty = clues.fitting(&wanted.shape, instance, lanes, types);
                    let ty = ty.or_else(|| instance.ty(&wanted.shape, Some(lanes), element, types));
                    let ty = ty.filter(|&ty| instance.bind(&wanted.shape, ty, types)).or_abandon(ILL_TYPED)?;
                    self.coerce(datum, ty, blueprint.reads_signed())?
                }
            };
            if wanted.immediate && op != Op::SHUFFLEVECTOR {
                self.require_constant(value, "an operand that must be a constant does not fold")?;
            }
            operands.push(value);
            typed.push(Operand { ty: self.ty(value), bits: self.index_bits(value) });
        }
        let ty = if follows_operands { typing::result_from(self.types_mut(), op, &typed) } else { result };
        let ty = ty.filter(|&ty| expected.is_none_or(|expected| expected == ty)).or_abandon(ILL_TYPED)?;
        typing::is_valid(self.types(), op, blueprint.held, &typed, ty).or_abandon(ILL_TYPED)?;
        Ok(Some((operands, ty)))
    }

    /// Learns what the operands say of an instance, and gives a bit for each that fits as it is. Vectors come first,
    /// since a scalar that then does not fit may be a constant, and fit as a splat.
    fn bind_operands(&self, op: Op, data: &[Datum<'r, V>], instance: &mut Instance) -> u64 {
        let (types, mut fitting) = (self.types(), 0);
        for vectors in [true, false] {
            for (index, (datum, operand)) in data.iter().zip(&op.signature().operands).enumerate() {
                match datum {
                    Datum::Value(value) if types.split(self.ty(*value)).0.is_some() == vectors => {
                        fitting |= u64::from(instance.bind(&operand.shape, self.ty(*value), types)) << index;
                    }
                    Datum::Open(open) if vectors && let Open::List(lanes) = &**open => {
                        instance.suggest_lanes(&operand.shape, lanes.len() as u32);
                    }
                    _ => {}
                }
            }
        }
        fitting
    }

    /// The element type of an operand that nothing else gives one, after the operands `before` it.
    fn default_element(&mut self, blueprint: &Blueprint<V>, before: &[Operand], data: &[Datum<'r, V>]) -> Option<Type> {
        let types = self.types();
        let width = match (blueprint.op, &data[before.len()]) {
            (Op::INSERTVALUE, _) if before.len() == 1 => {
                let member = |outer: Type, index: &Datum<'r, V>| match index {
                    Datum::Value(index) => types.member(outer, self.index_bits(*index)),
                    index => types.member(outer, index.number().ok()?.known()?.try_into().ok()),
                };
                return Some(types.split(data[2..].iter().try_fold(before[0].ty, member)?).1);
            }
            (_, Datum::Truth(_)) => 1,
            (op, _) => typing::index_width(types, op, blueprint.held, before)?,
        };
        Some(self.types_mut().int(width))
    }
}
