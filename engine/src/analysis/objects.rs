//! The objects that a pointer may point into, through any number of GEPs, casts, phis and selects.

use super::Flow;
use super::dataflow::{Cache, Problem};
use crate::ir::{Function, Place, Types, Value};
use patc_dsl::modifiers::Flags;
use patc_dsl::ops::Op;
use smallvec::{SmallVec, smallvec};

/// The most objects that are tracked for one pointer.
const MOST: usize = 16;

#[derive(Clone, Debug, PartialEq)]
pub struct Objects {
    /// Sorted. `None` if there are too many.
    all: Option<SmallVec<[Value; 2]>>,
    /// Every GEP on the way is `inbounds`.
    pub inbounds: bool,
}

impl Objects {
    fn union(mut self, other: &Objects) -> Objects {
        self.inbounds &= other.inbounds;
        self.all = self.all.zip(other.all.as_ref()).and_then(|(mut all, more)| {
            all.extend_from_slice(more);
            all.sort_unstable();
            all.dedup();
            (all.len() <= MOST).then_some(all)
        });
        self
    }

    /// The objects, `poison` and `undef` among them if the pointer may be either.
    pub fn all(&self) -> Option<&[Value]> {
        self.all.as_deref()
    }

    /// The one object. It dominates the pointer.
    ///
    /// A poison pointer may be taken to point into it only if it is defined once and for all, before any branch.
    pub fn sole(&self, function: &Function) -> Option<Value> {
        let all = self.all()?;
        let mut real = all.iter().copied().filter(|&object| !matches!(function[object].op, Op::POISON | Op::UNDEF));
        let object = real.next().filter(|_| real.next().is_none())?;
        (all.len() == 1 || function.block(object).is_none_or(|block| block.as_u32() == 0)).then_some(object)
    }
}

pub struct UnderlyingObjects<'a> {
    pub function: &'a Function,
    pub types: &'a Types,
    pub flow: &'a Flow,
}

impl UnderlyingObjects<'_> {
    /// The pointers that `value` is derived from; none if it is an object.
    pub fn sources(&self, value: Value) -> SmallVec<[Value; 2]> {
        let (function, operands) = (self.function, self.function.operands(value));
        let unreachable = matches!(function.place(value), Place::In(block) if !self.flow.is_reachable(block));
        match function[value].op {
            _ if unreachable || self.types.address_space(function[value].ty).is_none() => SmallVec::new(),
            Op::GETELEMENTPTR | Op::ADDRSPACECAST | Op::BITCAST => {
                let pointer = |&source: &Value| self.types.address_space(function[source].ty).is_some();
                operands.iter().copied().take(1).filter(pointer).collect()
            }
            Op::SELECT => operands.iter().copied().skip(1).collect(),
            Op::PHI => {
                function.incoming(value).filter(|edge| self.flow.is_reachable(edge.1)).map(|edge| edge.0).collect()
            }
            _ => SmallVec::new(),
        }
    }

    fn through(&self, values: &[Value], known: &Cache<Objects>) -> Objects {
        let node = |value: &Value| &self.function[*value];
        let inbounds =
            values.iter().map(node).all(|node| node.op != Op::GETELEMENTPTR || node.flags.contains(Flags::INBOUNDS));
        let sources = values.iter().flat_map(|&value| self.sources(value)).filter_map(|source| known.get(source));
        sources.fold(Objects { all: Some(SmallVec::new()), inbounds }, Objects::union)
    }
}

impl Problem for UnderlyingObjects<'_> {
    type Fact = Objects;

    fn inputs(&self, value: Value, inputs: &mut Vec<Value>) {
        inputs.extend(self.sources(value));
    }

    fn transfer(&self, value: Value, known: &Cache<Objects>) -> Option<Objects> {
        let itself = || Objects { all: Some(smallvec![value]), inbounds: true };
        Some(if self.sources(value).is_empty() { itself() } else { self.through(&[value], known) })
    }

    fn solve_cycle(&self, members: &[Value], known: &mut Cache<Objects>) {
        let objects = self.through(members, known);
        members.iter().for_each(|&member| known.set(member, Some(objects.clone())));
    }
}
