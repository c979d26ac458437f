//! A hash table of pointers in which neighbours in memory stay neighbours.
//!
//! An instruction mostly lies next to the one before it, and uses recent ones. With an ordinary hash, each would be a
//! cache miss once a function outgrows the cache.

use rustc_hash::FxBuildHasher;
use std::collections::HashMap;
use std::hash::{BuildHasher, BuildHasherDefault, Hasher};

pub type ByAddress<P, V> = HashMap<P, V, BuildHasherDefault<PageHasher>>;

#[derive(Default)]
pub struct PageHasher(usize);

impl Hasher for PageHasher {
    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.0 = self.0.rotate_left(8) ^ usize::from(byte));
    }

    fn write_usize(&mut self, address: usize) {
        self.0 = address;
    }

    /// The low bits choose a bucket: one at random for a page, and the next for each 64 bytes into it. The high bits
    /// tell apart what lands together.
    fn finish(&self) -> u64 {
        let (page, within) = (self.0 >> 12, self.0 as u64 & 0xfff);
        FxBuildHasher.hash_one(page).wrapping_add(within >> 6).wrapping_add(within << 53)
    }
}
