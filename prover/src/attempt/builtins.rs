//! The guards and functions. An analysis may give any answer that is true, so each answer is a variable with a [`Claim`].

use super::plan::Step;
use super::{Attempt, OrAbandon, Stop, Thing, Tried};
use crate::graph::{Form, Value};
use crate::number::Bounded;
use crate::term::{self, TRUE, Term};
use patc_dsl::builtins::Builtin;
use patc_dsl::ops::{Op, Traits};
use patc_engine::semantics::{Binary, Bits};
use patc_engine::typing::functions;

/// What an answer promises of a value.
#[derive(Clone, Copy, PartialEq)]
pub enum Claim {
    /// What the guard or function of that name does.
    Of(Builtin),
    /// With the factor and whether that is signed.
    MultipleOf(Term, bool),
    /// They are one value.
    Is(Value),
    /// They point into one object.
    Within(Value),
}

impl Claim {
    /// The best answer for a lane with these bits, if the claim is about one lane's bits.
    pub fn exact(self, bits: Term) -> Option<Term> {
        let builtin = match self {
            Claim::Of(builtin) => builtin,
            Claim::MultipleOf(factor, signed) => {
                return Some(is_multiple(&Bounded::of(bits, false), &Bounded::of(factor, signed)));
            }
            _ => return None,
        };
        Some(match builtin {
            Builtin::KnownZero => !bits,
            Builtin::KnownOne
            | Builtin::MaxUnsigned
            | Builtin::MinUnsigned
            | Builtin::MaxSigned
            | Builtin::MinSigned => bits,
            Builtin::SignBits => {
                let differing = bits ^ bits.is_negative().resize(bits.width(), true);
                let first = |further: Term, bit: u32| {
                    differing.bit(bit).choose(&Term::literal(8, (bits.width() - 1 - bit).into()), &further)
                };
                (0..bits.width() - 1).fold(Term::literal(8, bits.width().into()), first)
            }
            Builtin::NonNegative => !bits.is_negative(),
            Builtin::NonZero => !bits.is(0),
            Builtin::IsPowerOfTwo => bits.has_one_bit(),
            _ => return None,
        })
    }

    /// Whether `answer` says no more than the `exact` one.
    pub fn is_kept(self, answer: Term, exact: Term) -> Term {
        match self {
            Claim::Of(Builtin::MaxUnsigned) => exact.at_most(answer),
            Claim::Of(Builtin::MinUnsigned | Builtin::SignBits) => answer.at_most(exact),
            Claim::Of(Builtin::MaxSigned) => !answer.binary(Binary::SignedBelow, &exact),
            Claim::Of(Builtin::MinSigned) => !exact.binary(Binary::SignedBelow, &answer),
            _ => (answer & !exact).is(0),
        }
    }
}

fn is_multiple(number: &Bounded, factor: &Bounded) -> Term {
    number.is_zero() | !factor.is_zero() & number.divide(factor)[1].is_zero()
}

fn number<'r>(number: impl Into<patc_dsl::Number>) -> Thing<'r> {
    Thing::Number(Bounded::exactly(number))
}

fn named<'r>(known: &mut Vec<(&'r str, Term)>, name: &'r str) -> Thing<'r> {
    if !known.iter().any(|it| it.0 == name) {
        known.push((name, Term::fresh(1)));
    }
    Thing::Truth(term::any(known.iter().filter(|it| it.0 == name).map(|it| it.1)))
}

