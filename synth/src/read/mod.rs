//! Sketches, from instructions and from rules.

mod assumption;
pub mod instructions;
pub mod pair;
pub mod rule;
