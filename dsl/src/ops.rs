//! The table of operations: one row gives an operation's name, types, flags and effects.
//!
//! Intrinsics come from `intrinsics.txt`, which `tests/intrinsics.rs` generates from LLVM's own tables.

use crate::modifiers::{Family, Flags, Predicate};
use crate::signature::{Class, Element, Shape, Signature};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use std::fmt;
use std::sync::{LazyLock, OnceLock};

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "u16")]
pub struct Op(u16);

impl TryFrom<u16> for Op {
    type Error = &'static str;

    fn try_from(row: u16) -> Result<Op, &'static str> {
        if usize::from(row) < TABLE.rows.len() { Ok(Op(row)) } else { Err("there is no such operation") }
    }
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Effects: u8 {
        const READS = 1;
        /// Writes memory, or has another effect that keeps it alive when its value is unused.
        const WRITES = 2;
        const CONVERGENT = 4;
        const MEMORY = 3;
    }
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Traits: u16 {
        /// The first two operands may be exchanged, with the predicate swapped.
        const COMMUTATIVE = 1;
        /// Reads its operands as signed numbers.
        const SIGNED = 1 << 1;
        /// A rule can match it but not build it.
        const MATCH_ONLY = 1 << 2;
        /// A node of the arena that rules cannot name.
        const INTERNAL = 1 << 3;
        const WIDENS = 1 << 4;
        const NARROWS = 1 << 5;
        /// Accesses memory through a pointer with an alignment.
        const ALIGNED = 1 << 6;
        const READS = 1 << 7;
        const WRITES = 1 << 8;
        const CONVERGENT = 1 << 9;
    }
}

pub struct Info {
    pub name: &'static str,
    /// The flags that it can carry.
    pub flags: Flags,
    pub traits: Traits,
    /// The signature, in the notation of [`crate::signature`].
    pub types: &'static str,
    signature: OnceLock<Signature>,
}

const INT_BINARY: &str = "L0*I0 L0*I0 -> L0*I0";
const FLOAT_BINARY: &str = "L0*F0 L0*F0 -> L0*F0";

/// A row without a signature is an intrinsic that Rust code names; the generated table fills it in.
macro_rules! operations {
    ($($constant:ident $name:literal [$($flag:ident)*] [$($trait:ident)*] $types:expr;)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Row { $($constant),* }

        impl Op {
            $(pub const $constant: Op = Op(Row::$constant as u16);)*
        }

        fn written_rows() -> Vec<Info> {
            vec![$(Info {
                name: $name,
                flags: Flags::empty() $(| Flags::$flag)*,
                traits: Traits::empty() $(| Traits::$trait)*,
                types: $types,
                signature: OnceLock::new(),
            }),*]
        }
    };
}

