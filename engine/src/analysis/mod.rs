//! The analyses behind the guards. Each is computed when first asked for, and stays right after every edit.

mod bits;
mod conditions;
mod dataflow;
mod dominators;
mod fact;
mod float_fact;
mod float_transfer;
mod floats;
mod flow;
mod footprint;
mod here;
mod implied;
mod joins;
mod loop_facts;
mod loops;
mod objects;
mod offsets;
mod transfer;
mod uniformity;

pub use conditions::Spot;
pub use dominators::Dominators;
pub use fact::Fact;
pub use float_fact::FloatFact;
pub use float_transfer::FloatOperation;
pub use flow::Flow;
pub use loops::{Loop, Loops};
pub use objects::Objects;
pub use transfer::transfer;
pub use uniformity::Divergence;

use crate::ir::{Block, Function, Node, Types, Value};
use crate::print::Printer;
use crate::target::{Annotations, Target, Variation};
use conditions::Conditions;
use cranelift_entity::SecondaryMap;
use dataflow::Cache;
use patc_dsl::ops::Op;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::{SmallVec, smallvec};
use std::cell::OnceCell;
use uniformity::{Sense, Uniformity};

/// A function with what is known of it. Edits go through here, so that the two agree.
pub struct Analysed<'a> {
    pub function: &'a mut Function,
    pub types: &'a mut Types,
    pub target: &'a dyn Target,
    pub annotations: &'a dyn Annotations,
    pub flow: Flow,
    /// The bytes of all the `variable`s made so far.
    pub variable_bytes: u64,
    /// Where [`Analysed::fact`] and [`Analysed::float_fact`] are asked. With none, they give what holds everywhere.
    pub spot: Option<Spot>,
    loops: OnceCell<Loops>,
    dominators: OnceCell<Dominators>,
    footprint: Option<footprint::Footprint>,
    /// Indices into the function's hints.
    added_hints: SecondaryMap<Loop, Vec<usize>>,
    cached: Cached,
    edits: u64,
}

/// What edits can make stale, or less exact than it could be.
#[derive(Default)]
struct Cached {
    bits: Cache<Fact>,
    conditions: OnceCell<Conditions>,
    objects: Cache<Objects>,
    offsets: offsets::Offsets,
    /// The instruction that each draft goes before, if a rule built it away from its root.
    places: FxHashMap<Value, Value>,
    /// By [`Sense`].
    uniformity: [Option<Uniformity>; 2],
    loop_facts: Option<SecondaryMap<Loop, loop_facts::LoopFacts>>,
}

impl<'a> Analysed<'a> {
    pub fn new(
        function: &'a mut Function,
        types: &'a mut Types,
        target: &'a dyn Target,
        annotations: &'a dyn Annotations,
    ) -> Self {
        let flow = Flow::new(function);
        let (variable_bytes, spot, loops, dominators, added_hints, cached, edits) = Default::default();
        Analysed {
            function,
            types,
            target,
            annotations,
            flow,
            variable_bytes,
            spot,
            loops,
            dominators,
            footprint: None,
            added_hints,
            cached,
            edits,
        }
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
        let (function, types, flow) = (&*self.function, &*self.types, &self.flow);
        let dominators = self.dominators.get_or_init(|| Dominators::new(flow));
        let conditions = self.cached.conditions.get_or_init(|| Conditions::new(function, types, flow, dominators));
        let (target, annotations) = (self.target, self.annotations);
        let problem = bits::KnownBits { function, types, flow, dominators, conditions, target, annotations };
        self.cached.bits.solve(&problem, value).copied()
    }

    /// A draft that will go before `instruction`, wherever the root is.
    pub fn draft_before(&mut self, instruction: Value, node: Node, operands: &[Value]) -> Value {
        let draft = self.function.draft(node, operands);
        self.cached.places.insert(draft, instruction);
        draft
    }

    /// Whether it is a draft that [`Self::draft_before`] made.
    pub fn has_own_place(&self, value: Value) -> bool {
        self.function.is_draft(value) && self.cached.places.contains_key(&value)
    }

