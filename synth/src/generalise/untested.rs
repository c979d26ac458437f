//! Frees what it can of an example that only the prover understands, such as one on lanes or pointers.
//!
//! Each step costs a proof, so it seeks no guard and no expression.

use super::constants::as_variable;
use super::structure::Holds;
use crate::sketch::{Freedom, Role, Sketch, Strictness};
use crate::term::Term;

/// The sketch with the constants that equal this one as one, named in the result too.
fn named(sketch: &Sketch, param: usize) -> Option<Sketch> {
    let (literal, constant) = (sketch.example_of(param)?, Term::Param(param));
    let scalar = sketch.scalar_of(&literal);
    // A lane index has a class of its own in each instruction, though it is one number.
    let is_equal = |part: &Term| {
        let value = if let Term::Param(other) = part { sketch.example_of(*other) } else { Some(part.clone()) };
        value.is_some_and(|it| {
            it == literal
                || it.as_integer().is_some_and(|n| Some(n) == literal.as_integer()) && sketch.scalar_of(&it) == scalar
        })
    };
    let mut named = sketch.changed(|term| term.rewritten(&mut |part| is_equal(part).then(|| constant.clone())));
    named.params[param].example = None;
    Some(named)
}

/// `holds` must judge a sketch with its constants that still have an example as literals.
pub fn free(example: &Sketch, holds: Holds) -> Sketch {
    let mut best = example.clone();
    for param in example.params_with(&[Role::Constant]) {
        let Some(named) = named(&best, param).filter(|_| best.source.contains(&Term::Param(param))) else { continue };
        best = as_variable(&named, param).into_iter().chain([named]).find(holds).unwrap_or(best);
    }
    let free = best.with_freedom(Freedom::Pinned, Freedom::Free);
    let with = |sketch: &Sketch, strictness: Strictness| Sketch { strictness, ..sketch.clone() };
    let options = [
        with(&free, Strictness::Loose),
        with(&free, Strictness::Kinds),
        with(&best, Strictness::Loose),
        with(&free, Strictness::Lanes),
    ];
    options.into_iter().find(holds).unwrap_or(best).with_literals()
}
