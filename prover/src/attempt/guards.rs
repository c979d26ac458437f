//! The guards. An analysis may give any answer that is true, so each answer is a variable with a [`Claim`].

use super::{Attempt, Datum, NO_CASE};
use crate::graph::{Form, Value};
use crate::number::Bounded;
use crate::term::{TRUE, Term};
use patc_dsl::builtins::Builtin;
use patc_dsl::ops::{Op, Traits};
use patc_dsl::scalar::Format;
use patc_engine::evaluate::{Domain, Exact, OrAbandon, Tried};
use patc_engine::semantics::{Binary, Bits, infinity, is_nan};

/// What an answer promises of a value.
#[derive(Clone, Copy, PartialEq)]
pub enum Claim {
    /// What the guard or function of that name does.
    Of(Builtin),
    /// With the factor and whether that is signed.
    MultipleOf(Term, bool),
    /// The same, of a float.
    OfFloat(Builtin, Format),
    /// They are one value.
    Is(Value),
    /// They point into one object.
    Within(Value),
}

impl Claim {
    pub fn is_about_bits(self) -> bool {
        matches!(self, Claim::OfFloat(..)) || self.exact(TRUE).is_some()
    }

    /// The best answer for a lane with these bits, if the claim is about one lane's bits.
    pub fn exact(self, bits: Term) -> Option<Term> {
        let builtin = match self {
            Claim::Of(builtin) => builtin,
            Claim::MultipleOf(factor, signed) => {
                return Some(Bounded::of(bits, false).is_multiple(&Bounded::of(factor, signed)));
            }
            Claim::OfFloat(builtin, format) => return Some(exact_of_float(builtin, format, bits)),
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
            Claim::OfFloat(Builtin::MaxMagnitude, format) => is_nan(format, &exact) | exact.at_most(answer),
            Claim::OfFloat(Builtin::MinMagnitude, _) => answer.at_most(exact),
            _ => (answer & !exact).is(0),
        }
    }
}

fn exact_of_float(builtin: Builtin, format: Format, bits: Term) -> Term {
    let magnitude = bits & !bits.sign_bit();
    match builtin {
        Builtin::NeverNan => !is_nan(format, &bits),
        Builtin::NeverInfinite => !magnitude.equals(&infinity(format)),
        Builtin::NeverNegativeZero => !bits.equals(&bits.sign_bit()),
        Builtin::NeverNegative => is_nan(format, &bits) | !bits.is_negative(),
        _ => magnitude,
    }
}

/// The free truth value of that name.
fn named<'r>(known: &mut Vec<(&'r str, Term)>, name: &'r str) -> Datum<'r> {
    Datum::Truth(known.iter().find(|it| it.0 == name).map(|it| it.1).unwrap_or_else(|| {
        known.push((name, Term::fresh(1)));
        known[known.len() - 1].1
    }))
}

