//! The guards that ask an analysis or the machine. Their names and meanings are in [`patc_dsl::builtins`].

mod linear;
mod path;

use super::{Attempt, Datum};
use crate::analysis::{Fact, FloatFact, Spot};
use crate::evaluate::{Domain, Exact, OrAbandon, Stop, Tried, WRONG_KIND};
use crate::ir::{Block, Value};
use patc_dsl::Number;
use patc_dsl::builtins::Builtin;
use patc_dsl::ops::{Op, Traits};

const USUAL_FREE_REGISTERS: u32 = 64;
const NO_FACT: &str = "a fact of the CPU is unknown; name one with `--cpu`";

impl<'r> Attempt<'r, '_, '_> {
    pub(super) fn answer(&mut self, builtin: Builtin, arguments: &[Datum<'r>]) -> Tried<Datum<'r>> {
        let first = arguments.first().unwrap_or(&Datum::Unbound);
        let second = arguments.last().unwrap_or(first);
        Ok(match builtin {
            Builtin::KnownZero | Builtin::KnownOne => {
                let (fact, ty) = (self.fact(first)?, self.ty(first.value()?));
                Datum::Value(
                    self.ir.function.constant(ty, if builtin == Builtin::KnownZero { fact.zero } else { fact.one }),
                )
            }
            Builtin::MaxUnsigned => Datum::exactly(self.fact(first)?.umax),
            Builtin::MinUnsigned => Datum::exactly(self.fact(first)?.umin),
            Builtin::MaxSigned => Datum::exactly(self.fact(first)?.smax),
            Builtin::MinSigned => Datum::exactly(self.fact(first)?.smin),
            Builtin::SignBits => Datum::exactly(self.fact(first)?.sign_bits()),
            Builtin::MultipleOf => Datum::Truth(self.is_known_multiple(first, second.number()?)?),
            Builtin::NonNegative => Datum::Truth(self.fact(first)?.smin >= 0),
            Builtin::NonZero => Datum::Truth(!self.fact(first)?.contains(0)),
            Builtin::IsPowerOfTwo => Datum::Truth(self.fact(first).map(|fact| !fact.contains(0) && fact.single_bit)?),

            Builtin::NotPoison => Datum::Truth(self.ir.is_never_poison(first.value()?)),

            Builtin::NeverNan => Datum::Truth(!self.float_fact(first)?.nan),
            Builtin::NeverInfinite => Datum::Truth(!self.float_fact(first)?.may_be_infinite()),
            Builtin::NeverNegativeZero => Datum::Truth(!self.float_fact(first)?.may_be_negative_zero()),
            Builtin::NeverNegative => Datum::Truth(self.float_fact(first)?.sides[1].is_none()),
            Builtin::MinMagnitude | Builtin::MaxMagnitude => {
                let (fact, ty) = (self.float_fact(first)?, self.ty(first.value()?));
                let (least, greatest) =
                    fact.parts().next().map(|_| fact.magnitudes()).or_abandon("a float is never a number")?;
                Datum::Value(self.constant(ty, if builtin == Builtin::MinMagnitude { least } else { greatest }.into()))
            }

            Builtin::Uniform | Builtin::Divergent => {
                let (value, block) = (first.value()?, self.root_block()?);
                Datum::Truth(self.ir.is_uniform(value, block) == (builtin == Builtin::Uniform))
            }
            Builtin::Scalar => Datum::Truth(self.ir.is_scalar(first.value()?, self.root_block()?)),
            Builtin::PerLane => Datum::Truth(self.ir.is_per_lane(first.value()?, self.root_block()?)),
            Builtin::AllLanesActive => Datum::Truth(self.ir.all_lanes_active(self.root_block()?)),
            Builtin::OneUse => Datum::Truth(self.has_one_use(first.value()?)?),
            Builtin::AllowedUlps => Datum::exactly(self.ir.annotations.allowed_ulps(first.value()?)),

            Builtin::UnderlyingObject => {
                Datum::Value(self.ir.underlying_object(first.value()?).or_abandon("a pointer has no one object")?)
            }
            Builtin::StaysInbounds => {
                Datum::Truth(self.ir.objects(first.value()?).is_some_and(|objects| objects.inbounds))
            }
            Builtin::DeclaredType => Datum::Type(self.declared_type(first.value()?)?),
            Builtin::Alignment => {
                let node = self.node(first.value()?);
                (node.op.is(Traits::ALIGNED) || matches!(node.op, Op::ALLOCA | Op::GLOBAL))
                    .or_abandon("a value has no alignment")?;
                Datum::exactly(1_u64 << node.alignment_log2)
            }
            Builtin::VariableBytes => Datum::exactly(self.ir.variable_bytes),

            Builtin::LiveRegisters => Datum::exactly(self.ir.footprint().live_registers),
            Builtin::FreeRegisters => Datum::exactly(self.ir.target.free_registers().unwrap_or(USUAL_FREE_REGISTERS)),
            Builtin::StackBytes => Datum::exactly(self.ir.footprint().stack_bytes),
            Builtin::NeedsStack => Datum::Truth(self.ir.footprint().needs_stack),
            Builtin::IndexedWords => Datum::exactly(self.ir.footprint().array(first.value()?).indexed_words),
            Builtin::DivergentWords => Datum::exactly(self.ir.footprint().array(first.value()?).divergent_words),
            Builtin::LivesAcrossCall => Datum::Truth(self.ir.footprint().array(first.value()?).lives_across_call),
            Builtin::HotterBytes => {
                Datum::exactly(self.ir.hotter_bytes(first.value()?, second.number()?.try_into().unwrap_or(0)))
            }
            Builtin::OnlyAddresses => Datum::Truth(self.ir.only_addresses(first.value()?)),
            Builtin::InKernel => Datum::Truth(self.ir.target.is_kernel()),

            Builtin::TypePath => self.type_path(first.value()?, arguments[1].value()?, Some(second.ty()?))?,
            Builtin::ScalarPath => self.type_path(first.value()?, second.value()?, None)?,
            Builtin::AccessChain => Datum::Value(self.access_chain(first.value()?, second)?),
            Builtin::IsAccessChain => Datum::Truth(self.is_access_chain(first.value()?, second.ty()?)?),
            Builtin::MembersAt => Datum::exactly(self.members_at(first.value()?, second.value()?)?),
            Builtin::MemberChoice => Datum::Value(self.member_choice(first.value()?, second.value()?)?),
            Builtin::ScalarAt => Datum::Type(self.scalar_at(first.value()?, second.value()?)?.0),
            Builtin::OffsetInScalar => Datum::Value(self.scalar_at(first.value()?, second.value()?)?.1),

            Builtin::BranchKey => Datum::Value(self.branch_key(first.value()?)?),
            Builtin::InLoop => {
                let (block, loops) = (self.root_block()?, self.ir.loops());
                (!loops.irreducible).or_abandon("control flow is irreducible")?;
                Datum::Truth(loops.innermost(block).is_some())
            }
            Builtin::LoopOf => {
                let around = self.ir.function.block(first.value()?).and_then(|block| self.ir.loops().innermost(block));
                Datum::Loop(around.or_abandon("an instruction is in no loop")?)
            }
            Builtin::Depth => Datum::exactly(self.ir.loops()[first.a_loop()?].depth),
            Builtin::Size => Datum::exactly(self.ir.loop_facts(first.a_loop()?).size),
            Builtin::Convergent => Datum::Truth(self.ir.loop_facts(first.a_loop()?).convergent),
            Builtin::ConstantTripCount => Datum::Truth(self.ir.loop_facts(first.a_loop()?).constant_trip_count),
            Builtin::HasHint => Datum::Truth(self.ir.has_hint(first.a_loop()?, second.text()?)),

            Builtin::Assumed => Datum::Truth(self.ir.annotations.is_assumed(first.text()?)),
            Builtin::HasAttribute => Datum::Truth(self.ir.annotations.has_attribute(first.text()?)),
            Builtin::WorkGroupSize => {
                let sizes = self.ir.target.work_group_size().or_abandon("the function requires no size of group")?;
                let size = usize::try_from(first.number()?).ok().and_then(|dimension| sizes.get(dimension));
                Datum::exactly(*size.or_abandon("a dimension is not 0, 1 or 2")?)
            }
            Builtin::Generation => Datum::exactly(self.ir.target.generation().or_abandon(NO_FACT)?),
            Builtin::WaveSize => Datum::exactly(self.ir.target.wave_size().or_abandon(NO_FACT)?),
            Builtin::Feature => Datum::Truth(self.ir.target.feature(first.text()?).or_abandon(NO_FACT)?),
            Builtin::LittleEndian => Datum::Truth(self.ir.types.is_little_endian()),
            _ => return Err(Stop::Abandon(WRONG_KIND)),
        })
    }

    fn root_block(&self) -> Tried<Block> {
        (!matches!(self.ir.spot, Some(Spot::Edge(..)))).or_abandon("this cannot be asked on an edge")?;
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

    fn float_fact(&mut self, datum: &Datum<'r>) -> Tried<FloatFact> {
        self.ir.float_fact(datum.value()?).or_abandon("a value is no float")
    }

    fn fact(&mut self, datum: &Datum<'r>) -> Tried<Fact> {
        self.ir.fact(datum.value()?).or_abandon("a value is no integer")
    }

    fn is_known_multiple(&mut self, datum: &Datum<'r>, factor: &Number) -> Tried<bool> {
        let fact = self.fact(datum)?;
        Ok(match fact.exact() {
            Some(exact) => Number::from(exact).is_multiple(factor),
            None => (Number::ONE << fact.zero.trailing_ones() as usize).is_multiple(factor),
        })
    }
}
