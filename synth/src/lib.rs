//! From examples and kernels to general, proved rules. This crate knows nothing of the command line.
//!
//! Everything works on a `sketch`, a rule in the making, which `read` makes of IR or of a rule, and `write` turns into
//! text. Searches judge sketches on test values, in a `trial`; only finalists go to the prover, as that text.

#![forbid(unsafe_code)]

mod cheaper;
mod clock;
mod draw;
mod evaluate;
pub mod export;
mod function;
mod generalise;
mod guard;
mod holes;
pub mod infer;
pub mod mend;
pub mod mine;
mod pool;
mod prove;
mod read;
mod sketch;
mod space;
mod term;
mod trial;
mod typing;
mod vocabulary;
mod write;

pub use clock::Deadline;
pub use prove::Workshop;
pub use read::rule::Compiled;
