//! Facts at a spot: what is known of a value everywhere, with what the conditions there add.
//!
//! None of this is kept, so it cannot reach another use of the value.

use super::conditions::{Conditions, Known, Spot, is_assumption};
use super::implied::Implied;
use super::{Analysed, Dominators, Fact, transfer};
use crate::ir::Value;
use patc_dsl::modifiers::{Flags, Predicate};
use patc_dsl::ops::{Effects, Op};
use smallvec::{SmallVec, smallvec};

/// How many operations deep a value is worked out again, under conditions that came after it.
const DEPTH: u32 = 5;
/// How many instructions ahead an assumption is looked for.
const LOOKAHEAD: usize = 16;
/// How many users of an operand are searched for a twin.
const USERS: usize = 16;

/// Whether an integer comparison that passed decides another of the same two values.
fn decides(passed: Predicate, asked: Predicate) -> Option<bool> {
    let outcomes = |predicate: Predicate| match predicate {
        Predicate::EQ => 0b010,
        Predicate::NE => 0b101,
        Predicate::ULT | Predicate::SLT => 0b100,
        Predicate::ULE | Predicate::SLE => 0b110,
        Predicate::UGT | Predicate::SGT => 0b001,
        _ => 0b011,
    };
    let is_equality = |predicate: Predicate| matches!(predicate, Predicate::EQ | Predicate::NE);
    if passed.is_signed() != asked.is_signed() && !is_equality(passed) && !is_equality(asked) {
        return None;
    }
    match outcomes(passed) & outcomes(asked) {
        0 => Some(false),
        shared => (shared == outcomes(passed)).then_some(true),
    }
}

