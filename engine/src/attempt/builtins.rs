//! The guards and functions. Their names, types and meanings are in [`patc_dsl::builtins`].

mod linear;
mod path;

use super::thing::{Step, Thing, WRONG_KIND};
use super::{Attempt, OrAbandon, Stop, Tried};
use crate::analysis::Fact;
use crate::ir::{Block, Type, Value};
use crate::semantics::sign_extend;
use crate::typing::functions;
use dashu_int::ops::{BitTest, PowerOfTwo, UnsignedAbs};
use patc_dsl::Number;
use patc_dsl::builtins::Builtin;
use patc_dsl::ops::{Op, Traits};

const NO_FACT: &str = "a fact of the CPU is unknown; name one with `--cpu`";
const NO_SIZE: &str = "a type has no such size";

fn number<'r>(number: impl Into<Number>) -> Thing<'r> {
    Thing::Number(number.into())
}

impl<'r> Attempt<'r, '_, '_> {
    pub(super) fn builtin(&mut self, builtin: Builtin, arguments: &[Thing<'r>]) -> Tried<Thing<'r>> {
        let (first, second) = (arguments.first().unwrap_or(&Thing::Truth(false)), arguments.last());
        let second = second.unwrap_or(first);
        Ok(match builtin {
            Builtin::Unsigned => number(self.integer_constant(first)?.0),
            Builtin::Signed => self.integer_constant(first).map(|(bits, width)| number(sign_extend(bits, width)))?,
            Builtin::Log2 => {
                let positive = Some(self.exact_number(first)?).filter(|exact| *exact > Number::ZERO);
                number(positive.or_abandon("the logarithm of a number below 1")?.bit_len() - 1)
            }
            Builtin::Inverse => Thing::Predicate(first.predicate()?.inverse()),
            Builtin::Swapped => Thing::Predicate(first.predicate()?.swapped()),

            Builtin::Width | Builtin::Lanes | Builtin::SizeOf | Builtin::StoreSize => {
                number(functions::measure(self.ir.types, builtin, self.type_of(first)?).or_abandon(NO_SIZE)?)
            }
            Builtin::TypeOf => Thing::Type(self.type_of(first)?),
            Builtin::ElementType => {
                let leaf = functions::element_type(self.ir.types, self.type_of(first)?);
                Thing::Type(leaf.or_abandon("a type holds no scalar")?)
            }
            Builtin::Int | Builtin::Pointer | Builtin::Vector | Builtin::Array => {
                let count = u32::try_from(first.number()?).ok();
                let ty = count.and_then(|count| functions::construct(self.ir.types, builtin, count, second.ty().ok()));
                Thing::Type(ty.or_abandon("there is no such type")?)
            }

            Builtin::KnownZero | Builtin::KnownOne => {
                let (fact, ty) = (self.fact(first)?, self.type_of(first)?);
                Thing::Value(
                    self.ir.function.constant(ty, if builtin == Builtin::KnownZero { fact.zero } else { fact.one }),
                )
            }
            Builtin::MaxUnsigned => number(self.fact(first)?.umax),
            Builtin::MinUnsigned => number(self.fact(first)?.umin),
            Builtin::MaxSigned => number(self.fact(first)?.smax),
            Builtin::MinSigned => number(self.fact(first)?.smin),
            Builtin::SignBits => number(self.fact(first)?.sign_bits()),
            Builtin::MultipleOf => Thing::Truth(self.is_multiple(first, second.number()?)?),
            Builtin::NonNegative | Builtin::NonZero | Builtin::IsPowerOfTwo => Thing::Truth(match (builtin, first) {
                (Builtin::NonNegative, Thing::Number(exact)) => *exact >= Number::ZERO,
                (Builtin::NonZero, Thing::Number(exact)) => !exact.is_zero(),
                (_, Thing::Number(exact)) => *exact > Number::ZERO && exact.unsigned_abs().is_power_of_two(),
                (Builtin::NonNegative, _) => self.fact(first)?.smin >= 0,
                _ => self
                    .fact(first)
                    .map(|fact| !fact.contains(0) && (builtin == Builtin::NonZero || fact.single_bit))?,
            }),

            Builtin::Uniform | Builtin::Divergent => {
                let (value, block) = (first.value()?, self.root_block()?);
                Thing::Truth(self.ir.is_uniform(value, block) == (builtin == Builtin::Uniform))
            }
            Builtin::PerLane => Thing::Truth(self.ir.is_per_lane(first.value()?, self.root_block()?)),
            Builtin::AllLanesActive => Thing::Truth(self.ir.all_lanes_active(self.root_block()?)),
            Builtin::OneUse => Thing::Truth(self.has_one_use(first.value()?)?),
            Builtin::AllowedUlps => number(self.ir.annotations.allowed_ulps(first.value()?)),

            Builtin::UnderlyingObject => {
                Thing::Value(self.ir.underlying_object(first.value()?).or_abandon("a pointer has no one object")?)
            }
            Builtin::StaysInbounds => {
                Thing::Truth(self.ir.objects(first.value()?).is_some_and(|objects| objects.inbounds))
            }
            Builtin::DeclaredType => Thing::Type(self.declared_type(first.value()?)?),
            Builtin::Alignment => {
                let node = self.node(first.value()?);
                (node.op.is(Traits::ALIGNED) || matches!(node.op, Op::ALLOCA | Op::GLOBAL))
                    .or_abandon("a value has no alignment")?;
                number(1_u64 << node.alignment_log2)
            }
            Builtin::VariableBytes => number(self.ir.variable_bytes),

            Builtin::Members => number(path::member_count(self.ir.types, self.type_of(first)?)),
            Builtin::TypePath => self.type_path(first.value()?, arguments[1].value()?, Some(second.ty()?))?,
            Builtin::ScalarPath => self.type_path(first.value()?, second.value()?, None)?,
            Builtin::AccessChain => Thing::Value(self.access_chain(first.value()?, second)?),
            Builtin::IsAccessChain => Thing::Truth(self.is_access_chain(first.value()?, second.ty()?)?),
            Builtin::MembersAt => number(self.members_at(first.value()?, second.value()?)?),
            Builtin::MemberChoice => Thing::Value(self.member_choice(first.value()?, second.value()?)?),
            Builtin::ScalarAt => Thing::Type(self.scalar_at(first.value()?, second.value()?)?.0),
            Builtin::OffsetInScalar => Thing::Value(self.scalar_at(first.value()?, second.value()?)?.1),

            Builtin::LoopOf => {
                let around = self.ir.function.block(first.value()?).and_then(|block| self.ir.loops().innermost(block));
                Thing::Loop(around.or_abandon("an instruction is in no loop")?)
            }
            Builtin::Depth => number(self.ir.loops()[first.a_loop()?].depth),
            Builtin::Size => number(self.ir.loop_facts(first.a_loop()?).size),
            Builtin::Convergent => Thing::Truth(self.ir.loop_facts(first.a_loop()?).convergent),
            Builtin::ConstantTripCount => Thing::Truth(self.ir.loop_facts(first.a_loop()?).constant_trip_count),
            Builtin::HasHint => Thing::Truth(self.ir.has_hint(first.a_loop()?, second.text()?)),

            Builtin::Assumed => Thing::Truth(self.ir.annotations.is_assumed(first.text()?)),
            Builtin::Generation => number(self.ir.target.generation().or_abandon(NO_FACT)?),
            Builtin::WaveSize => number(self.ir.target.wave_size().or_abandon(NO_FACT)?),
            Builtin::Feature => Thing::Truth(self.ir.target.feature(first.text()?).or_abandon(NO_FACT)?),

            Builtin::Hint => Thing::step(Step::Hint(first.a_loop()?, second.text()?)),
            Builtin::Error => Thing::step(Step::Error(first.text()?)),
        })
    }

    fn root_block(&self) -> Tried<Block> {
        self.ir.function.block(self.root).or_abandon("the root is no instruction")
    }

    /// A rule may choose the value of a `freeze` that only it sees, but not anew in each round of a loop.
    fn has_one_use(&self, value: Value) -> Tried<bool> {
        let is_alone = self.ir.function.use_count(value) == 1;
        let frozen_in = self.ir.function.block(value).filter(|_| is_alone && self.node(value).op == Op::FREEZE);
        let Some(frozen_in) = frozen_in else { return Ok(is_alone) };
        let (here, loops) = (self.root_block()?, self.ir.loops());
        Ok(frozen_in == here
            || !loops.irreducible && loops.innermost(here).is_none_or(|it| loops.contains(it, frozen_in)))
    }

    fn type_of(&self, thing: &Thing<'r>) -> Tried<Type> {
        thing.ty().or_else(|_| Ok(self.node(thing.value()?).ty))
    }

    fn fact(&mut self, thing: &Thing<'r>) -> Tried<Fact> {
        self.ir.fact(thing.value()?).or_abandon("a value is no integer")
    }

    /// Its bits and width.
    fn integer_constant(&self, thing: &Thing<'r>) -> Tried<(u128, u32)> {
        let value: Value = thing.value()?;
        let (bits, width) = (self.ir.function.bits(value), self.ir.types.int_width(self.node(value).ty));
        bits.zip(width).or_abandon("a value is no integer constant")
    }

    fn exact_number(&self, thing: &Thing<'r>) -> Tried<Number> {
        thing.number().cloned().or_else(|_| Ok(self.integer_constant(thing)?.0.into()))
    }

    fn is_multiple(&mut self, thing: &Thing<'r>, factor: &Number) -> Tried<bool> {
        let exact = match thing {
            Thing::Number(exact) => exact.clone(),
            Thing::Value(_) => {
                let (fact, factor) = (self.fact(thing)?, factor.unsigned_abs());
                let Some(exact) = fact.exact() else {
                    return Ok(factor.is_power_of_two() && factor.bit_len() <= fact.zero.trailing_ones() as usize + 1);
                };
                exact.into()
            }
            _ => return Err(Stop::Abandon(WRONG_KIND)),
        };
        Ok(exact.is_zero() || !factor.is_zero() && (exact % factor).is_zero())
    }
}
