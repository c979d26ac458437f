//! What holds wherever a run's rule fires. It sees plain contradictions, so that most dead ends need no solver.

use crate::term::{self, FALSE, Kind, TRUE, Term};
use patc_engine::semantics::Binary;
use rustc_hash::FxHashMap;

#[derive(Clone, Default)]
pub struct Assumptions {
    terms: Vec<Term>,
    known: FxHashMap<Term, bool>,
    /// Known values of an `and` or an `or` that do not yet settle either side.
    open: Vec<(Term, bool)>,
}

impl Assumptions {
    pub fn all(&self) -> Term {
        term::all(self.terms.iter().copied())
    }

    /// The value of a truth value, if that is plain.
    pub fn settles(&self, term: Term) -> Option<bool> {
        match term {
            TRUE | FALSE => Some(term == TRUE),
            _ => self.known.get(&term).copied().or_else(|| self.by_parts(term)),
        }
    }

    fn by_parts(&self, term: Term) -> Option<bool> {
        match term.kind() {
            Kind::Binary(Binary::Xor, inner, TRUE) => self.settles(inner).map(|value| !value),
            Kind::Binary(op @ (Binary::And | Binary::Or), a, b) => {
                let decisive = Some(op == Binary::Or);
                match self.settles(a) {
                    first if first == decisive => first,
                    first => self.settles(b).filter(|&second| Some(second) == decisive || first.is_some()),
                }
            }
            _ => None,
        }
    }

    /// False if it contradicts the others.
    pub fn add(&mut self, term: Term) -> bool {
        if let Some(value) = self.settles(term) {
            return value;
        }
        self.terms.push(term);
        let mut pending = vec![(term, true)];
        loop {
            let known = self.known.len();
            pending.append(&mut self.open);
            while let Some((term, value)) = pending.pop() {
                if self.settles(term) == Some(!value) || self.by_parts(term) == Some(!value) {
                    return false;
                }
                self.known.insert(term, value);
                match term.kind() {
                    Kind::Binary(Binary::Xor, inner, TRUE) => pending.push((inner, !value)),
                    Kind::Binary(op @ (Binary::And | Binary::Or), a, b) => {
                        match [a, b].map(|side| self.settles(side)) {
                            _ if value == (op == Binary::And) => pending.extend([(a, value), (b, value)]),
                            [None, None] => self.open.push((term, value)),
                            sides if sides.contains(&Some(value)) => {}
                            [first, _] => pending.push((if first.is_none() { a } else { b }, value)),
                        }
                    }
                    _ => {}
                }
            }
            if self.known.len() == known {
                return true;
            }
        }
    }
}