impl Analysed<'_> {
    pub fn dominators(&self) -> &Dominators {
        self.dominators.get_or_init(|| Dominators::new(&self.flow))
    }

    pub(super) fn conditions(&self) -> &Conditions {
        self.cached.conditions.get_or_init(|| Conditions::new(self.function, self.types, &self.flow, self.dominators()))
    }

    /// What holds of each lane of an integer at [`Analysed::spot`], unless it is poison.
    pub fn fact(&mut self, value: Value) -> Option<Fact> {
        self.fact_at(value, self.spot)
    }

    /// The same at any spot where the value can be used; with none, what holds wherever it is used.
    pub fn fact_at(&mut self, value: Value, spot: Option<Spot>) -> Option<Fact> {
        self.refined(value, spot, DEPTH)
    }

    fn refined(&mut self, value: Value, spot: Option<Spot>, depth: u32) -> Option<Fact> {
        let width = self.types.int_width(self.function[value].ty)?;
        if let Some(bits) = self.function.bits(value) {
            return Some(Fact::constant(width, bits));
        }
        let mut fact = self.solve_bits(value).unwrap_or_else(|| Fact::unknown(width));
        let Some(spot) = spot.filter(|_| fact.exact().is_none()) else { return Some(fact) };
        if depth > 0 && self.has_conditions_at(spot) {
            fact = self.recomputed(value, width, spot, depth - 1).and_then(|again| fact.meet(&again)).unwrap_or(fact);
        }
        let known = self.known(self.twin(value).unwrap_or(value), spot);
        fact = known.limit.and_then(|limit| fact.meet(&limit)).unwrap_or(fact);
        let relations: SmallVec<[_; 4]> = known.relations(self.function).filter(|_| depth > 0).collect();
        for relation in relations {
            let bound = self.refined(relation.bound, Some(spot), 0)?;
            fact = fact.assuming(relation.predicate, &bound).unwrap_or(fact);
        }
        Some(fact)
    }

    /// An instruction that computes what a guard has just built, and so may be what a branch tested.
    fn twin(&self, draft: Value) -> Option<Value> {
        let function = &*self.function;
        let (node, operands) = (&function[draft], function.operands(draft));
        if !function.is_draft(draft) || !transfer::is_modelled(node.op) {
            return None;
        }
        let is_twin = |&user: &Value| {
            let other = &function[user];
            (other.op, other.ty, other.predicate) == (node.op, node.ty, node.predicate)
                && function.block(user).is_some()
                && function.operands(user) == operands
        };
        function.users(*operands.iter().find(|&&it| function.bits(it).is_none())?).take(USERS).find(is_twin)
    }

    fn has_conditions_at(&self, spot: Spot) -> bool {
        let (conditions, Spot::Before(here)) = (self.conditions(), spot) else { return true };
        conditions.has_assumptions || conditions.dominate(self.function, self.dominators(), here)
    }

    /// The fact of `value`, from those of its operands at `spot`.
    fn recomputed(&mut self, value: Value, width: u32, spot: Spot, depth: u32) -> Option<Fact> {
        let node = self.function[value];
        if node.op != Op::SELECT && !transfer::is_modelled(node.op) {
            return None;
        }
        let operands: SmallVec<[Value; 3]> = self.function.operands(value).into();
        if let (Some(asked), &[left, right]) = (node.predicate, operands.as_slice())
            && let Some(answer) = self.is_decided(left, asked, right, spot)
        {
            return Some(Fact::constant(1, answer.into()));
        }
        let facts = operands.iter().map(|&operand| self.refined(operand, Some(spot), depth));
        match (node.op, facts.collect::<Option<SmallVec<[Fact; 3]>>>()?.as_slice()) {
            (Op::SELECT, [condition, a, b]) => Some(condition.exact().map_or(a.join(b), |bit| *[b, a][bit as usize])),
            (op, facts) => transfer(op, node.flags, node.predicate, width, facts),
        }
    }

    fn is_decided(&self, left: Value, asked: Predicate, right: Value, spot: Spot) -> Option<bool> {
        if left == right {
            return decides(Predicate::EQ, asked);
        }
        let known = self.known(left, spot);
        let mut with_right = known.relations(self.function).filter(|relation| relation.bound == right);
        with_right.find_map(|relation| decides(relation.predicate, asked))
    }

    /// All that conditions say of `value` at `spot`.
    pub(super) fn known(&self, value: Value, spot: Spot) -> Known {
        let conditions = self.conditions();
        let mut known = conditions.on(self.function, self.dominators(), value, spot).cloned().unwrap_or_default();
        if let (true, Spot::Before(here)) = (conditions.has_assumptions, spot) {
            let mut implied = Implied::new(self.function, self.types);
            self.assumed_next(here).into_iter().for_each(|condition| implied.learn(condition, Fact::constant(1, 1)));
            implied.clues.into_iter().filter(|clue| clue.0 == value).for_each(|(_, clue)| known.add(clue));
        }
        known
    }

    /// The conditions that are sure to be assumed soon after `here` runs.
    ///
    /// There are none if `here` is one of those assumptions or goes into one, which it could then be used to remove.
    fn assumed_next(&self, here: Value) -> SmallVec<[Value; 2]> {
        let (function, mut conditions) = (&*self.function, SmallVec::new());
        let mut from_here: SmallVec<[Value; LOOKAHEAD]> = smallvec![here];
        for next in std::iter::successors(Some(here), |&value| function.next(value)).take(LOOKAHEAD) {
            let (node, operands) = (&function[next], function.operands(next));
            let depends = next == here || operands.iter().take(LOOKAHEAD).any(|operand| from_here.contains(operand));
            let is_plain_store = node.op == Op::STORE && !node.flags.intersects(Flags::ORDERED);
            if is_assumption(function, next) && depends {
                return SmallVec::new();
            } else if is_assumption(function, next) {
                conditions.push(operands[0]);
            } else if node.effects.contains(Effects::WRITES) && !is_plain_store {
                break;
            } else if depends {
                from_here.push(next);
            }
        }
        conditions
    }
}
