//! Looser forms of a formula that a solver finds easier. If one of them cannot hold, neither can the formula.

use super::term::{self, Assignment, Kind, TRUE, Term};
use dashu_int::IBig;
use dashu_int::ops::BitTest;
use patc_dsl::ops::Op;
use patc_engine::semantics::{Binary, Bits, Float, is_nan};
use std::collections::BTreeMap;

/// Up to this width, a solver makes short work of a multiplier's circuit.
pub const SMALL: u32 = 9;
/// With more hidden parts than this, their pairs are too many to relate.
const MOST_RELATED: usize = 16;

/// The parts whose circuits are too large for a solver to see through.
pub fn hard_parts(parts: &[Term]) -> Vec<Term> {
    parts.iter().copied().filter(|&part| is_hard(part)).collect()
}

fn is_hard(term: Term) -> bool {
    match term.kind() {
        Kind::Binary(Binary::Mul, a, b) => a.width() > SMALL && b.known().is_none(),
        Kind::Binary(Binary::UDiv | Binary::SDiv | Binary::URem | Binary::SRem, a, _) | Kind::Overflows(_, a, _) => {
            a.width() > SMALL
        }
        Kind::Float(..) => true,
        _ => false,
    }
}

/// The amount of a wide shift.
pub fn shift_amount(term: Term) -> Option<Term> {
    match term.kind() {
        Kind::Binary(Binary::Shl | Binary::LShr | Binary::AShr, _, amount) if term.width() > SMALL => Some(amount),
        _ => None,
    }
}

/// The formula, with nothing known of these parts of it.
pub fn without(formula: Term, parts: &[Term]) -> Term {
    formula.substitute(&parts.iter().map(|&part| (part, Term::fresh(part.width()))).collect())
}

/// The formula, with nothing known of these parts of it but how they relate to each other.
pub fn outline(formula: Term, parts: &[Term]) -> Term {
    if parts.is_empty() {
        return formula;
    }
    let related = &parts[..parts.len().min(MOST_RELATED)];
    let pairs = related.iter().enumerate().flat_map(|(index, &a)| related[..index].iter().map(move |&b| (a, b)));
    let between = pairs.flat_map(|(a, b)| [congruence(a, b), low_product(a, b), low_product(b, a)]);
    let alone = parts
        .iter()
        .flat_map(|&part| [remainder(part, parts), cancelled_factor(part), distributed(part, parts), bounded(part)]);
    let related = formula & term::all(between.chain(alone).flatten());
    // A relation may bring in a hard part of its own.
    without(related, &[parts, &hard_parts(&term::in_order(&[related]))].concat())
}

fn commutes(part: Term) -> bool {
    matches!(
        part.kind(),
        Kind::Binary(Binary::Mul, ..) | Kind::Overflows(..) | Kind::Float(Float::Arithmetic(Op::FADD, _), _)
    )
}

/// A product with a sum is the sum of the products, where those are among `parts` or are no hard ones.
fn distributed(part: Term, parts: &[Term]) -> Option<Term> {
    let Kind::Binary(Binary::Mul, a, b) = part.kind() else { return None };
    [(a, b), (b, a)].into_iter().find_map(|(factor, sum)| {
        let Kind::Binary(op @ (Binary::Add | Binary::Sub), left, right) = sum.kind() else { return None };
        let products = [factor * left, factor * right];
        let is_known = |product: &Term| parts.contains(product) || !is_hard(*product);
        products.iter().all(is_known).then(|| part.equals(&products[0].binary(op, &products[1])))
    })
}

/// An unsigned quotient or remainder is no more than its dividend, and a remainder is less than its divisor.
fn bounded(part: Term) -> Option<Term> {
    let Kind::Binary(op @ (Binary::UDiv | Binary::URem), a, b) = part.kind() else { return None };
    let own = if op == Binary::URem {
        part.below(b) & a.below(b).implies(part.equals(&a))
    } else {
        a.below(b).equals(&part.is(0))
    };
    Some(b.is(0) | part.at_most(a) & own)
}

/// One operation gives equal results for equal operands. A float product or quotient takes their signs apart.
fn congruence(a: Term, b: Term) -> Option<Term> {
    let is_same_operation = match (a.kind(), b.kind()) {
        (Kind::Binary(a, ..), Kind::Binary(b, ..)) => a == b,
        (Kind::Overflows(a, ..), Kind::Overflows(b, ..)) => a == b,
        (Kind::Float(a, _), Kind::Float(b, _)) => a == b,
        _ => false,
    };
    let pairs = || a.operands().into_iter().zip(b.operands());
    (is_same_operation && pairs().all(|(a, b)| a.width() == b.width())).then_some(())?;
    let Kind::Float(Float::Arithmetic(Op::FMUL | Op::FDIV, format), _) = a.kind() else {
        let mut agree = term::all(pairs().map(|(a, b)| a.equals(&b)));
        if commutes(a) {
            agree = agree | term::all(a.operands().into_iter().rev().zip(b.operands()).map(|(a, b)| a.equals(&b)));
        }
        return Some(agree.implies(a.equals(&b)));
    };
    let flips = pairs().fold(a.like(0), |flips, (a, b)| flips ^ a ^ b);
    let same_sizes = term::all(pairs().map(|(a, b)| ((a ^ b) & !a.sign_bit()).is(0)));
    Some(same_sizes.implies(b.equals(&is_nan(format, &a).choose(&a, &(a ^ flips)))))
}

