//! Estimates of the registers and the stack that a function needs. They steer cost models, and prove nothing.
//!
//! The blocks are laid out in one line, as a GPU runs both sides of a branch. A value or an array is taken to live
//! from its first place on that line to its last, and through the whole of any loop that it enters.

use super::{Analysed, Loop};
use crate::ir::{Block, Value};
use cranelift_entity::SecondaryMap;
use patc_dsl::modifiers::Flags;
use patc_dsl::ops::Op;
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::RangeInclusive;

/// How many times a loop is taken to run.
const TRIPS: u64 = 8;
/// Only this many arrays are ranked by their heat, and only this many uses of a value are read.
const MOST_READ: usize = 256;

/// How one alloca is used.
#[derive(Clone, Copy, Default)]
pub struct ArrayUse {
    /// Words read or written at an offset that is no constant, and those of them where lanes differ in it.
    pub indexed_words: u64,
    pub divergent_words: u64,
    pub lives_across_call: bool,
    /// Something other than a plain access uses it.
    escapes: bool,
    /// Its accesses, each weighted by the loops around it.
    heat: u64,
    bytes: u64,
}

/// A function as it stood before its first array left memory.
#[derive(Default)]
pub struct Footprint {
    /// The most words of divergent values that are live at once.
    pub live_registers: u64,
    /// It makes a call, or has an array that cannot leave memory.
    pub needs_stack: bool,
    /// Of all its arrays.
    pub stack_bytes: u64,
    arrays: FxHashMap<Value, ArrayUse>,
    /// Of those that do not escape, the hottest first.
    hottest: Vec<Value>,
}

/// Where each reachable instruction stands.
#[derive(Default)]
struct Line {
    places: SecondaryMap<Value, usize>,
    length: usize,
    /// For each loop, the places of the outermost loop around it, and its own last place.
    loops: SecondaryMap<Loop, LoopSpan>,
    calls: Vec<usize>,
}

#[derive(Clone, Copy, Default)]
struct LoopSpan {
    outermost: (usize, usize),
    last: usize,
}

impl Footprint {
    pub fn array(&self, slot: Value) -> ArrayUse {
        self.arrays.get(&slot).copied().unwrap_or_default()
    }
}

