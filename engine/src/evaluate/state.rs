//! Where an evaluation stands: what each name holds, and how much work has been done.

use super::{Datum, Handle, Limit, Stop, Tried};
use patc_dsl::limits;
use patc_dsl::rules::{Def, Rule, Slot};

pub struct State<'r, V: Handle> {
    pub defs: &'r [Def],
    /// The rule's slots, then those of each def being called.
    pub(super) slots: Vec<Datum<'r, V>>,
    /// Where the innermost frame begins.
    pub(super) base: usize,
    /// How many defs are being called.
    pub depth: usize,
    /// For a slot bound to a direct operand of the root, which operand.
    pub(super) positions: Vec<u8>,
    pub steps: u32,
    pub most_steps: u32,
    /// In an arm of `each use`: the value whose uses are being rewritten.
    pub subject: Option<V>,
    /// A bit for each operand of the root that was matched as the subject or as an address.
    pub accounted: u64,
}

impl<V: Handle> Default for State<'_, V> {
    fn default() -> Self {
        let (defs, slots, positions) = Default::default();
        let most_steps = limits::STEPS;
        State { defs, slots, base: 0, depth: 0, positions, steps: 0, most_steps, subject: None, accounted: 0 }
    }
}

impl<'r, V: Handle> State<'r, V> {
    /// Gets ready for a rule, in the memory that the one before used.
    pub fn begin(&mut self, rule: &Rule, defs: &'r [Def]) {
        self.defs = defs;
        if self.slots.len() < rule.slots.len() {
            self.slots.resize(rule.slots.len(), Datum::Unbound);
            self.positions.resize(rule.slots.len(), 0);
        }
    }

    /// Drops the values of one function before the next.
    pub fn forget(&mut self) {
        self.slots.clear();
    }

    #[inline]
    pub fn step(&mut self) -> Tried<()> {
        self.steps += 1;
        if self.steps > self.most_steps { Err(Stop::Limit(Limit::Steps)) } else { Ok(()) }
    }

    #[inline]
    pub fn slot(&self, slot: Slot) -> &Datum<'r, V> {
        &self.slots[self.base + usize::from(slot)]
    }

    #[inline]
    pub fn bind(&mut self, slot: Slot, datum: Datum<'r, V>) {
        self.slots[self.base + usize::from(slot)] = datum;
    }

    /// The slots of the rule, or of the def being called.
    pub fn frame(&self) -> &[Datum<'r, V>] {
        &self.slots[self.base..]
    }

    /// Makes `frame` the innermost. Gives what [`State::leave`] needs.
    pub fn enter(&mut self, frame: Vec<Datum<'r, V>>) -> usize {
        let base = self.slots.len();
        self.slots.extend(frame);
        std::mem::replace(&mut self.base, base)
    }

    pub fn leave(&mut self, outer: usize) {
        self.slots.truncate(std::mem::replace(&mut self.base, outer));
    }
}
