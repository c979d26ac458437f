//! The words between an operation's square brackets: flags and predicates.

use serde::{Deserialize, Serialize};

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
    pub struct Flags: u32 {
        // The fast-math flags have the bits that LLVM's C API gives them.
        const REASSOC = 1 << 0;
        const NNAN = 1 << 1;
        const NINF = 1 << 2;
        const NSZ = 1 << 3;
        const ARCP = 1 << 4;
        const CONTRACT = 1 << 5;
        const AFN = 1 << 6;
        const FAST = (1 << 7) - 1;
        const NUW = 1 << 7;
        const NSW = 1 << 8;
        const EXACT = 1 << 9;
        const DISJOINT = 1 << 10;
        const NNEG = 1 << 11;
        const SAMESIGN = 1 << 12;
        const NUSW = 1 << 13;
        /// Implies `nusw`.
        const INBOUNDS = 1 << 14 | 1 << 13;
        const VOLATILE = 1 << 15;
        const ATOMIC = 1 << 16;
    }
}

impl Flags {
    /// The flags that a plain access lacks. A pattern must have exactly the access's.
    pub const ORDERED: Flags = Flags::VOLATILE.union(Flags::ATOMIC);

    pub fn from_word(word: &str) -> Option<Flags> {
        let spells = |name: &str| name.bytes().map(|letter| letter.to_ascii_lowercase()).eq(word.bytes());
        <Flags as bitflags::Flags>::FLAGS.iter().find(|flag| spells(flag.name())).map(|flag| *flag.value())
    }

    /// Every word that stands for some of these flags.
    pub fn words(self) -> Vec<String> {
        let named = <Flags as bitflags::Flags>::FLAGS.iter().filter(|flag| self.contains(*flag.value()));
        named.map(|flag| flag.name().to_ascii_lowercase()).collect()
    }

    /// The fewest words that spell these flags.
    pub fn spelling(self) -> Vec<String> {
        let is_implied = |word: &String| {
            let flag = Flags::from_word(word).unwrap_or_default();
            [Flags::FAST, Flags::INBOUNDS].iter().any(|&set| self.contains(set) && set.contains(flag) && set != flag)
        };
        self.words().into_iter().filter(|word| !is_implied(word)).collect()
    }
}

/// Which list of predicates an operation chooses from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    Integer,
    Float,
    /// The operations of `atomicrmw`.
    Update,
}

impl Family {
    /// The first code, and the words in LLVM's order.
    fn row(self) -> (u8, &'static [&'static str]) {
        const FLOAT: [&str; 16] = [
            "false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "uno", "ueq", "ugt", "uge", "ult", "ule", "une",
            "true",
        ];
        const UPDATE: [&str; 21] = [
            "xchg",
            "add",
            "sub",
            "and",
            "nand",
            "or",
            "xor",
            "max",
            "min",
            "umax",
            "umin",
            "fadd",
            "fsub",
            "fmax",
            "fmin",
            "fmaximum",
            "fminimum",
            "uinc_wrap",
            "udec_wrap",
            "usub_cond",
            "usub_sat",
        ];
        match self {
            Family::Float => (0, &FLOAT),
            Family::Integer => (32, &["eq", "ne", "ugt", "uge", "ult", "ule", "sgt", "sge", "slt", "sle"]),
            Family::Update => (64, &UPDATE),
        }
    }

    pub fn words(self) -> &'static [&'static str] {
        self.row().1
    }

    pub fn predicates(self) -> impl Iterator<Item = Predicate> {
        let (first, words) = self.row();
        (first..first + words.len() as u8).map(Predicate)
    }

    pub fn predicate(self, word: &str) -> Option<Predicate> {
        self.predicates().find(|predicate| predicate.word() == word)
    }
}

/// A comparison, numbered as in LLVM's `CmpInst`, or 64 plus an operation of `AtomicRMWInst`.
///
/// A float comparison's four bits say whether it holds when unordered, less, greater and equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Predicate(pub u8);

impl Predicate {
    pub const EQ: Predicate = Predicate(32);
    pub const NE: Predicate = Predicate(33);
    pub const UGT: Predicate = Predicate(34);
    pub const UGE: Predicate = Predicate(35);
    pub const ULT: Predicate = Predicate(36);
    pub const ULE: Predicate = Predicate(37);
    pub const SGT: Predicate = Predicate(38);
    pub const SGE: Predicate = Predicate(39);
    pub const SLT: Predicate = Predicate(40);
    pub const SLE: Predicate = Predicate(41);

    /// The comparison that a reserved word names; the integer one where both families have the word.
    pub fn from_word(word: &str) -> Option<Predicate> {
        Family::Integer.predicate(word).or_else(|| Family::Float.predicate(word))
    }

    pub fn family(self) -> Family {
        match self.0 {
            0..32 => Family::Float,
            32..64 => Family::Integer,
            _ => Family::Update,
        }
    }

    pub fn word(self) -> &'static str {
        let (first, words) = self.family().row();
        words.get(usize::from(self.0 - first)).copied().unwrap_or_default()
    }

    pub fn is_signed(self) -> bool {
        (Self::SGT.0..=Self::SLE.0).contains(&self.0)
    }

    /// The comparison that gives the same answer with its operands exchanged.
    #[inline]
    pub fn swapped(self) -> Predicate {
        Predicate(match self.0 {
            code @ 0..16 => code & 0b1001 | (code & 0b0100) >> 1 | (code & 0b0010) << 1,
            code @ 34..42 => 34 + ((code - 34) ^ 0b10),
            code => code,
        })
    }

    /// The comparison that gives the opposite answer.
    pub fn inverse(self) -> Predicate {
        Predicate(match self.0 {
            code @ 0..16 => code ^ 0b1111,
            code @ 32..34 => code ^ 1,
            code @ 34..42 => 34 + ((code - 34) ^ 0b11),
            code => code,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn swapping_and_inverting_follow_the_language_reference() {
        let rows = [
            (Family::Integer, "eq", "eq", "ne"),
            (Family::Integer, "ugt", "ult", "ule"),
            (Family::Integer, "ule", "uge", "ugt"),
            (Family::Integer, "slt", "sgt", "sge"),
            (Family::Float, "olt", "ogt", "uge"),
            (Family::Float, "une", "une", "oeq"),
            (Family::Float, "ord", "ord", "uno"),
        ];
        for (family, word, swapped, inverse) in rows {
            let predicate = family.predicate(word).unwrap();
            assert_eq!((predicate.swapped().word(), predicate.inverse().word()), (swapped, inverse));
        }
    }
}