impl Analysed<'_> {
    pub fn footprint(&mut self) -> &Footprint {
        let footprint = self.footprint.take().unwrap_or_else(|| self.measure_footprint());
        self.footprint.insert(footprint)
    }

    /// The bytes of the arrays of at most `most` bytes that are hotter than `slot`, and that are still in memory.
    pub fn hotter_bytes(&mut self, slot: Value, most: u64) -> u64 {
        self.footprint();
        let Some(footprint) = &self.footprint else { return 0 };
        let hotter = footprint.hottest.iter().take_while(|&&other| other != slot);
        let in_memory = hotter.filter(|&&other| self.function.block(other).is_some());
        in_memory.map(|&other| footprint.array(other).bytes).filter(|&bytes| bytes <= most).sum()
    }

    /// Whether each use of a value is as a place to access. An intrinsic that writes takes its data first.
    pub fn only_addresses(&self, value: Value) -> bool {
        let function = &*self.function;
        function.users(value).take(MOST_READ).all(|user| match (function[user].op, function.operands(user)) {
            (Op::LOAD, _) => true,
            (Op::STORE, [data, _]) | (Op::ATOMICRMW, [_, data]) => *data != value,
            (op, [data, ..]) => op.is_intrinsic() && !function[user].effects.is_empty() && *data != value,
            _ => false,
        })
    }

    fn measure_footprint(&mut self) -> Footprint {
        let line = self.line();
        let mut footprint = Footprint { live_registers: self.peak_of_live_words(&line), ..Footprint::default() };
        footprint.needs_stack = !line.calls.is_empty() || self.reachable().any(|value| self.is_dynamic_alloca(value));
        let slots: Vec<Value> = self.reachable().filter(|&value| self.function[value].op == Op::ALLOCA).collect();
        for slot in slots {
            let array = self.array_use(slot, &line);
            footprint.needs_stack |= array.escapes;
            footprint.stack_bytes = footprint.stack_bytes.saturating_add(array.bytes);
            footprint.arrays.insert(slot, array);
            if !array.escapes {
                footprint.hottest.push(slot);
            }
        }
        footprint.hottest.sort_by_key(|slot| std::cmp::Reverse(footprint.arrays[slot].heat));
        footprint.hottest.truncate(MOST_READ);
        footprint
    }

    fn line(&self) -> Line {
        let (mut line, loops) = (Line::default(), self.loops());
        for instruction in self.reachable() {
            line.places[instruction] = line.length;
            if self.is_call(instruction) {
                line.calls.push(line.length);
            }
            line.length += 1;
        }
        for this in loops.all() {
            let own = loops[this].blocks.iter().map(|&block| self.last_place(block, &line));
            let inner = loops[this].children.iter().map(|&child| line.loops[child].last);
            line.loops[this].last = own.chain(inner).max().unwrap_or(0);
        }
        for this in loops.all().rev() {
            let first = self.function.instructions(loops[this].header).next().map_or(0, |first| line.places[first]);
            let own = (first, line.loops[this].last);
            line.loops[this].outermost = loops[this].parent.map_or(own, |parent| line.loops[parent].outermost);
        }
        line
    }

    fn is_call(&self, instruction: Value) -> bool {
        self.function[instruction].op == Op::OPAQUE && self.annotations.calls_a_function(instruction)
    }

    fn is_dynamic_alloca(&self, instruction: Value) -> bool {
        let node = &self.function[instruction];
        let is_opaque_pointer = node.op == Op::OPAQUE && self.types.address_space(node.ty).is_some();
        is_opaque_pointer && self.annotations.opaque_name(instruction).is_some_and(|name| name == "alloca")
    }

    fn last_place(&self, block: Block, line: &Line) -> usize {
        self.function.terminator(block).map_or(0, |last| line.places[last])
    }

    /// The last place of the loops around `block` that `home` is outside of; 0 if there are none.
    fn end_of_loops_entered(&self, home: Option<Block>, block: Block, line: &Line) -> usize {
        let loops = self.loops();
        let around = std::iter::successors(loops.innermost(block), |&inner| loops[inner].parent).take(MOST_READ);
        let entered = around.take_while(|&this| !home.is_some_and(|home| loops.contains(this, home)));
        entered.last().map_or(0, |outermost| line.loops[outermost].last)
    }

    fn peak_of_live_words(&mut self, line: &Line) -> u64 {
        let mut ends: SecondaryMap<Value, usize> = SecondaryMap::new();
        for &block in &self.flow.order {
            for user in self.function.instructions(block) {
                let mut extend = |value: Value, block: Block, place: usize| {
                    let end_of_loops = self.end_of_loops_entered(self.function.block(value), block, line);
                    ends[value] = ends[value].max(place).max(end_of_loops);
                };
                if self.function[user].op == Op::PHI {
                    self.function
                        .incoming(user)
                        .for_each(|(value, from)| extend(value, from, self.last_place(from, line)));
                } else {
                    self.function.operands(user).iter().for_each(|&value| extend(value, block, line.places[user]));
                }
            }
        }
        let mut changes: Vec<i64> = vec![0; line.length + 1];
        for (value, &end) in ends.iter().filter(|(value, end)| **end > line.places[*value]) {
            let words = self.register_words(value).cast_signed();
            changes[line.places[value]] += words;
            changes[end] -= words;
        }
        let live = changes.into_iter().scan(0, |live: &mut i64, change| {
            *live += change;
            Some(*live)
        });
        live.max().unwrap_or(0).cast_unsigned()
    }

    /// The vector registers that a value takes. Conditions are scalar, but no scalar unit computes with floats.
    fn register_words(&mut self, value: Value) -> u64 {
        let node = self.function[value];
        let entry = self.flow.order.first().copied().filter(|_| node.op == Op::ARGUMENT);
        let Some(block) = self.function.block(value).or(entry) else { return 0 };
        let is_computed_float = self.types.format(node.ty).is_some() && !matches!(node.op, Op::ARGUMENT | Op::LOAD);
        // A constant step becomes an access's immediate offset.
        let is_free =
            self.types.int_width(node.ty) == Some(1) || (self.is_constant_step(value) && self.only_addresses(value));
        if is_free || (!is_computed_float && self.is_uniform(value, block)) {
            return 0;
        }
        self.types.store_size(node.ty).unwrap_or(0).div_ceil(4).min(u32::MAX.into())
    }

    fn is_constant_step(&self, pointer: Value) -> bool {
        let mut indices = self.function.operands(pointer).iter().skip(1);
        self.function[pointer].op == Op::GETELEMENTPTR && indices.all(|&index| self.function.bits(index).is_some())
    }

    fn array_use(&mut self, slot: Value, line: &Line) -> ArrayUse {
        let bytes = self.function[slot].held.and_then(|held| self.types.size(held)).unwrap_or(0);
        let (mut array, mut first, mut last) = (ArrayUse { bytes, ..ArrayUse::default() }, usize::MAX, 0);
        // Each pointer, and whether its offset is a constant.
        let (mut pointers, mut seen) = (vec![(slot, true)], FxHashSet::default());
        while let Some((pointer, is_fixed)) = pointers.pop() {
            for user in Vec::from_iter(self.function.users(pointer)) {
                let Some(block) = self.function.block(user).filter(|&block| self.flow.is_reachable(block)) else {
                    continue;
                };
                if self.underlying_object(user) == Some(slot) {
                    let keeps_offset = self.function[user].op == Op::ADDRSPACECAST || self.is_constant_step(user);
                    if seen.insert(user) {
                        pointers.push((user, is_fixed && keeps_offset));
                    }
                    continue;
                }
                match self.words_accessed(user, pointer) {
                    None => array.escapes = true,
                    Some(0) => {}
                    Some(words) => {
                        self.count_access(&mut array, words, (!is_fixed).then_some(pointer), block);
                        let places = self.places_of_access(user, block, line);
                        (first, last) = (first.min(*places.start()), last.max(*places.end()));
                    }
                }
            }
        }
        let next_call = line.calls.get(line.calls.partition_point(|&call| call < first));
        ArrayUse { lives_across_call: next_call.is_some_and(|&call| call <= last), ..array }
    }

    /// `indexed` is the pointer, if its offset is no constant.
    fn count_access(&mut self, array: &mut ArrayUse, words: u64, indexed: Option<Value>, block: Block) {
        let depth = self.loops().innermost(block).map_or(0, |around| self.loops()[around].depth);
        array.heat = array.heat.saturating_add(TRIPS.saturating_pow(depth));
        if let Some(pointer) = indexed {
            array.indexed_words += words;
            if !self.is_uniform(pointer, block) {
                array.divergent_words += words;
            }
        }
    }

    /// What an access in a loop stores may be read anywhere in that loop, or in one around it.
    fn places_of_access(&self, access: Value, block: Block, line: &Line) -> RangeInclusive<usize> {
        let own = (line.places[access], line.places[access]);
        let (first, last) = self.loops().innermost(block).map_or(own, |around| line.loops[around].outermost);
        first..=last
    }

    /// The words that an instruction reads or writes through a pointer; `None` if the pointer may escape.
    fn words_accessed(&self, user: Value, pointer: Value) -> Option<u64> {
        let (node, operands) = (self.function[user], self.function.operands(user));
        let words = |bytes: u64| bytes.div_ceil(4).min(u32::MAX.into());
        match (node.op, operands) {
            _ if node.flags.intersects(Flags::ORDERED) => None,
            (Op::LOAD, _) => self.types.store_size(node.ty).map(words),
            // Part of a word is merged into it, which reads it first.
            (Op::STORE, &[data, _]) if data != pointer => {
                self.types.store_size(self.function[data].ty).map(|bytes| words(bytes) + u64::from(bytes < 4))
            }
            (op, &[_, _, length, volatile]) if op.name().starts_with("llvm.mem") => {
                let bytes = self.function.bits(length).filter(|_| self.function.bits(volatile) == Some(0))?;
                u64::try_from(bytes).ok().map(words)
            }
            (Op::ICMP, _) => Some(0),
            (op, _) if op.name().starts_with("llvm.lifetime.") || op.name() == "llvm.objectsize" => Some(0),
            _ => self.annotations.only_assumes(user).then_some(0),
        }
    }
}
