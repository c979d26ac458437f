//! The analyses behind the guards. Each is computed when first asked for, and stays right after every edit.

mod bits;
mod dataflow;
mod fact;
mod flow;
mod joins;
mod loop_facts;
mod loops;
mod objects;
mod offsets;
mod transfer;
mod uniformity;

pub use fact::Fact;
pub use flow::Flow;
pub use loops::{Loop, Loops};
pub use objects::Objects;
pub use transfer::transfer;
pub use uniformity::Divergence;

use crate::ir::{Block, Function, Printer, Types, Value};
use crate::target::{Annotations, Target, Variation};
use cranelift_entity::SecondaryMap;
use dataflow::Cache;
use patc_dsl::ops::Op;
use rustc_hash::FxHashSet;
use smallvec::{SmallVec, smallvec};
use std::cell::OnceCell;
use uniformity::Uniformity;

/// A function with what is known of it. Edits go through here, so that the two agree.
pub struct Analysed<'a> {
    pub function: &'a mut Function,
    pub types: &'a mut Types,
    pub target: &'a dyn Target,
    pub annotations: &'a dyn Annotations,
    pub flow: Flow,
    /// The bytes of all the `variable`s made so far.
    pub variable_bytes: u64,
    loops: OnceCell<Loops>,
    /// Indices into the function's hints.
    added_hints: SecondaryMap<Loop, Vec<usize>>,
    cached: Cached,
    edits: u64,
}

/// What edits can make stale, or less exact than it could be.
#[derive(Default)]
struct Cached {
    bits: Cache<Fact>,
    objects: Cache<Objects>,
    offsets: offsets::Offsets,
    uniformity: Option<Uniformity>,
    loop_facts: Option<SecondaryMap<Loop, loop_facts::LoopFacts>>,
}

impl<'a> Analysed<'a> {
    pub fn new(
        function: &'a mut Function,
        types: &'a mut Types,
        target: &'a dyn Target,
        annotations: &'a dyn Annotations,
    ) -> Self {
        let (flow, (loops, added_hints, cached)) = (Flow::new(function), Default::default());
        Analysed { function, types, target, annotations, flow, variable_bytes: 0, loops, added_hints, cached, edits: 0 }
    }