operations! {
    ADD "add" [NUW NSW] [COMMUTATIVE] INT_BINARY;
    SUB "sub" [NUW NSW] [] INT_BINARY;
    MUL "mul" [NUW NSW] [COMMUTATIVE] INT_BINARY;
    UDIV "udiv" [EXACT] [] INT_BINARY;
    SDIV "sdiv" [EXACT] [SIGNED] INT_BINARY;
    UREM "urem" [] [] INT_BINARY;
    SREM "srem" [] [SIGNED] INT_BINARY;
    SHL "shl" [NUW NSW] [] INT_BINARY;
    LSHR "lshr" [EXACT] [] INT_BINARY;
    ASHR "ashr" [EXACT] [] INT_BINARY;
    AND "and" [] [COMMUTATIVE] INT_BINARY;
    OR "or" [DISJOINT] [COMMUTATIVE] INT_BINARY;
    XOR "xor" [] [COMMUTATIVE] INT_BINARY;
    FNEG "fneg" [FAST] [] "L0*F0 -> L0*F0";
    FADD "fadd" [FAST] [COMMUTATIVE] FLOAT_BINARY;
    FSUB "fsub" [FAST] [] FLOAT_BINARY;
    FMUL "fmul" [FAST] [COMMUTATIVE] FLOAT_BINARY;
    FDIV "fdiv" [FAST] [] FLOAT_BINARY;
    FREM "frem" [FAST] [] FLOAT_BINARY;
    ICMP "icmp" [SAMESIGN] [COMMUTATIVE] "L0*C0 L0*C0 -> L0*i1";
    FCMP "fcmp" [FAST] [COMMUTATIVE] "L0*F0 L0*F0 -> L0*i1";
    SELECT "select" [FAST] [] "L1*i1 L0*A0 L0*A0 -> L0*A0";
    FREEZE "freeze" [] [] "L0*A0 -> L0*A0";
    TRUNC "trunc" [NUW NSW] [NARROWS] "L0*I1 -> L0*I0";
    ZEXT "zext" [NNEG] [WIDENS] "L0*I1 -> L0*I0";
    SEXT "sext" [] [WIDENS SIGNED] "L0*I1 -> L0*I0";
    FPTRUNC "fptrunc" [FAST] [NARROWS] "L0*F1 -> L0*F0";
    FPEXT "fpext" [FAST] [WIDENS] "L0*F1 -> L0*F0";
    FPTOUI "fptoui" [] [] "L0*F1 -> L0*I0";
    FPTOSI "fptosi" [] [] "L0*F1 -> L0*I0";
    UITOFP "uitofp" [NNEG] [] "L0*I1 -> L0*F0";
    SITOFP "sitofp" [] [SIGNED] "L0*I1 -> L0*F0";
    PTRTOINT "ptrtoint" [] [] "L0*P1 -> L0*I0";
    PTRTOADDR "ptrtoaddr" [] [] "L0*P1 -> L0*I0";
    INTTOPTR "inttoptr" [] [] "L0*I1 -> L0*P0";
    BITCAST "bitcast" [] [] "L1*A1 -> L0*A0";
    ADDRSPACECAST "addrspacecast" [] [] "L0*P1 -> L0*P0";
    EXTRACTELEMENT "extractelement" [] [] "V0*A0 I1 -> A0";
    INSERTELEMENT "insertelement" [] [] "V0*A0 A0 I1 -> V0*A0";
    SHUFFLEVECTOR "shufflevector" [] [] "V1*A0 V1*A0 V0*i32! -> V0*A0";
    EXTRACTVALUE "extractvalue" [] [] "A1 i32! i32!... -> L0*A0";
    INSERTVALUE "insertvalue" [] [] "A0 L1*A1 i32! i32!... -> A0";
    GETELEMENTPTR "getelementptr" [INBOUNDS NUW] [SIGNED] "L0*P0 L1*I1... -> L2*P0";
    LOAD "load" [VOLATILE ATOMIC] [ALIGNED READS] "P1 -> L0*A0";
    STORE "store" [VOLATILE ATOMIC] [ALIGNED WRITES] "L0*A0 P1 -> void";
    ATOMICRMW "atomicrmw" [VOLATILE] [MATCH_ONLY ALIGNED READS WRITES] "P1 L0*A0 -> L0*A0";
    CMPXCHG "cmpxchg" [VOLATILE] [MATCH_ONLY ALIGNED READS WRITES] "P1 C0 C0 -> {C0,i1}";
    FENCE "fence" [] [MATCH_ONLY READS WRITES] "-> void";
    ALLOCA "alloca" [] [MATCH_ONLY] "-> P0";
    GLOBAL "global" [] [MATCH_ONLY] "-> P0";
    ARGUMENT "argument" [] [MATCH_ONLY] "-> L0*A0";

    CONSTANT "constant" [] [INTERNAL] "-> ?";
    POISON "poison" [] [INTERNAL] "-> ?";
    UNDEF "undef" [] [INTERNAL] "-> ?";
    NULL "null" [] [INTERNAL] "-> ?";
    LANES "constant vector" [] [INTERNAL] "?... -> ?";
    PHI "phi" [FAST] [INTERNAL] "L0*A0 -> L0*A0";
    BRANCH "br" [] [INTERNAL] "?... -> ?";
    SWITCH "switch" [] [INTERNAL] "?... -> ?";
    OPAQUE "opaque" [] [INTERNAL] "?... -> ?";

    UMIN "llvm.umin" [] [COMMUTATIVE] "";
    UMAX "llvm.umax" [] [COMMUTATIVE] "";
    SMIN "llvm.smin" [] [COMMUTATIVE SIGNED] "";
    SMAX "llvm.smax" [] [COMMUTATIVE SIGNED] "";
    ABS "llvm.abs" [] [SIGNED] "";
    CTPOP "llvm.ctpop" [] [] "";
    CTLZ "llvm.ctlz" [] [] "";
    CTTZ "llvm.cttz" [] [] "";
    BSWAP "llvm.bswap" [] [] "";
    BITREVERSE "llvm.bitreverse" [] [] "";
    FSHL "llvm.fshl" [] [] "";
    FSHR "llvm.fshr" [] [] "";
    UADD_SAT "llvm.uadd.sat" [] [COMMUTATIVE] "";
    SADD_SAT "llvm.sadd.sat" [] [COMMUTATIVE SIGNED] "";
    USUB_SAT "llvm.usub.sat" [] [] "";
    SSUB_SAT "llvm.ssub.sat" [] [SIGNED] "";
    USHL_SAT "llvm.ushl.sat" [] [] "";
    SSHL_SAT "llvm.sshl.sat" [] [SIGNED] "";
    UCMP "llvm.ucmp" [] [] "L0*I1 L0*I1 -> L0*I0";
    SCMP "llvm.scmp" [] [SIGNED] "L0*I1 L0*I1 -> L0*I0";
    UADD_WITH_OVERFLOW "llvm.uadd.with.overflow" [] [COMMUTATIVE] "";
    SADD_WITH_OVERFLOW "llvm.sadd.with.overflow" [] [COMMUTATIVE SIGNED] "";
    SSUB_WITH_OVERFLOW "llvm.ssub.with.overflow" [] [SIGNED] "";
    UMUL_WITH_OVERFLOW "llvm.umul.with.overflow" [] [COMMUTATIVE] "";
    SMUL_WITH_OVERFLOW "llvm.smul.with.overflow" [] [COMMUTATIVE SIGNED] "";
    FABS "llvm.fabs" [] [] "";
    COPYSIGN "llvm.copysign" [] [] "";
    FMA "llvm.fma" [] [COMMUTATIVE] "";
    FMULADD "llvm.fmuladd" [] [COMMUTATIVE] "";
    MEMCPY "llvm.memcpy" [] [] "";
    MEMMOVE "llvm.memmove" [] [] "";
    MEMSET "llvm.memset" [] [] "";
}

