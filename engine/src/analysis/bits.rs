//! Known bits and ranges across a function: through phis, round loops, and from what the module declares.

use super::dataflow::{Cache, Problem};
use super::{Fact, Flow, transfer};
use crate::ir::{Block, Function, Types, Value};
use crate::target::{Annotations, Target};
use patc_dsl::modifiers::Predicate;
use patc_dsl::ops::Op;
use smallvec::SmallVec;

pub struct KnownBits<'a> {
    pub function: &'a Function,
    pub types: &'a Types,
    pub flow: &'a Flow,
    pub target: &'a dyn Target,
    pub annotations: &'a dyn Annotations,
}

/// The passes over a cycle before its phis are widened: first to what their loop's test suggests, then fully.
const WIDEN_TO_TESTS: u32 = 3;
const WIDEN_FULLY: u32 = 6;
/// The passes after which a cycle's phis are given up as unknown, to keep the time linear.
const GIVE_UP: u32 = 24;

impl KnownBits<'_> {
    fn width(&self, value: Value) -> Option<u32> {
        self.types.int_width(self.function[value].ty)
    }

    fn is_reachable(&self, value: Value) -> bool {
        self.function.block(value).is_none_or(|block| self.flow.is_reachable(block))
    }

    /// The operands whose lanes the result's lanes are chosen from.
    fn choices(&self, value: Value) -> Option<&[Value]> {
        let operands = self.function.operands(value);
        match self.function[value].op {
            Op::SELECT => operands.get(1..),
            Op::EXTRACTELEMENT => operands.get(..1),
            Op::INSERTELEMENT | Op::SHUFFLEVECTOR => operands.get(..2),
            Op::LANES => Some(operands),
            _ => None,
        }
    }

    /// The comparison that `value` has passed when control goes from `from` to the block of `phi`.
    fn edge_test(&self, phi: Value, value: Value, from: Block) -> Option<(Predicate, Value)> {
        let (function, to) = (self.function, self.function.block(phi)?);
        let branch = function.terminator(from).filter(|&branch| function[branch].op == Op::BRANCH)?;
        let (&[condition], &[taken, not_taken]) = (function.operands(branch), function.successors(from)) else {
            return None;
        };
        let predicate =
            function[condition].predicate.filter(|_| function[condition].op == Op::ICMP && taken != not_taken)?;
        let predicate = if to == taken { predicate } else { predicate.inverse() };
        match *function.operands(condition) {
            [left, bound] if left == value => Some((predicate, bound)),
            [bound, right] if right == value => Some((predicate.swapped(), bound)),
            _ => None,
        }
    }

    fn edges(&self, phi: Value) -> impl Iterator<Item = (Value, Option<(Predicate, Value)>)> {
        let reachable = self.function.incoming(phi).filter(|&(_, from)| self.flow.is_reachable(from));
        reachable.map(move |(value, from)| (value, self.edge_test(phi, value, from)))
    }

    fn computed(&self, value: Value, width: u32, known: &Cache<Fact>) -> Option<Fact> {
        let (node, operands) = (&self.function[value], self.function.operands(value));
        let unknown = Fact::unknown(width);
        if let Some(choices) = self.choices(value) {
            return choices.iter().filter_map(|&choice| known.get(choice).copied()).reduce(|a, b| a.join(&b));
        }
        match node.op {
            Op::CONSTANT => self.function.bits(value).map(|bits| Fact::constant(width, bits)),
            Op::POISON => None,
            Op::PHI => {
                let arriving = self.edges(value).filter_map(|(value, test)| match test {
                    Some((predicate, bound)) => known.get(value)?.assuming(predicate, known.get(bound)?),
                    None => known.get(value).copied(),
                });
                arriving.reduce(|a, b| a.join(&b))
            }
            op if transfer::is_modelled(op) && operands.iter().all(|&operand| self.width(operand).is_some()) => {
                let facts = operands.iter().map(|&operand| known.get(operand).copied());
                let facts = facts.collect::<Option<SmallVec<[Fact; 2]>>>()?;
                transfer::transfer(op, node.flags, node.predicate, width, &facts)
            }
            op if op.is_intrinsic() => {
                let operand = |index: usize| operands.get(index).and_then(|&operand| known.get(operand));
                let bound =
                    self.target.bound(self.function, value, &|index| operand(index).map_or(u128::MAX, |f| f.umax));
                Fact { umax: bound.unwrap_or(u128::MAX), ..unknown }.tighten()
            }
            _ => Some(unknown),
        }
    }

    /// Moves each bound that is still moving to its limit, and forgets the bits that carries will reach.
    fn widen(&self, phi: Value, old: &Fact, new: Fact, pass: u32, known: &Cache<Fact>) -> Fact {
        let unknown = Fact::unknown(new.width);
        let tests = self.edges(phi).filter_map(|(_, test)| test).filter(|_| pass < WIDEN_FULLY);
        // A counter that leaves when it equals a bound stays on its own side of it.
        let mut bounds = tests.filter(|test| test.0 == Predicate::NE).filter_map(|(_, bound)| known.get(bound));
        let limit = bounds.next().and_then(|bound| {
            let side = if new.umin < old.umin { Predicate::UGT } else { Predicate::ULT };
            unknown.assuming(side, bound).filter(|side| side.umin <= new.umin && new.umax <= side.umax)
        });
        let limit = limit.unwrap_or(unknown).join(&new);
        let low = crate::semantics::mask(new.known_low_bits());
        let widened = Fact {
            zero: new.zero & low,
            one: new.one & low,
            umin: if new.umin < old.umin { limit.umin } else { new.umin },
            umax: if new.umax > old.umax { limit.umax } else { new.umax },
            smin: if new.smin < old.smin { limit.smin } else { new.smin },
            smax: if new.smax > old.smax { limit.smax } else { new.smax },
            ..new
        };
        widened.tighten().unwrap_or(widened)
    }
}

