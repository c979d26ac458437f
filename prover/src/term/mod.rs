//! Bit-vector terms, simplified as they are made. Equal terms are one term, and known operands fold by [`Concrete`].
//!
//! [`Bits`] makes literals out of nothing, so the terms live in a table of the thread, which each case empties.

mod float;
mod simplify;
mod tape;

pub use tape::Tape;

use dashu_int::ops::{BitTest, RemEuclid};
use dashu_int::{IBig, UBig};
use patc_engine::semantics::{Binary, Bits, Concrete, Float};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::{SmallVec, smallvec};
use std::cell::RefCell;

/// A bit-vector of any width. One of width 1 is a truth value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Term {
    index: u32,
    width: u32,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Kind {
    Literal(UBig),
    Variable(u32),
    Binary(Binary, Term, Term),
    /// The bits from this one up.
    Extract(Term, u32),
    /// With the sign, or with zeros.
    Extend(Term, bool),
    /// The high bits, then the low.
    Concat(Term, Term),
    Choose(Term, Term, Term),
    /// Whether a product, signed or not, does not fit.
    Overflows(bool, Term, Term),
    /// A NaN result is always [`quiet_nan`].
    Float(Float, SmallVec<[Term; 3]>),
}

#[derive(Default)]
struct Table {
    kinds: Vec<Kind>,
    indices: FxHashMap<(Kind, u32), u32>,
}

thread_local! {
    static TABLE: RefCell<Table> = RefCell::default();
}

/// What some variables stand for.
pub type Assignment = FxHashMap<Term, Term>;

pub const FALSE: Term = Term { index: 0, width: 1 };
pub const TRUE: Term = Term { index: 1, width: 1 };

/// Forgets every term of this thread.
pub fn reset() {
    TABLE.with_borrow_mut(|table| {
        table.kinds.clear();
        table.indices.clear();
    });
    for bit in [UBig::ZERO, UBig::ONE] {
        Term::new(Kind::Literal(bit), 1);
    }
}

pub fn all(terms: impl IntoIterator<Item = Term>) -> Term {
    terms.into_iter().fold(TRUE, |all, term| all & term)
}

pub fn any(terms: impl IntoIterator<Item = Term>) -> Term {
    terms.into_iter().fold(FALSE, |any, term| any | term)
}

/// Each term in `roots`, once, after its operands.
pub fn in_order(roots: &[Term]) -> Vec<Term> {
    let (mut seen, mut pending) = (FxHashSet::default(), roots.to_vec());
    while let Some(term) = pending.pop() {
        if seen.insert(term) {
            pending.extend(term.operands());
        }
    }
    let mut terms: Vec<Term> = seen.into_iter().collect();
    terms.sort_unstable();
    terms
}

pub fn variables(roots: &[Term]) -> Vec<Term> {
    in_order(roots).into_iter().filter(|term| matches!(term.kind(), Kind::Variable(_))).collect()
}

impl Term {
    fn new(kind: Kind, width: u32) -> Term {
        TABLE.with_borrow_mut(|Table { kinds, indices }| {
            let index = *indices.entry((kind, width)).or_insert_with_key(|key| {
                kinds.push(key.0.clone());
                kinds.len() as u32 - 1
            });
            Term { index, width }
        })
    }

    pub fn fresh(width: u32) -> Term {
        Term::new(Kind::Variable(TABLE.with_borrow(|table| table.kinds.len() as u32)), width)
    }

    /// The low bits of a number.
    pub fn number(width: u32, number: &IBig) -> Term {
        Term::new(Kind::Literal(number.rem_euclid(IBig::ONE << width as usize)), width)
    }

    pub fn kind(self) -> Kind {
        TABLE.with_borrow(|table| table.kinds[self.index as usize].clone())
    }

    pub fn known(self) -> Option<UBig> {
        if let Kind::Literal(value) = self.kind() { Some(value) } else { None }
    }

    /// A literal's value, read as signed or as unsigned.
    pub fn read(self, signed: bool) -> Option<IBig> {
        let value = self.known()?;
        let negative = signed && value.bit(self.width as usize - 1);
        Some(IBig::from(value) - (IBig::from(negative) << self.width as usize))
    }

    pub fn concrete(self) -> Option<Concrete> {
        let value = u128::try_from(self.known()?).ok()?;
        (self.width <= 128).then_some(Concrete { width: self.width, value })
    }

