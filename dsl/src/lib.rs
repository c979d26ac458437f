//! The `.pat` language: text to typed rules, and back. This crate knows neither the arena nor libLLVM.
//!
//! The stages are [`parse`], [`load`] (follow `use`), `resolve` (names) and `check` (kinds, types, effects).

pub mod builtins;
mod check;
pub mod diagnostic;
pub mod format;
pub mod limits;
pub mod load;
pub mod mentions;
pub mod modifiers;
mod nesting;
pub mod ops;
pub mod params;
pub mod parse;
pub mod print;
mod resolve;
pub mod rules;
pub mod scalar;
pub mod signature;
mod source;
mod stored;
pub mod syntax;

pub use check::{describe, shared_names};

use diagnostic::Diagnostics;
use load::{Library, Source, Sources};
use rules::Program;

/// A plain number of the language.
pub type Number = dashu_int::IBig;

/// The text of the tables whose rows compiled rules refer to by number, and of the compiled form itself.
pub const COMPILED_FORM: [&str; 6] = [
    include_str!("rules.rs"),
    include_str!("ops.rs"),
    include_str!("intrinsics.txt"),
    include_str!("builtins.rs"),
    include_str!("modifiers.rs"),
    include_str!("scalar.rs"),
];

/// What the front end made of some files. With errors, `program` holds only the rules that have none.
pub struct Analysis {
    pub sources: Sources,
    /// Numbered like the sources.
    pub syntax: Vec<syntax::File>,
    pub program: Program,
    pub diagnostics: Diagnostics,
}

/// Compiles the rules of `roots`, in order, and reports every fault in them and in the files they use.
pub fn analyse(roots: Vec<Source>, library: &dyn Library) -> Analysis {
    let mut diagnostics = Diagnostics::default();
    let (sources, files) = load::load(roots, library, &mut diagnostics);
    let mut program = resolve::resolve(&sources, &files, &mut diagnostics);
    check::check(&mut program, &mut diagnostics);
    Analysis { sources, syntax: files, program, diagnostics }
}
