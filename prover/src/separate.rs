//! Takes a formula apart into smaller ones that share no variable.
//!
//! Many cases differ only in guards that say nothing of the values, and then come to one query.

use crate::term::{self, Assignment, FALSE, Kind, TRUE, Term};
use patc_engine::semantics::Binary;
use rustc_hash::FxHashMap;

/// Fixing one truth value may fix another, but seldom many times over.
const MOST_ROUNDS: usize = 3;

pub struct Separated {
    /// The truth values that the formula plainly fixes.
    pub fixed: Assignment,
    /// With those, it holds if all of these do. The smallest comes first.
    pub pieces: Vec<Term>,
}

pub fn separate(mut formula: Term) -> Separated {
    let mut fixed = Assignment::default();
    for _ in 0..MOST_ROUNDS {
        let units: Assignment = formula.conjuncts().into_iter().filter_map(unit).collect();
        formula = formula.substitute(&units);
        if units.is_empty() {
            break;
        }
        fixed.extend(units);
    }
    Separated { fixed, pieces: pieces(&formula.conjuncts()) }
}

/// The variable that a conjunct is, or is the negation of, with its value.
fn unit(conjunct: Term) -> Option<(Term, Term)> {
    let (inner, value) = match conjunct.kind() {
        Kind::Binary(Binary::Xor, inner, TRUE) => (inner, FALSE),
        _ => (conjunct, TRUE),
    };
    matches!(inner.kind(), Kind::Variable(_)).then_some((inner, value))
}

fn pieces(conjuncts: &[Term]) -> Vec<Term> {
    let parts = term::in_order(conjuncts);
    let places: FxHashMap<Term, usize> = parts.iter().copied().zip(0..).collect();
    // Each part links to a later one of its piece. Parts come after their operands, so the last is the piece's name.
    let mut later: Vec<usize> = (0..parts.len()).collect();
    for (place, part) in parts.iter().enumerate() {
        for operand in part.operands().into_iter().filter(|operand| operand.known().is_none()) {
            let mut at = places[&operand];
            while at != place {
                at = std::mem::replace(&mut later[at], place);
            }
        }
    }
    let mut sizes = vec![0_usize; parts.len()];
    for place in (0..parts.len()).rev() {
        later[place] = later[later[place]];
        sizes[later[place]] += 1;
    }
    let name = |conjunct: &Term| later[places[conjunct]];
    let mut sorted = conjuncts.to_vec();
    sorted.sort_by_key(|conjunct| (sizes[name(conjunct)], name(conjunct)));
    sorted.chunk_by(|a, b| name(a) == name(b)).map(|piece| term::all(piece.iter().copied())).collect()
}