    pub fn operands(self) -> SmallVec<[Term; 3]> {
        match self.kind() {
            Kind::Literal(_) | Kind::Variable(_) => smallvec![],
            Kind::Extract(a, _) | Kind::Extend(a, _) => smallvec![a],
            Kind::Binary(_, a, b) | Kind::Concat(a, b) | Kind::Overflows(_, a, b) => smallvec![a, b],
            Kind::Choose(a, b, c) => smallvec![a, b, c],
            Kind::Float(_, operands) => operands,
        }
    }

    /// This term with some variables replaced. With a literal for each, that is concrete evaluation.
    pub fn substitute(self, assignment: &Assignment) -> Term {
        if assignment.is_empty() {
            return self;
        }
        let mut done = assignment.clone();
        for term in in_order(&[self]) {
            let new = match term.kind() {
                Kind::Literal(_) | Kind::Variable(_) => term,
                Kind::Binary(op, a, b) => done[&a].binary(op, &done[&b]),
                Kind::Extract(a, low) => done[&a].extract(low, term.width),
                Kind::Extend(a, signed) => done[&a].resize(term.width, signed),
                Kind::Concat(a, b) => done[&a].concat(done[&b]),
                Kind::Choose(a, b, c) => done[&a].choose(&done[&b], &done[&c]),
                Kind::Overflows(signed, a, b) => done[&a].overflows(Binary::Mul, signed, &done[&b]),
                Kind::Float(op, operands) => Term::float(op, &operands.iter().map(|it| &done[it]).collect::<Vec<_>>()),
            };
            done.entry(term).or_insert(new);
        }
        done[&self]
    }

    pub fn with(self, variable: Term, value: Term) -> Term {
        self.substitute(&Assignment::from_iter([(variable, value)]))
    }

    pub fn implies(self, other: Term) -> Term {
        !self | other
    }

    pub fn below(self, other: Term) -> Term {
        self.binary(Binary::Below, &other)
    }

    pub fn at_most(self, other: Term) -> Term {
        !other.below(self)
    }

    /// The number that this tests for having at most one bit set.
    pub fn tested_for_one_bit(self) -> Option<Term> {
        let Kind::Binary(Binary::Equal, both, zero) = self.kind() else { return None };
        let Kind::Binary(Binary::And, a, b) = both.kind() else { return None };
        let is_before = |a: Term, b: Term| b.kind() == Kind::Binary(Binary::Sub, a, a.like(1));
        [(a, b), (b, a)].into_iter().find(|&(a, b)| zero == a.like(0) && is_before(a, b)).map(|pair| pair.0)
    }

    pub fn has_one_bit(self) -> Term {
        !self.is(0) & (self & (self - self.like(1))).is(0)
    }

    /// `width` bits, from bit `low` up.
    pub fn extract(self, low: u32, width: u32) -> Term {
        match self.kind() {
            _ if width == self.width => self,
            Kind::Literal(value) => Term::number(width, &(value >> low as usize).into()),
            Kind::Extract(inner, base) => inner.extract(base + low, width),
            Kind::Extend(inner, _) | Kind::Concat(_, inner) if low + width <= inner.width => inner.extract(low, width),
            Kind::Extend(inner, signed) if low < inner.width => {
                inner.extract(low, inner.width - low).resize(width, signed)
            }
            Kind::Extend(inner, signed) => (inner.is_negative() & Term::truth(signed)).resize(width, true),
            Kind::Concat(high, rest) if low >= rest.width => high.extract(low - rest.width, width),
            Kind::Choose(test, a, b) if [a, b].iter().all(|it| matches!(it.kind(), Kind::Concat(..))) => {
                test.choose(&a.extract(low, width), &b.extract(low, width))
            }
            _ => Term::new(Kind::Extract(self, low), width),
        }
    }

    /// These bits, above those of `low`.
    pub fn concat(self, low: Term) -> Term {
        let width = self.width + low.width;
        match (self.kind(), low.kind()) {
            (Kind::Literal(a), Kind::Literal(b)) => Term::new(Kind::Literal(a << low.width as usize | b), width),
            (Kind::Literal(a), _) if a.is_zero() => low.resize(width, false),
            (Kind::Extract(a, from), Kind::Extract(b, base)) if a == b && from == base + low.width => {
                a.extract(base, width)
            }
            _ => Term::new(Kind::Concat(self, low), width),
        }
    }

    fn ones(self) -> Term {
        Term::number(self.width, &IBig::NEG_ONE)
    }

