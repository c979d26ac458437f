//! Gives the result back the flags that it has in the example: outright, or from the instructions that earn them.

use super::structure::each_flag;
use crate::evaluate::Sample;
use crate::sketch::Sketch;
use crate::space::survey;
use crate::term::{Operation, Term};
use patc_dsl::modifiers::Flags;

/// The flags that give a licence and promise nothing. No test can say where they hold.
const LICENCES: Flags = Flags::FAST.difference(Flags::NNAN).difference(Flags::NINF);

fn with_flag(term: &Term, flag: Flags, instructions: &[Term]) -> Term {
    let whole = term.with_children(term.children().iter().map(|child| with_flag(child, flag, instructions)).collect());
    match whole.operation() {
        Some(operation) if instructions.contains(term) => {
            Operation { flags: operation.flags | flag, ..operation.clone() }.into()
        }
        _ => whole,
    }
}

/// The fewest matched instructions that must have `flag` for `built` to have it.
fn sources(sketch: &Sketch, built: &Term, flag: Flags, near: &[Sample]) -> Option<Vec<Term>> {
    let had_it = |term: &Term| term.operation().is_some_and(|operation| operation.dropped.contains(flag));
    if LICENCES.contains(flag) {
        let ops = sketch.source.operation().zip(built.operation());
        let replaces_its_like = *built == sketch.target && ops.is_some_and(|(old, new)| old.op == new.op);
        let all: Vec<Term> = sketch.matched().into_iter().filter(had_it).collect();
        return (replaces_its_like && had_it(&sketch.source)).then_some(all);
    }
    let all: Vec<Term> = sketch.matched().into_iter().rev().filter(had_it).collect();
    let subsets = [Vec::new()].into_iter().chain(all.iter().map(|one| vec![one.clone()])).chain([all.clone()]);
    subsets.into_iter().find(|subset| {
        let flagged = [&subset[..], std::slice::from_ref(built)].concat();
        survey(&sketch.changed(|term| with_flag(term, flag, &flagged)), near).is_some()
    })
}

pub fn restored(sketch: &Sketch, near: &[Sample]) -> Sketch {
    let mut sketch = sketch.clone();
    for index in 0..sketch.built().len() {
        let built = sketch.built().swap_remove(index);
        let wanted = built.operation().map_or(Flags::empty(), |operation| operation.dropped);
        let earned: Vec<(Flags, Vec<Term>)> =
            each_flag(wanted).filter_map(|flag| Some((flag, sources(&sketch, &built, flag, near)?))).collect();
        sketch = sketch.with_edited(&built, |operation| {
            for (flag, sources) in earned {
                match operation.copied.iter_mut().find(|copied| copied.1 == sources) {
                    _ if sources.is_empty() => operation.flags |= flag,
                    Some(copied) => copied.0 |= flag,
                    None => operation.copied.push((flag, sources)),
                }
            }
        });
    }
    sketch
}
