//! Applies typed rules to an arena IR. This crate knows no libLLVM, no one GPU and no files.
//!
//! [`rewrite::Rewriter`] is the way in: the [`automaton`] proposes rules at an instruction, an `attempt` runs one through
//! [`evaluate`] and asks the [`analysis`] for its guards, and the rewriter commits the result to the [`ir`].

#![forbid(unsafe_code)]

pub mod analysis;
mod attempt;
pub mod automaton;
pub mod evaluate;
pub mod ir;
mod print;
pub mod rewrite;
pub mod semantics;
pub mod target;
pub mod typing;
