//! The arena IR: a mirror of one LLVM function that remembers what was done to it.
//!
//! What the engine does not understand is an opaque node with operands and effects. Nodes are never freed,
//! so the final difference can be replayed onto the original.

mod edit;
mod function;
mod types;

pub use function::{Block, Function, Hint, Node, Place, Provenance, Value};
pub use types::{Layout, Measure, Natural, Type, TypeData, Types};