/// A product that did not wrap is divided exactly by either factor.
fn cancelled_factor(part: Term) -> Option<Term> {
    use Binary::{Mul, SDiv, SRem, UDiv, URem};
    let Kind::Binary(op @ (UDiv | SDiv | URem | SRem), product, divisor) = part.kind() else { return None };
    let Kind::Binary(Mul, a, b) = product.kind() else { return None };
    let other = [(a, b), (b, a)].into_iter().find(|pair| pair.0 == divisor)?.1;
    let is_exact = !a.overflows(Mul, matches!(op, SDiv | SRem), &b) & !divisor.is(0);
    Some(is_exact.implies(if matches!(op, UDiv | SDiv) { part.equals(&other) } else { part.is(0) }))
}

/// The low bits of a product are the product of its factors' low bits.
fn low_product(wide: Term, narrow: Term) -> Option<Term> {
    let (Kind::Binary(Binary::Mul, a, b), Kind::Binary(Binary::Mul, ..)) = (wide.kind(), narrow.kind()) else {
        return None;
    };
    let low = |term: Term| term.extract(0, narrow.width());
    (narrow.width() < wide.width() && low(a) * low(b) == narrow).then(|| low(wide).equals(&narrow))
}

/// How a remainder relates to a product of its quotient that is among `parts`.
fn remainder(part: Term, parts: &[Term]) -> Option<Term> {
    let Kind::Binary(op @ (Binary::URem | Binary::SRem), a, b) = part.kind() else { return None };
    let product = a.binary(if op == Binary::URem { Binary::UDiv } else { Binary::SDiv }, &b) * b;
    parts.contains(&product).then(|| part.equals(&(a - product)))
}

/// The formula, where `a | b` is `a + b` less the shared bits, of which little is known.
pub fn with_sums_for_unions(formula: Term, parts: &[Term]) -> Term {
    let (mut changes, mut known) = (Assignment::default(), TRUE);
    for &part in parts.iter().filter(|part| part.width() > SMALL) {
        if let Kind::Binary(Binary::Or, a, b) = part.kind()
            && parts.contains(&(a & b))
        {
            let (both, shared) = (a & b, Term::fresh(a.width()));
            let [a, b] = [a, b].map(|side| side.substitute(&changes));
            known = known & shared.at_most(a) & shared.at_most(b) & !a.overflows(Binary::Add, false, &(b - shared));
            changes.extend([(both, shared), (part, a + (b - shared))]);
        }
    }
    if changes.is_empty() { formula } else { formula.substitute(&changes) & known }
}

/// The formula, with nothing known of its wide products by a positive constant but that they keep their factors' order.
pub fn with_ordered_multiples(formula: Term, parts: &[Term]) -> Option<Term> {
    let (mut changes, mut multiples) = (Assignment::default(), BTreeMap::new());
    for &part in parts.iter().filter(|part| part.width() > SMALL) {
        let Kind::Binary(Binary::Mul, factor, scale) = part.kind() else { continue };
        let Some(scale) = scale.read(true).filter(|scale| *scale > IBig::ZERO) else { continue };
        // A product of any width is the low bits of the exact one.
        let whole = match factor.kind() {
            Kind::Extend(whole, true) | Kind::Extract(whole, 0) => whole,
            _ => factor,
        };
        let width = whole.width() + scale.bit_len() as u32;
        let exact: Term = *multiples.entry((scale, whole)).or_insert_with(|| Term::fresh(width));
        changes.insert(part, exact.resize(part.width(), true));
    }
    let is_less = |a: Term, b: Term| {
        let [a, b] = [a, b].map(|it| it.resize(a.width().max(b.width()), true));
        a.binary(Binary::SignedBelow, &b)
    };
    let mut known = TRUE;
    for ((scale, a), &of_a) in &multiples {
        let alike = multiples.iter().filter(|other| other.0.0 == *scale).map(|(key, &of_b)| (key.1, of_b));
        for (b, of_b) in alike.chain([(a.like(0), of_a.like(0))]) {
            known = known & is_less(*a, b).equals(&is_less(of_a, of_b));
        }
    }
    (2..=MOST_RELATED).contains(&multiples.len()).then(|| (formula & known).substitute(&changes))
}