    /// Whether a truth value rests on any number.
    pub fn compares(self) -> bool {
        self.width > 1 || self.operands().into_iter().any(Term::compares)
    }

    /// The truth values that this one is the conjunction of.
    pub fn conjuncts(self) -> Vec<Term> {
        match self.kind() {
            Kind::Binary(Binary::And, a, b) => [a.conjuncts(), b.conjuncts()].concat(),
            _ => vec![self],
        }
    }
}

impl From<bool> for Term {
    fn from(holds: bool) -> Term {
        Term::truth(holds)
    }
}

impl From<Concrete> for Term {
    fn from(bits: Concrete) -> Term {
        Term::new(Kind::Literal(bits.value.into()), bits.width)
    }
}

impl Bits for Term {
    fn literal(width: u32, value: u128) -> Term {
        if width == 1 { [FALSE, TRUE][value as usize & 1] } else { Concrete::literal(width, value).into() }
    }

    fn width(&self) -> u32 {
        self.width
    }

    fn binary(&self, op: Binary, other: &Term) -> Term {
        simplify::binary(op, *self, *other)
    }

    fn resize(&self, width: u32, signed: bool) -> Term {
        match (self.kind(), self.read(signed)) {
            _ if width <= self.width => self.extract(0, width),
            (_, Some(value)) => Term::number(width, &value),
            (Kind::Extend(inner, by_sign), _) if signed || !by_sign => inner.resize(width, by_sign),
            _ => Term::new(Kind::Extend(*self, signed), width),
        }
    }

    fn choose(&self, then: &Term, otherwise: &Term) -> Term {
        match (*self, *then, *otherwise) {
            (TRUE, it, _) | (FALSE, _, it) => it,
            (_, a, b) if a == b => a,
            (test, TRUE, b) => test | b,
            (test, FALSE, b) => !test & b,
            (test, a, TRUE) => !test | a,
            (test, a, FALSE) => test & a,
            (test, a, b) => Term::new(Kind::Choose(test, a, b), a.width),
        }
    }

    fn overflows(&self, op: Binary, signed: bool, other: &Term) -> Term {
        let (a, b) = (*self.min(other), *self.max(other));
        if op != Binary::Mul {
            let [a, b] = [self, other].map(|it| it.resize(it.width + 1, signed));
            let exact = a.binary(op, &b);
            return exact.bit(self.width).binary(Binary::Xor, &if signed { exact.bit(self.width - 1) } else { FALSE });
        }
        let Some((factor, rest)) = a.read(signed).map(|it| (it, b)).or_else(|| Some((b.read(signed)?, a))) else {
            return Term::new(Kind::Overflows(signed, a, b), 1);
        };
        if factor.is_zero() {
            return FALSE;
        }
        // A known factor bounds the other one.
        let least = -(IBig::from(signed) << (a.width as usize - 1));
        let most = &least + (IBig::ONE << a.width as usize) - IBig::ONE;
        let ends = [&least / &factor, &most / &factor].map(|end| end.min(most.clone()));
        let [low, high] = ends.map(|end| Term::number(a.width, &end));
        let (low, high) = if factor < IBig::ZERO { (high, low) } else { (low, high) };
        let below = if signed { Binary::SignedBelow } else { Binary::Below };
        rest.binary(below, &low) | high.binary(below, &rest)
    }

    fn float(op: Float, operands: &[&Term]) -> Term {
        float::apply(op, operands)
    }

    fn not(&self) -> Term {
        match *self {
            TRUE => FALSE,
            FALSE => TRUE,
            _ => self.binary(Binary::Xor, &if self.width == 1 { TRUE } else { self.ones() }),
        }
    }

    fn bit(&self, index: u32) -> Term {
        self.extract(index, 1)
    }
}

macro_rules! operators {
    ($($name:ident $method:ident $op:ident;)*) => {$(
        impl std::ops::$name for Term {
            type Output = Term;

            fn $method(self, other: Term) -> Term {
                self.binary(Binary::$op, &other)
            }
        }
    )*};
}

operators! {
    Add add Add;
    Sub sub Sub;
    Mul mul Mul;
    BitAnd bitand And;
    BitOr bitor Or;
    BitXor bitxor Xor;
    Shl shl Shl;
    Shr shr LShr;
}

impl std::ops::Not for Term {
    type Output = Term;

    fn not(self) -> Term {
        Bits::not(&self)
    }
}
