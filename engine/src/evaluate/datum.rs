//! What an expression gives.

use super::{FlagSet, Handle, OrAbandon, Tried};
use crate::ir::Type;
use patc_dsl::Number;
use patc_dsl::modifiers::{Flags, Predicate};
use patc_dsl::ops::Op;
use patc_dsl::rules::Slot;
use std::rc::Rc;

#[derive(Clone)]
pub enum Datum<'r, V: Handle> {
    Unbound,
    Value(V),
    Number(V::Number),
    Truth(V::Truth),
    Text(&'r str),
    Type(Type),
    Predicate(Predicate),
    Operation(Op),
    Loop(V::Loop),
    /// An IR value that waits for its context to give it a type, as a number does.
    Open(Rc<Open<'r, V>>),
    Steps(Rc<Vec<Step<'r, V>>>),
    Tuple(Rc<Vec<Datum<'r, V>>>),
}

pub enum Open<'r, V: Handle> {
    Float(&'r str),
    /// `POISON` or `NULL`.
    Special(Op),
    List(Vec<Datum<'r, V>>),
    /// With how deeply such instructions nest in it.
    Instruction(Blueprint<V>, Vec<Datum<'r, V>>, usize),
    /// A phi, then the value of a new one on each of its edges.
    Phi(Vec<Datum<'r, V>>),
}

impl<'r, V: Handle> Open<'r, V> {
    pub fn parts(&self) -> &[Datum<'r, V>] {
        match self {
            Open::List(parts) | Open::Instruction(_, parts, _) | Open::Phi(parts) => parts,
            Open::Float(_) | Open::Special(_) => &[],
        }
    }
}

/// An instruction, less its operands and type.
#[derive(Clone)]
pub struct Blueprint<V: Handle> {
    pub op: Op,
    /// Those that it cannot have are dropped.
    pub flags: V::Flags,
    /// The instruction is ill typed if it cannot have these.
    pub written: Flags,
    pub predicate: Option<Predicate>,
    pub held: Option<Type>,
    /// In bytes, if the rule gives one.
    pub alignment: Option<u32>,
}

impl<V: Handle> Blueprint<V> {
    pub fn new(op: Op, written: Flags) -> Self {
        Blueprint { op, flags: written.into(), written, predicate: None, held: None, alignment: None }
    }

    /// Whether a number among its operands must fit as signed.
    pub fn reads_signed(&self) -> V::Truth {
        self.flags.has(Flags::NSW) | self.op.reads_signed(Flags::empty(), self.predicate).into()
    }
}

/// One part of a result.
#[derive(Clone)]
pub enum Step<'r, V: Handle> {
    /// A write; or, last, the root's replacement.
    Give(Datum<'r, V>),
    Erase,
    Assign(Slot, V),
    Hint(V::Loop, &'r str),
    Error(&'r str),
}

/// The checker cannot rule this out where a def's branches give different kinds of thing.
pub const WRONG_KIND: &str = "something is not of the kind that is needed";

impl<'r, V: Handle> Datum<'r, V> {
    pub fn exactly(number: impl Into<Number>) -> Self {
        Datum::Number(number.into().into())
    }

    pub fn open(open: Open<'r, V>) -> Self {
        Datum::Open(Rc::new(open))
    }

    pub fn step(step: Step<'r, V>) -> Self {
        Datum::Steps(Rc::new(vec![step]))
    }

    pub fn into_steps(self) -> Vec<Step<'r, V>> {
        match self {
            Datum::Steps(steps) => Rc::unwrap_or_clone(steps),
            other => vec![Step::Give(other)],
        }
    }

    pub fn as_value(&self) -> Option<V> {
        if let Datum::Value(value) = self { Some(*value) } else { None }
    }

    pub fn as_open(&self) -> Option<&Open<'r, V>> {
        if let Datum::Open(open) = self { Some(open) } else { None }
    }

    pub fn value(&self) -> Tried<V> {
        self.as_value().or_abandon("nothing says what type a value has")
    }

    pub fn number(&self) -> Tried<&V::Number> {
        if let Datum::Number(number) = self { Some(number) } else { None }.or_abandon(WRONG_KIND)
    }

    pub fn text(&self) -> Tried<&'r str> {
        if let Datum::Text(text) = self { Some(*text) } else { None }.or_abandon(WRONG_KIND)
    }

    pub fn ty(&self) -> Tried<Type> {
        if let Datum::Type(ty) = self { Some(*ty) } else { None }.or_abandon(WRONG_KIND)
    }

    pub fn predicate(&self) -> Tried<Predicate> {
        if let Datum::Predicate(predicate) = self { Some(*predicate) } else { None }.or_abandon(WRONG_KIND)
    }

    pub fn a_loop(&self) -> Tried<V::Loop> {
        if let Datum::Loop(this) = self { Some(*this) } else { None }.or_abandon(WRONG_KIND)
    }
}
