//! The guards that make a rule pay: that its inner instructions die, and that what it sets apart is uniform.

use crate::function::Function;
use crate::sketch::{Role, Sketch};
use crate::term::Term;

/// What a rule must do to the number of instructions.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Aim {
    /// Add none.
    NoMore,
    /// Save all that it saves in the example.
    Saving,
}

fn one_use_guards(sketch: &Sketch, aim: Aim) -> Vec<Term> {
    let (dying, built) = (sketch.dying(), sketch.built().len());
    // `one_use` is false of an instruction that the pattern itself uses twice.
    let inner: Vec<&Term> = dying.iter().skip(1).filter(|it| sketch.source.uses_of(it) == 1).collect();
    let one_use = |instruction: &&Term| Term::call(Function::OneUse, [Term::clone(instruction)]);
    match (aim, built) {
        (_, 0) | (Aim::NoMore, 1) => Vec::new(),
        (Aim::NoMore, 2) => {
            let operands = inner.iter().rev().filter(|it| sketch.source.children().contains(it));
            Vec::from_iter(Term::joined(Function::Or, operands.map(one_use)))
        }
        (Aim::NoMore, _) => inner.iter().take(built - 1).rev().map(one_use).collect(),
        (Aim::Saving, _) => inner.iter().rev().map(one_use).collect(),
    }
}

/// A new instruction on uniform values alone runs on the scalar unit, which is the rule's gain.
fn uniformity_guards(sketch: &Sketch) -> Vec<Term> {
    let is_variable = |param: &usize| sketch.params[*param].role != Role::Constant;
    let mut uniform: Vec<usize> = Vec::new();
    for built in sketch.built() {
        let variables: Vec<usize> = built.params().into_iter().filter(is_variable).collect();
        if variables.iter().all(|&param| sketch.params[param].is_uniform) {
            uniform.extend(variables);
        }
    }
    uniform.sort_unstable();
    uniform.dedup();
    let mut guards: Vec<Term> = uniform.iter().map(|&it| Term::call(Function::Scalar, [Term::Param(it)])).collect();
    let others = sketch.source.params().into_iter().filter(is_variable).find(|&param| !sketch.params[param].is_uniform);
    if let Some(divergent) = others.filter(|_| !guards.is_empty()) {
        guards.push(Term::call(Function::Not, [Term::call(Function::Scalar, [Term::Param(divergent)])]));
    }
    guards
}

pub fn with_guards(sketch: &Sketch, aim: Aim) -> Sketch {
    let guards =
        [sketch.guards.clone(), one_use_guards(&sketch.with_first_result(), aim), uniformity_guards(sketch)].concat();
    Sketch { guards, ..sketch.clone() }
}
