//! Proves that a rule's result refines what it matches, or finds an input on which it does not.
//!
//! An `attempt` runs the rule on an input that it makes up along the way; each way of doing so is a case. A `run` gives
//! the case's values their meaning, by [`patc_engine::semantics`], as [`term`]s. The `obligation` says what would be
//! wrong, and the `search` asks the [`Solvers`] whether that can be. This crate knows no libLLVM and no one machine.

#![forbid(unsafe_code)]

mod attempt;
mod budget;
mod cache;
mod cases;
pub mod choices;
mod edges;
pub mod example;
mod graph;
pub mod lint;
mod number;
mod obligation;
mod outline;
mod prove;
mod region;
mod report;
mod run;
mod search;
mod separate;
mod solver;
pub mod term;
mod universe;
pub mod verdict;
mod vocabulary;
mod words;
mod world;

pub use cache::Verdicts;
pub use graph::{Instruction, Value, defined};
pub use prove::Prover;
pub use run::{Execution, THREAD_BITS, choose, precedes, with_promises};
pub use solver::{Solvers, Tether};
pub use verdict::{Counterexample, Verdict};

use patc_dsl::ops::Op;
use patc_dsl::scalar::Scalar;
use patc_engine::semantics::Lane;
use term::Term;

/// Any one CPU of a machine.
#[derive(Clone, Copy)]
pub struct Cpu {
    pub generation: Term,
    pub wave_size: Term,
    /// Whether its buffer descriptors have a count of 45 bits, as those of gfx1250 do.
    pub has_long_counts: Term,
    /// Whether some CPU has all of these.
    pub exists: Term,
}

/// Where each part `is_complete` for a call, one that agrees with it in all their `lanes` does the same. Others still may.
pub struct Summary {
    pub lanes: Vec<Lane<Term>>,
    pub is_complete: Term,
}

/// What a proof needs to know of the machines that rules are for.
pub trait Machine: Sync {
    /// `None` if a pointer there is more than an address.
    fn pointer_bits(&self, space: u32) -> Option<u32>;

    /// The address space of an alloca.
    fn stack_space(&self) -> u32;

    fn cpu(&self) -> Cpu;

    /// Whether a CPU has a feature, if the model depends on it.
    fn feature(&self, cpu: Cpu, name: &str) -> Option<Term>;

    /// False if no CPU has the intrinsic with this result, so that no program holds it.
    fn has_intrinsic(&self, op: Op, result: Scalar) -> bool;

    /// One lane of what a call that accesses no memory gives in a thread, if the intrinsic is known.
    fn intrinsic(&self, run: &mut Execution, call: Value, thread: Term, index: usize) -> Option<Lane<Term>>;

    /// All that memory can tell of a call that accesses it, if that is less than its operands.
    fn observe(&self, run: &mut Execution, call: Value) -> Option<Vec<Lane<Term>>>;

    /// Less than that, and far easier to compare. One part is about bits and the other about sums, since no solver is good at both.
    fn summarise(&self, run: &mut Execution, call: Value) -> Option<[Summary; 2]>;

    /// Whether the methods here treat two intrinsics in the same way.
    fn are_alike(&self, a: Op, b: Op) -> bool;

    /// What `assumed(name)` promises of the source, if the promise is known.
    fn promise(&self, run: &mut Execution, name: &str, root: Value) -> Option<Term>;
}
