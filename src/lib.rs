//! patc applies peephole rules, written in the `.pat` language, to LLVM IR.
//!
//! [`Rules::load`] or [`Rules::parse`] compiles rules, and [`Rules::apply`] runs them on a module:
//!
//! ```
#![doc = include_str!("../examples/apply_rules.rs")]
//! ```
//!
//! # LLVM runs in your process
//!
//! The crate links LLVM 22's shared library. The `patc` command runs LLVM in a separate process, and this API does not:
//!
//! - LLVM's readers can abort or crash on damaged input, above all on bitcode, and nothing can catch that.
//!   For input that you do not trust, run `patc opt`. For the same reason, the API generates no machine code.
//! - The first [`Rules::apply`] sets LLVM's process-wide option `-disable-auto-upgrade-debug-info`, without which
//!   invalid IR that has debug info would abort. Other users of the same library in the process see it too.
//!
//! Items that this documentation does not show serve the command and the plugin, and change without notice.

mod api;
mod bundled;
#[doc(hidden)]
pub mod cli;
mod compiled;
mod explain;
mod faults;
mod files;
mod lsp;
mod messages;
mod rules;
mod stack;
mod suggest;

pub use api::{Error, Options, Output, Rules};
#[doc(hidden)]
pub use {rules::Loaded, stack::with_large_stack};
