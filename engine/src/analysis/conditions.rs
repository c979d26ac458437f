//! What the branches, switches and assumptions that dominate a spot say of each value.
//!
//! One walk of the dominator tree gives each value a timeline: at which positions in that walk what is known of it
//! changes. An entry sums up all those above it, so a question takes one binary search however deep the nest.
//!
//! A rewritten condition leaves its entries true, since a rewrite changes only what was undefined behaviour.

use super::implied::{Clue, Implied, Relation};
use super::{Dominators, Fact, Flow};
use crate::ir::{Block, Function, Place, Types, Value};
use patc_dsl::modifiers::Predicate;
use patc_dsl::ops::Op;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// The most comparisons with other values that are kept for one: the nearest.
const RELATIONS: usize = 4;

/// Where a question is asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Spot {
    /// Just before an instruction.
    Before(Value),
    /// As control goes from one block to another.
    Edge(Block, Block),
}

/// What conditions say of one value at one spot.
#[derive(Clone, Default)]
pub struct Known {
    pub limit: Option<Fact>,
    relations: SmallVec<[Relation; RELATIONS]>,
    pub excluded: u16,
}

impl Known {
    pub fn add(&mut self, clue: Clue) {
        match clue {
            // Where limits contradict each other no code runs, and either will do.
            Clue::Limit(fact) => self.limit = self.limit.and_then(|limit| limit.meet(&fact)).or(Some(fact)),
            Clue::Relation(relation) => {
                self.relations.truncate(RELATIONS - 1);
                self.relations.insert(0, relation);
            }
            Clue::Excludes(classes) => self.excluded |= classes,
        }
    }

    /// Those whose bound is still in the function.
    pub fn relations(&self, function: &Function) -> impl Iterator<Item = Relation> {
        let current = self.relations.iter().map(|it| Relation { bound: function.current(it.bound), ..*it });
        current.filter(|relation| function.place(relation.bound) != Place::Erased)
    }

    /// `fact` with all this added, given the facts of bounds. `None` if no value can be here.
    pub fn narrow(&self, function: &Function, fact: Fact, mut of: impl FnMut(Value) -> Option<Fact>) -> Option<Fact> {
        let limited = self.limit.map_or(Some(fact), |limit| fact.meet(&limit))?;
        self.relations(function).try_fold(limited, |fact, it| fact.assuming(it.predicate, &of(it.bound)?))
    }
}

/// A block's place in the walk, then a place among its instructions.
type Position = (u32, u32);
/// An index into [`Conditions::entries`].
type Entry = u32;
/// An index into [`Conditions::timelines`].
type Subject = u32;
/// Each entry holds from its position until the next.
type Timeline = SmallVec<[(Position, Option<Entry>); 2]>;
/// What one condition says.
type Entries = SmallVec<[(Subject, Entry); 4]>;

/// The subject that has an entry wherever any other has.
const ANY: Subject = 0;

#[derive(Default)]
pub struct Conditions {
    entries: Vec<Known>,
    subjects: FxHashMap<Value, Subject>,
    timelines: Vec<Timeline>,
    on_edges: FxHashMap<(Subject, Block, Block), Entry>,
    pub has_assumptions: bool,
}

pub fn is_assumption(function: &Function, value: Value) -> bool {
    let node = &function[value];
    !node.effects.is_empty() && node.op.is_intrinsic() && node.op.name() == "llvm.assume"
}

/// New instructions stand before their site, and originals are numbered in order.
fn position(function: &Function, tree: &Dominators, spot: Spot) -> Option<Position> {
    let (block, within) = match spot {
        Spot::Before(instruction) => (function.block(instruction)?, function.site(instruction).as_u32()),
        Spot::Edge(from, _) => (from, u32::MAX),
    };
    tree.subtree(block).next().map(|start| (start, within))
}

impl Conditions {
    pub fn new(function: &Function, types: &Types, flow: &Flow, tree: &Dominators) -> Conditions {
        let conditions = Conditions { timelines: vec![SmallVec::new()], ..Conditions::default() };
        let (open, entering) = Default::default();
        let mut walk = Walk { function, types, implied: Implied::new(function, types), conditions, open, entering };
        for &block in &tree.order {
            walk.enter(block, flow, tree);
            walk.assumptions(block, tree);
            walk.edges(block);
        }
        walk.conditions
    }

    fn entry_at(&self, subject: Subject, position: Position) -> Option<Entry> {
        let timeline = &self.timelines[subject as usize];
        timeline[..timeline.partition_point(|change| change.0 <= position)].last()?.1
    }

    pub fn on(&self, function: &Function, tree: &Dominators, value: Value, spot: Spot) -> Option<&Known> {
        let subject = *self.subjects.get(&value)?;
        let entry = match spot {
            Spot::Edge(from, to) if let Some(&entry) = self.on_edges.get(&(subject, from, to)) => entry,
            _ => self.entry_at(subject, position(function, tree, spot)?)?,
        };
        Some(&self.entries[entry as usize])
    }

    /// Whether any condition dominates an instruction.
    pub fn dominate(&self, function: &Function, tree: &Dominators, instruction: Value) -> bool {
        position(function, tree, Spot::Before(instruction)).and_then(|position| self.entry_at(ANY, position)).is_some()
    }

    /// What was known of `old` is known of the value that replaces it.
    pub fn replace(&mut self, old: Value, new: Value) {
        if let Some(subject) = self.subjects.remove(&old) {
            self.subjects.entry(new).or_insert(subject);
        }
    }
}

