//! The stated limits of the language, each well above what people write.

/// Bytes in one rule file.
pub const FILE_BYTES: usize = 16 << 20;
/// Levels of nesting in one term. Each operator of a chain such as `a + b + c` is a level.
pub const NESTING: usize = 200;
/// Terms in one rule or def, once named patterns are written out.
pub const TERMS: usize = 4096;
/// Operations that one `{a, b}` set names.
pub const SET_SIZE: usize = 1024;
/// Files in one chain of `use` lines.
pub const USE_DEPTH: usize = 64;
/// Bits in a plain number.
pub const NUMBER_BITS: usize = 4096;
/// Bits in an integer lane that a rule can match or build.
pub const INT_BITS: u32 = 128;
/// Lanes in a vector that a rule can match or build.
pub const LANES: u32 = 4096;
/// Incoming values of a phi that a rule can look into.
pub const EDGES: usize = 1024;
/// Calls of defs in progress at once.
pub const DEF_DEPTH: usize = 512;
/// Steps of matching and evaluation that one rule may take at one instruction.
pub const STEPS: u32 = 2_000_000;
