//! Bounds how deep a stored rule may be.

use crate::limits;
use serde::de::{Deserialize, Deserializer, Error};
use std::cell::Cell;

/// Reads one level of a tree, unless that is deeper than a rule can be, so that no file overflows the stack.
pub(crate) fn nested<'de, D: Deserializer<'de>, T: Deserialize<'de>>(from: D) -> Result<T, D::Error> {
    thread_local!(static DEPTH: Cell<usize> = const { Cell::new(0) });
    let depth = DEPTH.replace(DEPTH.get() + 1);
    let level = if depth < 2 * limits::TERMS { T::deserialize(from) } else { Err(Error::custom("too deep")) };
    DEPTH.set(depth);
    level
}
