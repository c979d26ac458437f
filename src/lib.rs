//! patc applies peephole rules, written in the `.pat` language, to LLVM IR.

mod bundled;
#[doc(hidden)]
pub mod cli;
mod compiled;
mod faults;
mod files;
mod rules;

#[doc(hidden)]
pub use rules::Loaded;
