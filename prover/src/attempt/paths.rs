//! The functions that walk a declared type. A proof knows each by its contract, as it knows an analysis.
//!
//! A contract says no more than a rule needs, so it can prove a rule and never refutes one.

use super::{Attempt, Datum};
use crate::graph::Value;
use crate::number::Bounded;
use crate::term::Term;
use patc_dsl::builtins::Builtin;
use patc_dsl::scalar::{Format, Scalar};
use patc_engine::evaluate::{Domain, Open, Tried};
use patc_engine::ir::Type;

/// The scalars that a variable is taken to be made of.
const SCALARS: [Scalar; 4] = [Scalar::Int(8), Scalar::Int(32), Scalar::Int(64), Scalar::Float(Format::Half)];

/// What a rule has asked about the byte at an offset from an object.
#[derive(Clone)]
pub struct Walk {
    pub base: Value,
    pub offset: Value,
    /// How many members it may lie in. With none, it lies outside the object.
    pub members: Term,
    /// The scalar that holds it, and how far into that it lies.
    pub scalar: Option<(Type, Value)>,
    /// Pointers that are the byte's, if it lies in the object.
    pub to_byte: Vec<Value>,
    /// The same, for the start of its scalar.
    pub to_scalar: Vec<Value>,
}

impl<'r> Attempt<'r, '_> {
    pub(super) fn answer_by_walking(&mut self, builtin: Builtin, arguments: &[Datum<'r>]) -> Tried<Datum<'r>> {
        let base = arguments[0].value()?;
        match builtin {
            Builtin::IsAccessChain => return Ok(Datum::Truth(Term::fresh(1))),
            Builtin::AccessChain => return self.end_of_path(base, &arguments[1]).map(Datum::Value),
            _ => {}
        }
        let index = self.walk_to(base, arguments[1].value()?);
        Ok(match builtin {
            Builtin::MembersAt => Datum::Number(Bounded::of(self.walks[index].members, false)),
            Builtin::ScalarAt => Datum::Type(self.scalar_of(index)?.0),
            Builtin::OffsetInScalar => Datum::Value(self.scalar_of(index)?.1),
            _ => {
                let pointer = self.graph.input(self.ty(base));
                if builtin == Builtin::ScalarPath {
                    self.scalar_of(index)?;
                    self.walks[index].to_scalar.push(pointer);
                } else {
                    self.walks[index].to_byte.push(pointer);
                }
                // A path stands for where it leads from its base.
                let path = Open::List(vec![Datum::Value(base), Datum::Value(pointer)]);
                if builtin == Builtin::MemberChoice { Datum::Value(pointer) } else { Datum::open(path) }
            }
        })
    }

    fn walk_to(&mut self, base: Value, offset: Value) -> usize {
        let [base, offset] = [base, offset].map(|value| self.graph.resolve(value));
        self.walks.iter().position(|walk| (walk.base, walk.offset) == (base, offset)).unwrap_or_else(|| {
            let (members, (to_byte, to_scalar)) = (Term::fresh(32), Default::default());
            self.walks.push(Walk { base, offset, members, scalar: None, to_byte, to_scalar });
            self.walks.len() - 1
        })
    }

    fn scalar_of(&mut self, walk: usize) -> Tried<(Type, Value)> {
        if let Some(known) = self.walks[walk].scalar {
            return Ok(known);
        }
        let scalar = self.pick(&SCALARS)?;
        let [ty, word] = [scalar, Scalar::Int(32)].map(|it| self.types_mut().scalar(it));
        Ok(*self.walks[walk].scalar.insert((ty, self.graph.input(word))))
    }

    fn end_of_path(&mut self, base: Value, path: &Datum<'r>) -> Tried<Value> {
        if let Some(Open::List(ends)) = path.as_open()
            && let [Datum::Value(start), Datum::Value(end)] = ends[..]
            && self.graph.resolve(start) == self.graph.resolve(base)
            && self.ty(end) == self.ty(base)
        {
            return Ok(end);
        }
        self.lacks("an access chain along a path that was not found from its base")
    }
}
