//! The functions that need only numbers and types. Their names and meanings are in [`patc_dsl::builtins`].

use super::{Datum, Domain, Exact, FlagSet, Handle, OrAbandon, Step, Tried};
use crate::ir::{Type, TypeData};
use crate::typing::functions;
use patc_dsl::Number;
use patc_dsl::builtins::Builtin;
use patc_dsl::modifiers::Flags;
use patc_dsl::ops::Op;
use patc_dsl::scalar::Scalar;

impl<'r, V: Handle, D: Domain<'r, V>> Builtins<'r, V> for D {}

pub trait Builtins<'r, V: Handle>: Domain<'r, V> {
    fn builtin(&mut self, builtin: Builtin, arguments: &[Datum<'r, V>]) -> Tried<Datum<'r, V>> {
        let Some((first, last)) = arguments.first().zip(arguments.last()) else { return self.guard(builtin, &[]) };
        Ok(match (builtin, first) {
            (Builtin::Unsigned | Builtin::Signed, _) => {
                Datum::Number(self.integer_constant(first, builtin == Builtin::Signed)?)
            }
            (Builtin::Log2, _) => {
                let number = first.number().cloned().or_else(|_| self.integer_constant(first, false))?;
                self.require(!number.is_negative() & !number.is_zero(), "the logarithm of a number below 1")?;
                Datum::Number(number.log2())
            }
            (Builtin::MultipleOf, Datum::Number(number)) => Datum::Truth(number.is_multiple(last.number()?)),
            (Builtin::NonNegative, Datum::Number(number)) => Datum::Truth(!number.is_negative()),
            (Builtin::NonZero, Datum::Number(number)) => Datum::Truth(!number.is_zero()),
            (Builtin::IsPowerOfTwo, Datum::Number(number)) => Datum::Truth(number.is_power_of_two()),
            (Builtin::Inverse, _) => Datum::Predicate(first.predicate()?.inverse()),
            (Builtin::Swapped, _) => Datum::Predicate(first.predicate()?.swapped()),

            (Builtin::Width | Builtin::Lanes | Builtin::SizeOf | Builtin::StoreSize | Builtin::Members, _) => {
                let measure = functions::measure(self.types(), builtin, self.type_of(first)?);
                Datum::exactly(measure.or_abandon("a type has no such size")?)
            }
            (Builtin::TypeOf, _) => Datum::Type(self.type_of(first)?),
            (Builtin::ElementType, _) => {
                let leaf = functions::element_type(self.types(), self.type_of(first)?);
                Datum::Type(leaf.or_abandon("a type holds no scalar")?)
            }
            (Builtin::Int | Builtin::Pointer | Builtin::Vector | Builtin::Array, _) => {
                let count = self.count(first.number()?)?;
                let ty = count.and_then(|count| functions::construct(self.types_mut(), builtin, count, last.ty().ok()));
                Datum::Type(ty.or_abandon("there is no such type")?)
            }
            (Builtin::WithLane, _) => {
                let (shape, lane) = (self.type_of(first)?, last.ty()?);
                let types = self.types_mut();
                (types.lane(shape).is_some() && matches!(types.data(lane), TypeData::Scalar(_)))
                    .or_abandon("there is no such type")?;
                let lanes = types.split(shape).0;
                Datum::Type(types.with_lanes(lane, lanes))
            }
            (Builtin::LoadPart, _) => {
                Datum::Value(self.part_of_load(first.value()?, arguments[1].number()?, last.ty()?)?)
            }
            (Builtin::KeepsSubnormals, _) => {
                let format = self.types().format(self.type_of(first)?).or_abandon("a value is no float")?;
                Datum::Truth(self.keeps_subnormals(format)?)
            }

            (Builtin::Hint, _) => Datum::step(Step::Hint(first.a_loop()?, last.text()?)),
            (Builtin::Error, _) => Datum::step(Step::Error(first.text()?)),
            _ => return self.guard(builtin, arguments),
        })
    }

    fn part_of_load(&mut self, load: V, offset: &V::Number, ty: Type) -> Tried<V> {
        const NO_LOAD: &str = "a value is no plain load";
        const OUTSIDE: &str = "a part lies outside its load";
        let is_load = self.blueprint(load).is_some_and(|it| it.op == Op::LOAD) && !self.is_new(load);
        let flags = is_load.or_abandon(NO_LOAD).and_then(|()| self.flags(load))?;
        self.require(!flags.has(Flags::VOLATILE) & !flags.has(Flags::ATOMIC), NO_LOAD)?;
        let types = self.types();
        let bytes = |ty: Type| {
            let is_number = types.is_supported(ty) && !matches!(types.lane(ty)?, Scalar::Pointer(_));
            types.store_size(ty).filter(|_| is_number && types.width(ty).is_some_and(|bits| bits % 8 == 0))
        };
        let (whole, part) =
            bytes(self.ty(load)).zip(bytes(ty)).or_abandon("a load is not of numbers in whole bytes")?;
        let room = V::Number::from(Number::from(whole) - Number::from(part));
        self.require(!offset.is_negative() & !room.less(offset), OUTSIDE)?;
        let offset = self.count(offset)?.or_abandon(OUTSIDE)?;
        if ty == self.ty(load) { Ok(load) } else { self.load_part(load, offset, ty) }
    }

    fn type_of(&self, datum: &Datum<'r, V>) -> Tried<Type> {
        datum.ty().or_else(|_| Ok(self.ty(datum.value()?)))
    }

    fn integer_constant(&mut self, datum: &Datum<'r, V>, signed: bool) -> Tried<V::Number> {
        const NO_INTEGER: &str = "a value is no integer constant";
        let value = datum.value()?;
        self.types().int_width(self.ty(value)).or_abandon(NO_INTEGER)?;
        self.number_in(value, signed, NO_INTEGER)
    }
}
