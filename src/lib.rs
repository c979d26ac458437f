//! patc applies peephole rules, written in the `.pat` language, to LLVM IR.

mod bundled;
#[doc(hidden)]
pub mod cli;
mod compiled;
mod faults;
mod files;
mod rules;
mod stack;

#[doc(hidden)]
pub use {rules::Loaded, stack::with_large_stack};