struct Walk<'a> {
    function: &'a Function,
    types: &'a Types,
    implied: Implied<'a>,
    conditions: Conditions,
    /// The changes in force, innermost last: where each ends, and the entry that it hides.
    open: Vec<(u32, Subject, Option<Entry>)>,
    /// The entries of each conditional edge.
    entering: FxHashMap<(Block, Block), Entries>,
}

impl Walk<'_> {
    fn latest(&self, subject: Subject) -> Option<Entry> {
        self.conditions.timelines[subject as usize].last()?.1
    }

    /// Makes entries of the clues found so far, each on top of what is known here.
    fn take_clues(&mut self) -> Entries {
        let mut made = Entries::new();
        let mut clues = std::mem::take(&mut self.implied.clues);
        for (value, clue) in clues.drain(..) {
            let Conditions { subjects, timelines, .. } = &mut self.conditions;
            let subject = *subjects.entry(value).or_insert_with(|| {
                timelines.push(SmallVec::new());
                timelines.len() as Subject - 1
            });
            let entry = made.iter().find(|other| other.0 == subject).map(|other| other.1).unwrap_or_else(|| {
                let above = self.latest(subject).map(|entry| self.conditions.entries[entry as usize].clone());
                self.conditions.entries.push(above.unwrap_or_default());
                made.push((subject, self.conditions.entries.len() as Entry - 1));
                self.conditions.entries.len() as Entry - 1
            });
            self.conditions.entries[entry as usize].add(clue);
        }
        self.implied.clues = clues;
        made
    }

    /// Puts entries in force from `start` until the walk comes to block number `end`.
    fn begin(&mut self, entries: &[(Subject, Entry)], start: Position, end: u32) {
        for (subject, entry) in entries.iter().copied().chain(entries.last().map(|last| (ANY, last.1))) {
            self.open.push((end, subject, self.latest(subject)));
            self.conditions.timelines[subject as usize].push((start, Some(entry)));
        }
    }

    fn enter(&mut self, block: Block, flow: &Flow, tree: &Dominators) {
        let subtree = tree.subtree(block);
        while let Some((_, subject, hidden)) = self.open.pop_if(|change| change.0 <= subtree.start) {
            self.conditions.timelines[subject as usize].push(((subtree.start, 0), hidden));
        }
        let Some(parent) = tree.parent(block) else { return };
        let Some(entries) = self.entering.remove(&(parent, block)) else { return };
        let is_other_way_in = |&from: &Block| from != parent && flow.is_reachable(from) && !tree.dominates(block, from);
        if !flow.predecessors(block).iter().any(is_other_way_in) {
            self.begin(&entries, (subtree.start, 0), subtree.end);
        }
    }

    fn assumptions(&mut self, block: Block, tree: &Dominators) {
        let (function, subtree) = (self.function, tree.subtree(block));
        for assumption in function.instructions(block).filter(|&value| is_assumption(function, value)) {
            self.conditions.has_assumptions = true;
            self.implied.learn(function.operands(assumption)[0], Fact::constant(1, 1));
            let entries = self.take_clues();
            self.begin(&entries, (subtree.start, function.site(assumption).as_u32() + 1), subtree.end);
        }
    }

    fn edges(&mut self, from: Block) {
        let Some(last) = self.function.terminator(from) else { return };
        match (self.function[last].op, self.function.operands(last), self.function.successors(from)) {
            (Op::BRANCH, &[condition], &[taken, not_taken]) if taken != not_taken => {
                self.edge(from, taken, condition, Fact::constant(1, 1));
                self.edge(from, not_taken, condition, Fact::constant(1, 0));
            }
            (Op::SWITCH, [key, cases @ ..], [default, targets @ ..]) => {
                for (to, fact) in self.switch_facts(*key, cases, *default, targets).unwrap_or_default() {
                    self.edge(from, to, *key, fact);
                }
            }
            _ => {}
        }
    }

    /// What holds of a switch's key on the way to each block.
    fn switch_facts(&self, key: Value, cases: &[Value], default: Block, to: &[Block]) -> Option<Vec<(Block, Fact)>> {
        let width = self.types.int_width(self.function[key].ty)?;
        let cases = cases.iter().map(|&case| Some(Fact::constant(width, self.function.bits(case)?)));
        let mut facts: Vec<(Block, Fact)> = to.iter().copied().zip(cases.collect::<Option<Vec<Fact>>>()?).collect();
        facts.sort_unstable_by_key(|case| case.1.one);
        let mut inward = facts.iter().chain(facts.iter().rev());
        let rest = inward.try_fold(Fact::unknown(width), |rest, case| rest.assuming(Predicate::NE, &case.1));
        facts.extend(rest.map(|rest| (default, rest)));
        facts.sort_by_key(|case| case.0);
        let joined = |same: &[(Block, Fact)]| same[1..].iter().fold(same[0], |all, case| (all.0, all.1.join(&case.1)));
        Some(facts.chunk_by(|a, b| a.0 == b.0).map(joined).collect())
    }

    fn edge(&mut self, from: Block, to: Block, value: Value, fact: Fact) {
        self.implied.learn(value, fact);
        let entries = self.take_clues();
        if self.function.instructions(to).next().is_some_and(|first| self.function[first].op == Op::PHI) {
            self.conditions.on_edges.extend(entries.iter().map(|&(subject, entry)| ((subject, from, to), entry)));
        }
        self.entering.insert((from, to), entries);
    }
}
