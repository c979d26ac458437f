//! What an expression gives at match time.

use super::{OrAbandon, Tried};
use crate::analysis::Loop;
use crate::ir::{Type, Value};
use patc_dsl::Number;
use patc_dsl::modifiers::{Flags, Predicate};
use patc_dsl::ops::Op;
use patc_dsl::rules::Slot;
use std::rc::Rc;

#[derive(Clone)]
pub enum Thing<'r> {
    Value(Value),
    Number(Number),
    Truth(bool),
    Text(&'r str),
    Type(Type),
    Predicate(Predicate),
    Operation(Op),
    Loop(Loop),
    /// An IR value that waits for its context to give it a type, as a number does.
    Open(Rc<Open<'r>>),
    Steps(Rc<Vec<Step<'r>>>),
}

pub enum Open<'r> {
    Float(&'r str),
    /// `POISON` or `NULL`.
    Special(Op),
    List(Vec<Thing<'r>>),
    /// With how deeply such instructions nest in it.
    Instruction(Blueprint, Vec<Thing<'r>>, usize),
}

/// A new instruction, less its operands and type.
#[derive(Clone, Copy)]
pub struct Blueprint {
    pub op: Op,
    /// The instruction is ill typed if it cannot have these.
    pub written: Flags,
    /// These are dropped if it cannot have them.
    pub copied: Flags,
    pub predicate: Option<Predicate>,
    pub held: Option<Type>,
    pub alignment_log2: u8,
}

/// One part of a result.
#[derive(Clone)]
pub enum Step<'r> {
    /// A write; or, last, the root's replacement.
    Give(Thing<'r>),
    Erase,
    Assign(Slot, Value),
    Hint(Loop, &'r str),
    Error(&'r str),
}

/// The checker cannot rule this out where a def's branches give different kinds of thing.
pub const WRONG_KIND: &str = "something is not of the kind that is needed";

impl<'r> Thing<'r> {
    pub fn step(step: Step<'r>) -> Thing<'r> {
        Thing::Steps(Rc::new(vec![step]))
    }

    pub fn into_steps(self) -> Vec<Step<'r>> {
        match self {
            Thing::Steps(steps) => Rc::unwrap_or_clone(steps),
            other => vec![Step::Give(other)],
        }
    }

    pub fn as_value(&self) -> Option<Value> {
        if let Thing::Value(value) = self { Some(*value) } else { None }
    }

    pub fn value(&self) -> Tried<Value> {
        self.as_value().or_abandon("nothing says what type a value has")
    }

    pub fn number(&self) -> Tried<&Number> {
        if let Thing::Number(number) = self { Some(number) } else { None }.or_abandon(WRONG_KIND)
    }

    pub fn text(&self) -> Tried<&'r str> {
        if let Thing::Text(text) = self { Some(*text) } else { None }.or_abandon(WRONG_KIND)
    }

    pub fn ty(&self) -> Tried<Type> {
        if let Thing::Type(ty) = self { Some(*ty) } else { None }.or_abandon(WRONG_KIND)
    }

    pub fn predicate(&self) -> Tried<Predicate> {
        if let Thing::Predicate(predicate) = self { Some(*predicate) } else { None }.or_abandon(WRONG_KIND)
    }

    pub fn a_loop(&self) -> Tried<Loop> {
        if let Thing::Loop(this) = self { Some(*this) } else { None }.or_abandon(WRONG_KIND)
    }
}
