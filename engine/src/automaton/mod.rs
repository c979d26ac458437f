//! A trie of the rules' shapes. It proposes the rules that may match at an instruction; the matcher decides.
//!
//! A shape is the tests that a pattern makes, in preorder. Each names the operand that it looks at, so a wildcard costs
//! nothing. The search tries both orders of commutative operands; spelling each order out makes the trie ten times the
//! size, and slow to load. A bottom-up automaton was rejected too: its states grow exponentially.

mod search;
mod shapes;

pub use search::Code;

use patc_dsl::modifiers::{Flags, Predicate};
use patc_dsl::ops::Op;
use patc_dsl::rules::Rule;
use patc_dsl::scalar::Scalar;
use serde::{Deserialize, Serialize};
use std::fmt::Write;
use std::ops::Range;

/// The text of the compiled form, for telling one build's files from another's.
pub const COMPILED_FORM: &str = include_str!("mod.rs");

/// The most tests in one shape. The matcher sees to the rest of a larger pattern.
const MOST_TESTS: usize = 200;

/// An operand of the `parent`th operation that a shape has tested. The root is the one operand of number 0.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
struct Position {
    parent: u8,
    operand: u8,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
enum Test {
    /// It is the value there too: a name that is used twice.
    Same(Position),
    /// It has this type, or is a vector of it.
    Lane(Scalar),
    /// It has at least the [`Flags`] with these bits.
    Flags(u32),
    /// With the predicate's code plus one, or 0 for any. For [`Op::CONSTANT`], with the low bits of a number plus one;
    /// the matcher sorts out those that differ only above them.
    Operation(Op, u64),
}

impl Test {
    fn operation(op: Op, predicate: Option<Predicate>) -> Test {
        Test::Operation(op, predicate.map_or(0, |predicate| u64::from(predicate.0) + 1))
    }

    fn number(low_bits: u32) -> Test {
        Test::Operation(Op::CONSTANT, u64::from(low_bits) + 1)
    }

    /// Whether what passes it takes the next number as a [`Position::parent`].
    fn has_operands(self) -> bool {
        matches!(self, Test::Operation(op, _) if op != Op::CONSTANT)
    }
}

/// State `n` has the edges from `first_edges[n]` to `first_edges[n + 1]`, and likewise rules. State 0 is the start.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Trie {
    first_edges: Vec<u32>,
    first_rules: Vec<u32>,
    /// Sorted within each state. Edge `n` leads to state `n + 1`.
    edges: Vec<(Position, Test)>,
    rules: Vec<u32>,
}

fn span(firsts: &[u32], state: usize) -> Range<usize> {
    firsts[state] as usize..firsts[state + 1] as usize
}

impl Trie {
    /// Whether a search stays within the tables, and ends.
    fn is_well_formed(&self) -> bool {
        let states = self.edges.len() + 1;
        let divides = |firsts: &[u32], count: usize| {
            firsts.len() == states + 1 && firsts.is_sorted() && firsts[states] as usize == count
        };
        // Each level of states ends where the edges of the one before do.
        let next_level = |&end: &usize| Some(self.first_edges[end] as usize + 1);
        divides(&self.first_edges, self.edges.len())
            && divides(&self.first_rules, self.rules.len())
            && self.first_edges[0] == 0
            && std::iter::successors(Some(1), next_level).nth(MOST_TESTS) == Some(states)
    }
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(into = "Trie", try_from = "Trie")]
pub struct Automaton {
    trie: Trie,
    index: search::Index,
}

impl From<Automaton> for Trie {
    fn from(automaton: Automaton) -> Trie {
        automaton.trie
    }
}

impl TryFrom<Trie> for Automaton {
    type Error = &'static str;

    fn try_from(trie: Trie) -> Result<Automaton, &'static str> {
        trie.is_well_formed().then(|| Automaton { index: search::Index::new(&trie), trie }).ok_or("this is no trie")
    }
}

impl Automaton {
    pub fn new(rules: &[Rule]) -> Automaton {
        let trie = shapes::trie(rules);
        Automaton { index: search::Index::new(&trie), trie }
    }

    /// Whether every rule that it can propose is among the first `count`.
    pub fn fits(&self, count: usize) -> bool {
        self.trie.rules.iter().all(|&rule| (rule as usize) < count)
    }

    /// A drawing for Graphviz. Rule and operation names are identifiers, so they need no escaping.
    pub fn to_dot(&self, rules: &[Rule]) -> String {
        let (trie, mut dot) = (&self.trie, "digraph automaton {\n  rankdir=LR;\n  node [shape=point];\n".to_owned());
        // For each state, what to call each operation that was tested on the way to it.
        let mut parents: Vec<Vec<String>> = vec![vec![String::new()]];
        for state in 0..=trie.edges.len() {
            let accepted = trie.rules[span(&trie.first_rules, state)].iter();
            let names: Vec<&str> = accepted.map(|&rule| rules[rule as usize].name.as_str()).collect();
            if !names.is_empty() {
                let _ = writeln!(dot, "  s{state} [shape=box, label=\"{}\"];", names.join("\\n"));
            }
            let before = std::mem::take(&mut parents[state]);
            let path = |at: Position| match at.parent {
                0 => "root".to_owned(),
                parent => format!("{}.{}", before[usize::from(parent)], at.operand),
            };
            for edge in span(&trie.first_edges, state) {
                let (at, test) = trie.edges[edge];
                let wanted = match test {
                    Test::Same(other) => path(other),
                    Test::Lane(scalar) => format!("_: {scalar}"),
                    Test::Flags(bits) => format!("[{}]", Flags::from_bits_truncate(bits).words().join(", ")),
                    Test::Operation(Op::CONSTANT, 0) => "const".to_owned(),
                    Test::Operation(Op::CONSTANT, number) => ((number - 1) as i32).to_string(),
                    Test::Operation(op, 0) => op.name().to_owned(),
                    Test::Operation(op, code) => format!("{}[{}]", op.name(), Predicate(code as u8 - 1).word()),
                };
                let _ = writeln!(dot, "  s{state} -> s{} [label=\"{} is {wanted}\"];", edge + 1, path(at));
                parents.push(before.iter().cloned().chain(test.has_operands().then(|| path(at))).collect());
            }
        }
        dot + "}\n"
    }
}