impl Problem for KnownBits<'_> {
    type Fact = Fact;

    fn inputs(&self, value: Value, inputs: &mut Vec<Value>) {
        let op = self.function[value].op;
        if !self.is_reachable(value) {
        } else if op == Op::PHI {
            inputs
                .extend(self.edges(value).flat_map(|(value, test)| test.map(|test| test.1).into_iter().chain([value])));
        } else if let Some(choices) = self.choices(value) {
            inputs.extend(choices);
        } else if transfer::is_modelled(op) || op.is_intrinsic() && self.function[value].effects.is_empty() {
            inputs.extend(self.function.operands(value).iter().filter(|&&operand| self.width(operand).is_some()));
        }
    }

    fn transfer(&self, value: Value, known: &Cache<Fact>) -> Option<Fact> {
        let width = self.width(value)?;
        if !self.is_reachable(value) {
            return Some(Fact::unknown(width));
        }
        let fact = self.computed(value, width, known)?;
        match self.annotations.range(value) {
            Some((first, last)) => fact.meet(&Fact::range(width, first, last)),
            None => Some(fact),
        }
    }

    fn solve_cycle(&self, members: &[Value], known: &mut Cache<Fact>) {
        let is_phi = |value: Value| self.function[value].op == Op::PHI;
        let settled = (0..GIVE_UP).any(|pass| {
            let mut changed = false;
            for &member in members {
                let (old, mut new) = (known.get(member).copied(), self.transfer(member, known));
                if let Some(old) = old.filter(|_| is_phi(member)) {
                    let grown = new.map_or(old, |new| new.join(&old));
                    let widens = grown != old && pass >= WIDEN_TO_TESTS;
                    new = Some(if widens { self.widen(member, &old, grown, pass, known) } else { grown });
                }
                changed |= new != old;
                known.set(member, new);
            }
            !changed
        });
        if !settled {
            members.iter().for_each(|&member| known.set(member, self.width(member).map(Fact::unknown)));
        }
        // Every fact is now true, so applying the transfers again gives true facts, and undoes some widening.
        for &member in members.iter().chain(members) {
            let both = self.transfer(member, known).zip(known.get(member)).and_then(|(new, old)| new.meet(old));
            known.set(member, both);
        }
    }
}