    pub fn printer(&self) -> Printer<'_> {
        Printer { function: self.function, types: self.types, annotations: self.annotations }
    }

    /// The reachable instructions, each after those that dominate it.
    pub fn reachable(&self) -> impl Iterator<Item = Value> {
        self.flow.order.iter().flat_map(|&block| self.function.instructions(block))
    }

    pub fn loops(&self) -> &Loops {
        self.loops.get_or_init(|| Loops::new(&self.flow))
    }

    /// Drops all that was learnt of values, so that the next answers are as exact as the edits allow.
    pub fn forget(&mut self) {
        self.cached = Cached::default();
    }

    fn solve_bits(&mut self, value: Value) -> Option<Fact> {
        let Analysed { function, types, flow, target, annotations, .. } = self;
        let problem = bits::KnownBits { function, types, flow, target: *target, annotations: *annotations };
        self.cached.bits.solve(&problem, value).copied()
    }

    /// What holds of each lane of an integer unless it is poison.
    pub fn fact(&mut self, value: Value) -> Option<Fact> {
        let width = self.types.int_width(self.function[value].ty)?;
        Some(self.solve_bits(value).unwrap_or_else(|| Fact::unknown(width)))
    }

    fn underlying_objects(&self) -> objects::UnderlyingObjects<'_> {
        objects::UnderlyingObjects { function: self.function, types: self.types, flow: &self.flow }
    }

    pub fn objects(&mut self, pointer: Value) -> Option<Objects> {
        let problem = objects::UnderlyingObjects { function: self.function, types: self.types, flow: &self.flow };
        self.cached.objects.solve(&problem, pointer).cloned()
    }

    pub fn underlying_object(&mut self, pointer: Value) -> Option<Value> {
        self.objects(pointer)?.sole(self.function)
    }

    fn with_uniformity<T>(
        &mut self,
        ask: impl FnOnce(&mut Uniformity, uniformity::Context, &offsets::Offsets) -> T,
    ) -> T {
        let Analysed { function, types, flow, target, loops, cached, .. } = self;
        let loops = loops.get_or_init(|| Loops::new(flow));
        let context = uniformity::Context { function, types, flow, loops, target: *target };
        ask(cached.uniformity.get_or_insert_with(|| Uniformity::new(context)), context, &cached.offsets)
    }

    /// Whether all lanes that run `block` together agree on `value`.
    pub fn is_uniform(&mut self, value: Value, block: Block) -> bool {
        self.divergent_part(value, block).is_none()
    }

    /// The value where the divergence of `value` begins, and how; `None` if it is uniform at `block`.
    pub fn why_divergent(&mut self, value: Value, block: Block) -> Option<(Value, Divergence)> {
        let part = self.divergent_part(value, block)?;
        Some(self.with_uniformity(|uniformity, context, _| uniformity.cause(context, part, block)))
    }

    /// `value` if it is not uniform at `block`; for a draft, whatever makes it so.
    fn divergent_part(&mut self, value: Value, block: Block) -> Option<Value> {
        if self.function.bits(value).is_some() {
            return None;
        }
        self.with_uniformity(|uniformity, context, offsets| {
            let (mut pending, mut seen): (SmallVec<[Value; 8]>, _) = (smallvec![value], FxHashSet::default());
            while let Some(value) = pending.pop() {
                if !context.function.is_draft(value) {
                    if !uniformity.is_uniform_at(context, value, block) {
                        return Some(value);
                    }
                } else if let Some(pointer) = offsets.home(value) {
                    pending.push(pointer);
                } else if seen.insert(value) {
                    match context.variation(value) {
                        Variation::Never => {}
                        Variation::WithOperands => pending.extend_from_slice(context.function.operands(value)),
                        Variation::Always => return Some(value),
                    }
                }
            }
            None
        })
    }

    /// Whether `value` follows from one that the target keeps in each lane. Divergence alone does not say so, since the
    /// code generator may prove a value uniform that this analysis does not.
    pub fn is_per_lane(&mut self, value: Value, block: Block) -> bool {
        const MOST_VISITED: usize = 64;
        let (mut visited, mut next): (SmallVec<[Value; 8]>, _) = (smallvec![value], 0);
        while let Some(&value) = visited.get(next).filter(|_| next < MOST_VISITED) {
            next += 1;
            if self.is_uniform(value, block) || self.fact(value).is_some_and(|fact| fact.exact().is_some()) {
                continue;
            }
            if self.target.is_per_lane(self.function, value) {
                return true;
            }
            let follows_operands = matches!(self.function[value].op, Op::PHI | Op::LOAD)
                || self.target.variation(self.function, self.types, value) == Variation::WithOperands;
            if follows_operands {
                for &operand in self.function.operands(value).iter().take(MOST_VISITED) {
                    if !visited.contains(&operand) {
                        visited.push(operand);
                    }
                }
            }
        }
        false
    }

    pub fn all_lanes_active(&mut self, block: Block) -> bool {
        self.target.starts_with_all_lanes() && self.with_uniformity(|known, _, _| known.is_before_any_parting(block))
    }

    /// Takes note of instructions that were just inserted. `substituted` says that they had other operands as drafts.
    pub fn inserted(&mut self, instructions: &[Value], substituted: bool) {
        self.edits += 1;
        for &instruction in instructions.iter().filter(|_| substituted) {
            self.cached.bits.invalidate(self.function, instruction);
            self.cached.objects.invalidate(self.function, instruction);
        }
        if self.cached.uniformity.is_some() {
            self.with_uniformity(|uniformity, context, _| uniformity.add(context, instructions.iter().copied()));
        }
    }

    /// Replaces an instruction whose users are `users`.
    ///
    /// A result may drop a flag that a fact rested on. Facts made from the old value stay only if the new one
    /// bears them out; that keeps a run of edits inside one large loop from solving it again each time.
    pub fn replace(&mut self, old: Value, new: Value, users: &[Value]) {
        self.edits += 1;
        if self.cached.bits.is_solved(old) {
            let before = self.cached.bits.get(old).copied();
            if !self.solve_bits(new).is_none_or(|after| before.is_some_and(|before| after.implies(&before))) {
                self.cached.bits.invalidate(self.function, old);
            }
        }
        if self.cached.objects.is_solved(old) && self.objects(old) != self.objects(new) {
            if self.underlying_object(old) != self.underlying_object(new) {
                self.cached.offsets.forget_pointers();
            }
            self.cached.objects.invalidate(self.function, old);
        }
        self.function.replace(old, new);
        if self.cached.uniformity.is_some() {
            self.with_uniformity(|uniformity, context, _| uniformity.flow_into(context, new, users));
        }
    }

    pub fn erase(&mut self, instruction: Value) {
        self.edits += 1;
        self.function.erase(instruction);
    }
}