impl<'r> Attempt<'r, '_> {
    pub(super) fn answer(&mut self, builtin: Builtin, arguments: &[Datum<'r>]) -> Tried<Datum<'r>> {
        let first = arguments.first().unwrap_or(&Datum::Unbound);
        let second = arguments.last().unwrap_or(first);
        let ty = first.value().map(|it| self.ty(it));
        Ok(match builtin {
            Builtin::KnownZero | Builtin::KnownOne => {
                let mask = self.fact(first, Claim::Of(builtin), None)?;
                Datum::Value(self.new_constant(ty?, mask))
            }
            Builtin::MaxUnsigned | Builtin::MinUnsigned | Builtin::MaxSigned | Builtin::MinSigned => {
                let signed = matches!(builtin, Builtin::MaxSigned | Builtin::MinSigned);
                Datum::Number(Bounded::of(self.fact(first, Claim::Of(builtin), None)?, signed))
            }
            Builtin::SignBits => {
                let width = self.types().width(ty?).or_abandon(NO_CASE)?;
                let count = self.fact(first, Claim::Of(builtin), Some(8))?;
                self.assume(!count.is(0) & count.at_most(count.like(width.into())))?;
                Datum::Number(Bounded::of(count, false).within(1, width))
            }
            Builtin::MultipleOf => {
                let factor = second.number()?;
                Datum::Truth(self.fact(first, Claim::MultipleOf(factor.bits(), factor.is_signed()), Some(1))?)
            }
            Builtin::NonNegative | Builtin::NonZero | Builtin::IsPowerOfTwo => {
                Datum::Truth(self.fact(first, Claim::Of(builtin), Some(1))?)
            }

            Builtin::NotPoison => Datum::Truth(self.claim(first.value()?, Claim::Of(builtin), 1)),
            Builtin::NeverNan | Builtin::NeverInfinite | Builtin::NeverNegativeZero | Builtin::NeverNegative => {
                let format = self.types().format(ty?).or_abandon(NO_CASE)?;
                Datum::Truth(self.fact(first, Claim::OfFloat(builtin, format), Some(1))?)
            }
            Builtin::MaxMagnitude | Builtin::MinMagnitude => {
                let format = self.types().format(ty?).or_abandon(NO_CASE)?;
                let bound = self.fact(first, Claim::OfFloat(builtin, format), None)?;
                self.assume(bound.at_most(infinity(format)))?;
                Datum::Value(self.new_constant(ty?, bound))
            }
            Builtin::BranchKey => Datum::Value(self.branch_key(first.value()?)?),

            Builtin::Scalar => Datum::Truth(match (first.value()?, self.graph.form(first.value()?)) {
                (_, Form::Constant(_)) => TRUE,
                (value, _) => {
                    self.claim(value, Claim::Of(Builtin::Uniform), 1) & self.claim(value, Claim::Of(builtin), 1)
                }
            }),
            Builtin::Uniform | Builtin::Divergent => {
                let uniform = match self.graph.form(first.value()?) {
                    Form::Constant(_) => TRUE,
                    _ => self.claim(first.value()?, Claim::Of(Builtin::Uniform), 1),
                };
                Datum::Truth(if builtin == Builtin::Uniform { uniform } else { !uniform })
            }
            Builtin::AllLanesActive => Datum::Truth(self.claim(self.root, Claim::Of(builtin), 1)),
            Builtin::OneUse | Builtin::StaysInbounds | Builtin::PerLane => {
                Datum::Truth(self.claim(first.value()?, Claim::Of(builtin), 1))
            }

            Builtin::UnderlyingObject => Datum::Value(match *self.graph.form(first.value()?) {
                Form::Address([object, _]) => object,
                _ => {
                    let object = self.graph.input(ty?);
                    self.claims.push((first.value()?, Claim::Within(object), self.guard));
                    object
                }
            }),
            Builtin::DeclaredType => Datum::Type(match self.graph.instruction(first.value()?) {
                Some(object) => object.held.filter(|_| object.op != Op::GETELEMENTPTR).or_abandon(NO_CASE)?,
                None => return self.lacks("the declared type of an unknown object"),
            }),
            Builtin::TypePath
            | Builtin::ScalarPath
            | Builtin::AccessChain
            | Builtin::IsAccessChain
            | Builtin::MembersAt
            | Builtin::MemberChoice
            | Builtin::ScalarAt
            | Builtin::OffsetInScalar => self.answer_by_walking(builtin, arguments)?,
            Builtin::Alignment => Datum::exactly(self.alignment(first.value()?)?),

            // These tell nothing of any value.
            Builtin::VariableBytes
            | Builtin::LiveRegisters
            | Builtin::FreeRegisters
            | Builtin::StackBytes
            | Builtin::IndexedWords
            | Builtin::DivergentWords
            | Builtin::HotterBytes
            | Builtin::WorkGroupSize
            | Builtin::Depth
            | Builtin::Size => Datum::Number(Bounded::of(Term::fresh(32), false)),
            Builtin::NeedsStack
            | Builtin::LivesAcrossCall
            | Builtin::OnlyAddresses
            | Builtin::InKernel
            | Builtin::InLoop
            | Builtin::HasAttribute
            | Builtin::Convergent
            | Builtin::ConstantTripCount
            | Builtin::HasHint => Datum::Truth(Term::fresh(1)),
            Builtin::LoopOf => Datum::Loop(()),

            Builtin::Assumed => named(&mut self.promises, first.text()?),
            Builtin::Feature => match self.setting.machine.feature(self.cpu, first.text()?) {
                Some(has) => Datum::Truth(has),
                None => named(&mut self.features, first.text()?),
            },
            Builtin::Generation => Datum::Number(Bounded::of(self.cpu.generation, false)),
            Builtin::WaveSize => Datum::Number(Bounded::of(self.cpu.wave_size, false)),
            Builtin::LittleEndian => Datum::Truth(self.world.is_little_endian),
            _ => return self.lacks(format!("`{}`", builtin.info().name)),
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

    /// An answer about a number's bits, as wide as the number unless `width` is given.
    fn fact(&mut self, datum: &Datum<'r>, claim: Claim, width: Option<u32>) -> Tried<Term> {
        let value = datum.value()?;
        let own = match claim {
            Claim::OfFloat(_, format) => format.width(),
            _ => self.universe.types.int_width(self.graph.ty(value)).or_abandon(NO_CASE)?,
        };
        match *self.graph.form(value) {
            Form::Constant(bits) => claim.exact(bits).or_abandon(NO_CASE),
            _ => {
                let seen = self.as_seen_here(value);
                Ok(self.claim(seen, claim, width.unwrap_or(own)))
            }
        }
    }

    fn alignment(&mut self, value: Value) -> Tried<u32> {
        let Some(found) = self.graph.instruction(value).filter(|it| it.op != Op::PHI) else {
            return self.lacks("the alignment of an unknown value");
        };
        (found.op.is(Traits::ALIGNED) || matches!(found.op, Op::ALLOCA | Op::GLOBAL)).or_abandon(NO_CASE)?;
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