    /// The instruction that a draft must be placed before, unless that is the root.
    pub fn home(&self, draft: Value) -> Option<Value> {
        self.cached.offsets.home(draft).or_else(|| self.cached.places.get(&draft).copied())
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
        sense: Sense,
        ask: impl FnOnce(&mut Uniformity, uniformity::Context, &offsets::Offsets) -> T,
    ) -> T {
        let Analysed { function, types, flow, target, loops, cached, .. } = self;
        let loops = loops.get_or_init(|| Loops::new(flow));
        let context = uniformity::Context { function, types, flow, loops, target: *target, sense };
        ask(cached.uniformity[sense as usize].get_or_insert_with(|| Uniformity::new(context)), context, &cached.offsets)
    }

    /// Brings up to date each analysis of uniformity that has been made.
    fn update_uniformity(&mut self, update: impl Fn(&mut Uniformity, uniformity::Context)) {
        for sense in [Sense::Agreed, Sense::Scalar] {
            if self.cached.uniformity[sense as usize].is_some() {
                self.with_uniformity(sense, |uniformity, context, _| update(uniformity, context));
            }
        }
    }

    /// Whether `value` is uniform at `block`, and is computed once for the whole wave.
    pub fn is_scalar(&mut self, value: Value, block: Block) -> bool {
        self.divergent_part(Sense::Scalar, value, block).is_none()
    }

    /// Whether all lanes that run `block` together agree on `value`.
    pub fn is_uniform(&mut self, value: Value, block: Block) -> bool {
        self.divergent_part(Sense::Agreed, value, block).is_none()
    }

    /// The value where the divergence of `value` begins, and how; `None` if it is uniform at `block`.
    pub fn why_divergent(&mut self, value: Value, block: Block) -> Option<(Value, Divergence)> {
        let part = self.divergent_part(Sense::Agreed, value, block)?;
        Some(self.with_uniformity(Sense::Agreed, |uniformity, context, _| uniformity.cause(context, part, block)))
    }

    /// `value` if it is not uniform at `block`; for a draft, whatever makes it so.
    fn divergent_part(&mut self, sense: Sense, value: Value, block: Block) -> Option<Value> {
        if self.function.bits(value).is_some() {
            return None;
        }
        self.with_uniformity(sense, |uniformity, context, offsets| {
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
                        // A new phi may merge the ways of a divergent branch.
                        _ if context.function[value].op == Op::PHI => return Some(value),
                        Variation::Never => {}
                        Variation::WithOperands => pending.extend_from_slice(context.function.operands(value)),
                        Variation::PerWave | Variation::Always => return Some(value),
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
            if self.is_scalar(value, block) || self.fact_at(value, None).is_some_and(|fact| fact.exact().is_some()) {
                continue;
            }
            if self.target.is_per_lane(self.function, value) {
                return true;
            }
            let follows_operands = matches!(self.function[value].op, Op::PHI | Op::LOAD)
                || matches!(
                    self.target.variation(self.function, self.types, value),
                    Variation::WithOperands | Variation::PerWave
                );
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
        self.target.starts_with_all_lanes()
            && self.with_uniformity(Sense::Scalar, |known, _, _| known.is_before_any_parting(block))
    }

    /// Takes note of instructions that were just inserted. `substituted` says that they had other operands as drafts.
    pub fn inserted(&mut self, instructions: &[Value], substituted: bool) {
        self.edits += 1;
        for &instruction in instructions {
            // As a draft it was under no condition.
            self.cached.bits.invalidate(self.function, instruction);
            if substituted {
                self.cached.objects.invalidate(self.function, instruction);
            }
        }
        self.update_uniformity(|uniformity, context| uniformity.add(context, instructions.iter().copied()));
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
        if let Some(conditions) = self.cached.conditions.get_mut().filter(|_| self.function.bits(new).is_none()) {
            conditions.replace(old, new);
        }
        self.function.replace(old, new);
        self.update_uniformity(|uniformity, context| uniformity.flow_into(context, new, users));
    }

    pub fn erase(&mut self, instruction: Value) {
        self.edits += 1;
        self.function.erase(instruction);
    }
}
