//! Whether a draft is an instruction that is there already.

use super::Attempt;
use crate::ir::{Node, Value};
use patc_dsl::limits;
use patc_dsl::ops::{Op, Traits};
use smallvec::SmallVec;

#[derive(Clone, Copy, PartialEq)]
enum Likeness {
    Spelling,
    /// A read, a convergent operation or a `freeze` can give another value each time that it runs.
    Value,
}

impl Attempt<'_, '_, '_> {
    /// Whether one constant is the other in every lane.
    pub(super) fn is_same_as_splat(&self, a: Value, b: Value) -> bool {
        let (function, types) = (&self.ir.function, &self.ir.types);
        let [(a_lanes, a_lane), (b_lanes, b_lane)] = [a, b].map(|value| types.split(function[value].ty));
        function.bits(a).is_some()
            && function.bits(a) == function.bits(b)
            && a_lane == b_lane
            && a_lanes.and(b_lanes).is_none()
    }

    pub(super) fn has_same_value(&mut self, a: Value, b: Value) -> bool {
        self.are_alike(a, b, Likeness::Value, limits::NESTING)
    }

    /// Whether a draft only spells an instruction again.
    pub(super) fn restates(&mut self, draft: Value, old: Value) -> bool {
        self.are_alike(draft, old, Likeness::Spelling, limits::NESTING)
    }

    /// Up to commutation.
    fn are_alike(&mut self, a: Value, b: Value, likeness: Likeness, depth: usize) -> bool {
        let function = &self.ir.function;
        if a == b || !function.is_draft(a) && !function.is_draft(b) {
            return a == b;
        }
        let (left, right) = (function[a], function[b]);
        if likeness == Likeness::Value && (left.op == Op::FREEZE || !(left.effects | right.effects).is_empty()) {
            return false;
        }
        let [xs, mut ys] = [a, b].map(|value| SmallVec::<[Value; 4]>::from_slice(function.operands(value)));
        // A new access with no stated alignment says nothing new, and a call's attributes can narrow its effects.
        let plain = |node: Node| Node { predicate: None, alignment_log2: 0, effects: left.effects, ..node };
        let aligned_alike = left.alignment_log2 == right.alignment_log2 || left.alignment_log2 == 0;
        if plain(left) != plain(right) || !aligned_alike || left.op.is(Traits::INTERNAL) || xs.len() != ys.len() {
            return false;
        }
        let mut agree = |ys: &[Value]| {
            depth > 0
                && self.scratch.state.step().is_ok()
                && xs.iter().zip(ys).all(|(&x, &y)| self.are_alike(x, y, likeness, depth - 1))
        };
        if left.predicate == right.predicate && agree(&ys) {
            return true;
        }
        left.op.is(Traits::COMMUTATIVE) && left.predicate == right.predicate.map(|predicate| predicate.swapped()) && {
            ys.swap(0, 1);
            agree(&ys)
        }
    }
}