struct Table {
    rows: Vec<Info>,
    by_name: FxHashMap<&'static str, Op>,
}

static TABLE: LazyLock<Table> = LazyLock::new(|| {
    let mut rows = written_rows();
    let mut by_name: FxHashMap<&str, Op> = (0..).zip(&rows).map(|(index, row)| (row.name, Op(index))).collect();
    for line in include_str!("intrinsics.txt").lines().filter(|line| !line.starts_with('#')) {
        let mut columns = line.splitn(3, ' ');
        let [name, letters, types] = std::array::from_fn(|_| columns.next().unwrap_or_default());
        let op = *by_name.entry(name).or_insert_with(|| {
            rows.push(Info { name, flags: Flags::empty(), traits: Traits::empty(), types, signature: OnceLock::new() });
            Op(rows.len() as u16 - 1)
        });
        let row = &mut rows[op.index()];
        row.flags = Flags::FAST;
        row.types = if row.types.is_empty() { types } else { row.types };
        for (letter, meaning) in
            [('r', Traits::READS), ('w', Traits::WRITES), ('v', Traits::CONVERGENT), ('c', Traits::COMMUTATIVE)]
        {
            row.traits |= if letters.contains(letter) { meaning } else { Traits::empty() };
        }
    }
    by_name.retain(|_, op| !rows[op.index()].traits.contains(Traits::INTERNAL));
    Table { rows, by_name }
});

impl Op {
    pub fn from_name(name: &str) -> Option<Op> {
        TABLE.by_name.get(name).copied()
    }

    /// Every operation that a rule can name, in the table's order.
    pub fn all() -> impl Iterator<Item = Op> {
        (0..TABLE.rows.len() as u16).map(Op).filter(|op| !op.is(Traits::INTERNAL))
    }

    pub fn index(self) -> usize {
        usize::from(self.0)
    }

    #[inline]
    pub fn info(self) -> &'static Info {
        &TABLE.rows[self.index()]
    }

    pub fn name(self) -> &'static str {
        self.info().name
    }

    #[inline]
    pub fn signature(self) -> &'static Signature {
        self.info().signature.get_or_init(|| Signature::parse(self.info().types))
    }

    #[inline]
    pub fn is(self, traits: Traits) -> bool {
        self.info().traits.intersects(traits)
    }

    pub fn is_intrinsic(self) -> bool {
        self >= Op::UMIN
    }

    #[inline]
    pub fn effects(self) -> Effects {
        let mut effects = Effects::empty();
        effects.set(Effects::READS, self.is(Traits::READS));
        effects.set(Effects::WRITES, self.is(Traits::WRITES));
        effects.set(Effects::CONVERGENT, self.is(Traits::CONVERGENT));
        effects
    }

    /// The flags that some instance of it can carry. A call has fast-math flags only if it gives floats.
    pub fn flags(self) -> Flags {
        let gives_floats = || match self.signature().result {
            Shape::Of(_, Element::Exactly(scalar)) => Class::of(scalar) == Class::FLOAT,
            Shape::Of(_, Element::Variable { class, .. }) => class.contains(Class::FLOAT),
            _ => false,
        };
        if self.is_intrinsic() && !gives_floats() { Flags::empty() } else { self.info().flags }
    }

    pub fn family(self) -> Option<Family> {
        match self {
            Op::ICMP => Some(Family::Integer),
            Op::FCMP => Some(Family::Float),
            Op::ATOMICRMW => Some(Family::Update),
            _ => None,
        }
    }

    /// Whether this operand is an index or a length, where a plain number needs no type to be given.
    pub fn is_index(self, operand: usize) -> bool {
        match self {
            Op::EXTRACTELEMENT => operand == 1,
            Op::INSERTELEMENT | Op::MEMCPY | Op::MEMMOVE | Op::MEMSET => operand == 2,
            _ => self == Op::GETELEMENTPTR && operand > 0,
        }
    }

    /// Whether a plain number must fit as signed to be an operand of it.
    #[inline]
    pub fn reads_signed(self, flags: Flags, predicate: Option<Predicate>) -> bool {
        self.is(Traits::SIGNED) || flags.contains(Flags::NSW) || predicate.is_some_and(|p| p.is_signed())
    }
}

impl fmt::Debug for Op {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())
    }
}
