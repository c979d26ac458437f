//! Known bits and ranges across a function: through phis, round loops, and from what the module declares.
//!
//! An operand is read under the conditions that dominate its use, so the fact of a result holds wherever it is used.

use super::conditions::{Conditions, Known, Spot};
use super::dataflow::{Cache, Problem};
use super::{Dominators, Fact, Flow, transfer};
use crate::ir::{Function, Types, Value};
use crate::target::{Annotations, Target};
use patc_dsl::modifiers::Predicate;
use patc_dsl::ops::{Effects, Op};
use smallvec::SmallVec;

pub struct KnownBits<'a> {
    pub function: &'a Function,
    pub types: &'a Types,
    pub flow: &'a Flow,
    pub dominators: &'a Dominators,
    pub conditions: &'a Conditions,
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

    fn conditions_on(&self, value: Value, spot: Option<Spot>) -> Option<&Known> {
        self.conditions.on(self.function, self.dominators, value, spot?)
    }

    /// The fact of `value` where it is used. A draft uses it nowhere yet.
    fn read(&self, value: Value, spot: Option<Spot>, known: &Cache<Fact>) -> Option<Fact> {
        let fact = *known.get(value)?;
        let Some(conditions) = self.conditions_on(value, spot) else { return Some(fact) };
        conditions.narrow(self.function, fact, |bound| self.read_bound(bound, spot, known))
    }

    fn read_bound(&self, bound: Value, spot: Option<Spot>, known: &Cache<Fact>) -> Option<Fact> {
        let (fact, limit) = (*known.get(bound)?, self.conditions_on(bound, spot).and_then(|it| it.limit));
        limit.map_or(Some(fact), |limit| fact.meet(&limit))
    }

    /// Appends what [`Self::read`] reads.
    fn add_input(&self, value: Value, spot: Option<Spot>, inputs: &mut Vec<Value>) {
        if self.width(value).is_some() {
            let relations = self.conditions_on(value, spot).into_iter().flat_map(|it| it.relations(self.function));
            inputs.extend(relations.map(|relation| relation.bound).chain([value]));
        }
    }

    fn edges(&self, phi: Value) -> impl Iterator<Item = (Value, Option<Spot>)> {
        let reachable = self.function.incoming(phi).filter(|&(_, from)| self.flow.is_reachable(from));
        reachable.map(move |(value, from)| (value, self.function.block(phi).map(|to| Spot::Edge(from, to))))
    }

    fn computed(&self, value: Value, width: u32, known: &Cache<Fact>) -> Option<Fact> {
        let (node, operands) = (&self.function[value], self.function.operands(value));
        let (unknown, read) = (Fact::unknown(width), |operand| self.read(operand, Some(Spot::Before(value)), known));
        if let Some(choices) = self.choices(value) {
            return choices.iter().copied().filter_map(read).reduce(|a, b| a.join(&b));
        }
        match node.op {
            Op::CONSTANT => self.function.bits(value).map(|bits| Fact::constant(width, bits)),
            Op::POISON => None,
            Op::PHI => {
                self.edges(value).filter_map(|(value, edge)| self.read(value, edge, known)).reduce(|a, b| a.join(&b))
            }
            op if transfer::is_modelled(op) && operands.iter().all(|&operand| self.width(operand).is_some()) => {
                let facts = operands.iter().copied().map(read).collect::<Option<SmallVec<[Fact; 2]>>>()?;
                transfer::transfer(op, node.flags, node.predicate, width, &facts)
            }
            op if op.is_intrinsic() && !node.effects.intersects(Effects::MEMORY) => {
                let operand = |index: usize| operands.get(index).copied().and_then(read);
                self.target.fact(op, width, &operand).unwrap_or(unknown).tighten()
            }
            _ => Some(unknown),
        }
    }

    /// Where a counter that leaves its loop on meeting a bound would stay: on its own side of that.
    fn side_of_bound(&self, phi: Value, is_falling: bool, known: &Cache<Fact>) -> impl Iterator<Item = Fact> {
        // The test may be of the next value, or of the counter itself, whose next value can then be the bound.
        let sides = if is_falling { [Predicate::UGT, Predicate::UGE] } else { [Predicate::ULT, Predicate::ULE] };
        let tested = self.edges(phi).flat_map(move |(next, edge)| [(next, edge, sides[0]), (phi, edge, sides[1])]);
        tested.flat_map(move |(value, edge, side)| {
            let relations = self.conditions_on(value, edge).into_iter().flat_map(|it| it.relations(self.function));
            let bounds = relations.filter(|it| it.predicate == Predicate::NE).filter_map(|it| known.get(it.bound));
            bounds.filter_map(move |bound| Fact::unknown(bound.width).assuming(side, bound))
        })
    }

    /// Moves each bound that is still moving to its limit, and forgets the bits that carries will reach.
    fn widen(&self, phi: Value, old: &Fact, new: Fact, pass: u32, known: &Cache<Fact>) -> Fact {
        let mut sides = self.side_of_bound(phi, new.umin < old.umin, known).filter(|_| pass < WIDEN_FULLY);
        let limit = sides.find(|side| side.umin <= new.umin && new.umax <= side.umax);
        let limit = limit.unwrap_or(Fact::unknown(new.width)).join(&new);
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
        let (node, here) = (&self.function[value], Some(Spot::Before(value)));
        let is_pure_call = || node.op.is_intrinsic() && !node.effects.intersects(Effects::MEMORY);
        if !self.is_reachable(value) {
        } else if node.op == Op::PHI {
            self.edges(value).for_each(|(value, edge)| self.add_input(value, edge, inputs));
        } else if let Some(choices) = self.choices(value) {
            choices.iter().for_each(|&choice| self.add_input(choice, here, inputs));
        } else if transfer::is_modelled(node.op) || is_pure_call() {
            self.function.operands(value).iter().for_each(|&operand| self.add_input(operand, here, inputs));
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
