//! What a pattern or a guard found, in words.

use super::{Attempt, Datum};
use crate::analysis::Divergence;
use crate::evaluate::{Open, Stop, Tried};
use crate::ir::Value;
use patc_dsl::builtins::{Builtin, Sort};
use patc_dsl::rules::{Pattern, PatternKind, Target};

fn plural(count: u32, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}

impl<'r> Attempt<'r, '_, '_> {
    pub(super) fn mismatch(&mut self, pattern: &Pattern, subject: &Datum<'r>) -> String {
        let found = self.words(subject);
        match (&pattern.kind, subject) {
            (PatternKind::Same(slot), _) => {
                format!("this is {found}, not {}", self.words(self.scratch.state.slot(*slot)))
            }
            (PatternKind::Constant, _) => format!("{found} is not a constant"),
            (PatternKind::Address(_), _) => format!("{found} does not point into just one object"),
            (_, Datum::Value(value)) if self.ir.function.block(*value).is_some() => {
                format!("this is `{}`", self.ir.printer().instruction(*value))
            }
            _ => format!("this is {found}"),
        }
    }

    pub(super) fn words(&self, datum: &Datum<'r>) -> String {
        match datum {
            Datum::Value(value) => self.quote(*value),
            Datum::Number(number) => number.to_string(),
            Datum::Truth(truth) => truth.to_string(),
            Datum::Text(text) => format!("\"{text}\""),
            Datum::Type(ty) => format!("`{}`", self.ir.types.describe(*ty)),
            Datum::Predicate(predicate) => format!("`{}`", predicate.word()),
            Datum::Operation(op) => format!("`{}`", op.name()),
            Datum::Tuple(parts) => format!("{} results", parts.len()),
            Datum::Loop(_) => "the loop".to_owned(),
            Datum::Unbound | Datum::Open(_) | Datum::Steps(_) => "a new value".to_owned(),
        }
    }

    /// Its type; or, if it has none yet, what it is made of.
    pub(super) fn typed_words(&self, datum: &Datum<'r>) -> String {
        let shallow = |datum: &Datum<'r>| match datum {
            Datum::Value(value) => format!("`{}`", self.ir.types.describe(self.node(*value).ty)),
            other => self.words(other),
        };
        match datum.as_open() {
            Some(Open::Instruction(blueprint, operands, _)) => {
                format!("`{}` of {}", blueprint.op.name(), Vec::from_iter(operands.iter().map(shallow)).join(" and "))
            }
            _ => shallow(datum),
        }
    }

    fn quote(&self, value: Value) -> String {
        format!("`{}`", self.ir.printer().operand(value))
    }

    /// What a guard found, in words.
    pub(super) fn finding(
        &mut self,
        builtin: Builtin,
        arguments: &[Datum<'r>],
        answer: &Tried<Datum<'r>>,
    ) -> Option<String> {
        let value = arguments.first().and_then(Datum::as_value);
        let subject = arguments.first().map(|first| self.words(first)).unwrap_or_default();
        let fact = value.and_then(|value| self.ir.fact(value)).filter(|fact| fact.exact().is_none());
        Some(match (builtin, answer, fact) {
            (_, Err(Stop::Abandon(why)), _) => format!("for {subject}: {why}").replace("for : ", ""),
            (Builtin::Uniform | Builtin::Divergent, ..) => self.uniformity(value?)?,
            (Builtin::OneUse, Ok(Datum::Truth(false)), _) if self.ir.function.use_count(value?) == 1 => {
                format!("{subject} is frozen once, and used in each round of a loop")
            }
            (Builtin::OneUse, ..) => {
                format!("{subject} has {}", plural(self.ir.function.use_count(value?), "use", "uses"))
            }
            (Builtin::MultipleOf, _, Some(fact)) => match fact.zero.trailing_ones() {
                0 => format!("no low bit of {subject} is known zero"),
                zeros => format!("only {} known zero in {subject}", plural(zeros, "low bit is", "low bits are")),
            },
            (Builtin::KnownZero, _, Some(fact)) => format!("the bits of {subject} known to be 0 are {:#x}", fact.zero),
            (Builtin::KnownOne, _, Some(fact)) => format!("the bits of {subject} known to be 1 are {:#x}", fact.one),
            (Builtin::NonNegative | Builtin::MinSigned | Builtin::MaxSigned | Builtin::SignBits, _, Some(fact)) => {
                format!("{subject} may be from {} to {}", fact.smin, fact.smax)
            }
            (Builtin::NonZero | Builtin::IsPowerOfTwo | Builtin::MinUnsigned | Builtin::MaxUnsigned, _, Some(fact)) => {
                format!("{subject} may be from {} to {}, as unsigned", fact.umin, fact.umax)
            }
            (Builtin::Assumed, Ok(Datum::Truth(false)), _) => format!("{subject} is not assumed"),
            (_, Ok(answer), _) if builtin.info().result == Sort::Condition => {
                let arguments: Vec<String> =
                    arguments.iter().map(|argument| self.words(argument).replace('`', "")).collect();
                format!("`{}({})` is {}", builtin.info().name, arguments.join(", "), self.words(answer))
            }
            _ => return None,
        })
    }

    fn uniformity(&mut self, value: Value) -> Option<String> {
        let (subject, block) = (self.quote(value), self.ir.function.block(self.root)?);
        let Some((source, divergence)) = self.ir.why_divergent(value, block) else {
            return Some(format!("{subject} is uniform"));
        };
        let does = match divergence {
            Divergence::Source if self.ir.target.family() != Some(Target::Amdgpu) => {
                "is not known to be uniform on any target but AMDGPU".to_owned()
            }
            Divergence::Source => "can differ from lane to lane".to_owned(),
            Divergence::Join(Some(condition)) => format!("merges the branch on {}", self.quote(condition)),
            Divergence::Join(None) => "merges a divergent branch".to_owned(),
            Divergence::Tangle => "is in a function whose control flow is irreducible or too tangled".to_owned(),
            Divergence::LoopExit => "is used outside a loop that lanes leave at different times".to_owned(),
        };
        let it = if source == value { "it".to_owned() } else { format!("it depends on {}, which", self.quote(source)) };
        Some(format!("{subject} is divergent: {it} {does}"))
    }
}