impl<'r> Attempt<'r, '_> {
    pub(super) fn builtin(&mut self, builtin: Builtin, arguments: &[Thing<'r>]) -> Tried<Thing<'r>> {
        let first = arguments.first().unwrap_or(&Thing::Unbound);
        let second = arguments.last().unwrap_or(first);
        let (ty, types) = (first.ty().or_else(|_| first.value().map(|it| self.graph.ty(it))), &self.universe.types);
        Ok(match builtin {
            Builtin::Unsigned | Builtin::Signed => {
                Thing::Number(self.integer_constant(first, builtin == Builtin::Signed)?)
            }
            Builtin::Log2 => {
                let exact = first.number().or_else(|_| self.integer_constant(first, false))?;
                self.require(Bounded::exactly(0).less(&exact))?;
                Thing::Number(exact.log2())
            }
            Builtin::Inverse => Thing::Predicate(first.predicate()?.inverse()),
            Builtin::Swapped => Thing::Predicate(first.predicate()?.swapped()),

            Builtin::Width | Builtin::Lanes | Builtin::SizeOf | Builtin::StoreSize => {
                number(functions::measure(types, builtin, ty?).or_abandon()?)
            }
            Builtin::TypeOf => Thing::Type(ty?),
            Builtin::ElementType => Thing::Type(functions::element_type(types, ty?).or_abandon()?),
            Builtin::Int | Builtin::Pointer | Builtin::Vector | Builtin::Array => {
                let count = self.settle(&first.number()?)?;
                let made = functions::construct(&mut self.universe.types, builtin, count, second.ty().ok());
                Thing::Type(made.or_abandon()?)
            }

            Builtin::KnownZero | Builtin::KnownOne => {
                let mask = self.fact(first, Claim::Of(builtin), None)?;
                Thing::Value(self.new_constant(ty?, mask))
            }
            Builtin::MaxUnsigned | Builtin::MinUnsigned | Builtin::MaxSigned | Builtin::MinSigned => {
                let signed = matches!(builtin, Builtin::MaxSigned | Builtin::MinSigned);
                Thing::Number(Bounded::of(self.fact(first, Claim::Of(builtin), None)?, signed))
            }
            Builtin::SignBits => {
                let width = types.width(ty?).or_abandon()?;
                let count = self.fact(first, Claim::Of(builtin), Some(8))?;
                self.require(!count.is(0) & count.at_most(count.like(width.into())))?;
                Thing::Number(Bounded::of(count, false).within(1, width))
            }
            Builtin::MultipleOf => Thing::Truth(match (first, second.number()?) {
                (Thing::Number(exact), factor) => is_multiple(exact, &factor),
                (_, factor) => self.fact(first, Claim::MultipleOf(factor.bits(), factor.is_signed()), Some(1))?,
            }),
            Builtin::NonNegative | Builtin::NonZero | Builtin::IsPowerOfTwo => {
                let holds = match (builtin, first) {
                    (Builtin::NonNegative, Thing::Number(exact)) => !exact.is_negative(),
                    (Builtin::NonZero, Thing::Number(exact)) => !exact.is_zero(),
                    (_, Thing::Number(exact)) => !exact.is_negative() & exact.bits().has_one_bit(),
                    _ => self.fact(first, Claim::Of(builtin), Some(1))?,
                };
                self.powers.extend((builtin == Builtin::IsPowerOfTwo).then_some(holds));
                Thing::Truth(holds)
            }

            Builtin::Uniform | Builtin::Divergent => {
                let uniform = match self.graph.form(first.value()?) {
                    Form::Constant(_) => TRUE,
                    _ => self.claim(first.value()?, Claim::Of(Builtin::Uniform), 1),
                };
                Thing::Truth(if builtin == Builtin::Uniform { uniform } else { !uniform })
            }
            Builtin::AllLanesActive => Thing::Truth(self.claim(self.root.or_abandon()?, Claim::Of(builtin), 1)),
            Builtin::OneUse | Builtin::StaysInbounds | Builtin::PerLane => {
                Thing::Truth(self.claim(first.value()?, Claim::Of(builtin), 1))
            }

            Builtin::UnderlyingObject => Thing::Value(match *self.graph.form(first.value()?) {
                Form::Address([object, _]) => object,
                _ => {
                    let object = self.graph.input(ty?);
                    self.claims.push((first.value()?, Claim::Within(object), self.guard));
                    object
                }
            }),
            Builtin::DeclaredType => Thing::Type(match self.graph.instruction(first.value()?) {
                Some(object) => object.held.filter(|_| object.op != Op::GETELEMENTPTR).or_abandon()?,
                None => return Err(Stop::Unmodelled("the declared type of an unknown object".to_owned())),
            }),
            Builtin::Alignment => number(self.alignment(first.value()?)?),

            // These tell nothing of any value.
            Builtin::VariableBytes | Builtin::Depth | Builtin::Size => {
                Thing::Number(Bounded::of(Term::fresh(32), false))
            }
            Builtin::Convergent | Builtin::ConstantTripCount | Builtin::HasHint => Thing::Truth(Term::fresh(1)),
            Builtin::LoopOf => Thing::Loop,

            Builtin::Assumed => named(&mut self.promises, first.text()?),
            Builtin::Feature => match self.setting.machine.feature(self.cpu, first.text()?) {
                Some(has) => Thing::Truth(has),
                None => named(&mut self.features, first.text()?),
            },
            Builtin::Generation => Thing::Number(Bounded::of(self.cpu.generation, false)),
            Builtin::WaveSize => Thing::Number(Bounded::of(self.cpu.wave_size, false)),

            Builtin::Hint | Builtin::Error => Thing::Steps(vec![Step::Note]),
            _ => return Err(Stop::Unmodelled(format!("`{}`", builtin.info().name))),
        })
    }

    /// The answer to a question about a value. Asked again, it is the same.
    pub(super) fn claim(&mut self, value: Value, claim: Claim, width: u32) -> Term {
        let value = self.graph.resolve(value);
        let known = self.claims.iter().find(|it| it.1 == claim && self.graph.resolve(it.0) == value).map(|it| it.2);
        known.unwrap_or_else(|| {
            let answer = Term::fresh(width);
            self.claims.push((value, claim, answer));
            answer
        })
    }

    /// An answer about an integer's bits, as wide as the integer unless `width` is given.
    fn fact(&mut self, thing: &Thing<'r>, claim: Claim, width: Option<u32>) -> Tried<Term> {
        let value = thing.value()?;
        let own = self.universe.types.int_width(self.graph.ty(value)).or_abandon()?;
        match *self.graph.form(value) {
            Form::Constant(bits) => claim.exact(bits).or_abandon(),
            _ => Ok(self.claim(value, claim, width.unwrap_or(own))),
        }
    }

    fn integer_constant(&mut self, thing: &Thing<'r>, signed: bool) -> Tried<Bounded> {
        self.universe.types.int_width(self.graph.ty(thing.value()?)).or_abandon()?;
        Ok(Bounded::of(self.required_constant(thing.value()?)?, signed))
    }

    fn alignment(&mut self, value: Value) -> Tried<u32> {
        let Some(found) = self.graph.instruction(value) else {
            return Err(Stop::Unmodelled("the alignment of an unknown value".to_owned()));
        };
        (found.op.is(Traits::ALIGNED) || matches!(found.op, Op::ALLOCA | Op::GLOBAL)).or_abandon()?;
        let bytes = match found.alignment {
            None if !found.is_new() => self.pick(&[1, 2, 4, 8, 16, 4096])?,
            stated => stated.unwrap_or(1),
        };
        if let Form::Instruction(found) = self.graph.form_mut(value) {
            found.alignment = Some(bytes);
        }
        Ok(bytes)
    }
}
