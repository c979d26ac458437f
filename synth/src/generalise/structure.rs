//! Drops from an example what does not matter: guards, instructions, flags, and that two operands are one value.

use crate::sketch::{Param, Role, Sketch};
use crate::term::{Operation, Term};
use crate::typing::retyped;
use patc_dsl::modifiers::Flags;

/// Says whether an example is still right, at its own types and constants.
pub type Holds<'a> = &'a dyn Fn(&Sketch) -> bool;

/// The most uses of a variable in the result that are shared out between its two halves.
const MOST_SHARED_USES: usize = 3;

/// Each flag by itself.
pub fn each_flag(flags: Flags) -> impl Iterator<Item = Flags> {
    flags.words().into_iter().filter_map(|word| Flags::from_word(&word)).filter(|&flag| flag != Flags::FAST)
}

/// Takes the first right one of the `changes`, until there is none.
fn improve(mut sketch: Sketch, holds: Holds, changes: impl Fn(&Sketch) -> Vec<Sketch>) -> Sketch {
    while let Some(better) = changes(&sketch).into_iter().map(Sketch::with_guarded_marked).find(holds) {
        sketch = better;
    }
    sketch
}

fn without_flags(term: &Term) -> Term {
    term.mapped(&mut |part| match part.operation() {
        Some(operation) => Operation { flags: Flags::empty(), ..operation.clone() }.into(),
        None => part,
    })
}

/// The result's own flags would keep the pattern's alive. They stay only where they are the whole point.
fn without_result_flags(sketch: &Sketch) -> Sketch {
    let literal = sketch.with_literals();
    if without_flags(&literal.source) == without_flags(&literal.target) {
        return sketch.clone();
    }
    fn strip(term: &Term, source: &Term) -> Term {
        let Some(operation) = term.operation().filter(|_| !source.contains(term)) else { return term.clone() };
        let operands = operation.operands.iter().map(|operand| strip(operand, source)).collect();
        Operation { flags: Flags::empty(), dropped: operation.flags, operands, ..operation.clone() }.into()
    }
    Sketch { target: strip(&sketch.target, &sketch.source), ..sketch.clone() }
}

fn fewer_guards(sketch: &Sketch) -> Vec<Sketch> {
    let without = |index: usize| {
        let mut fewer = sketch.clone();
        fewer.guards.remove(index);
        fewer
    };
    (0..sketch.guards.len()).map(without).collect()
}

fn is_uniform(sketch: &Sketch, term: &Term) -> bool {
    term.params().iter().all(|&param| sketch.params[param].is_uniform || sketch.params[param].role == Role::Constant)
}

/// The sketch with a variable for a part of its pattern, and that variable; unless the result needs what is inside.
fn cut(sketch: &Sketch, part: &Term) -> Option<(Sketch, Term)> {
    let (mut sketch, lanes) = (sketch.clone(), part.operation().and_then(|operation| operation.lanes));
    let param =
        Param { lanes, is_uniform: is_uniform(&sketch, part), ..Param::new(sketch.class_of(part)?, Role::Variable) };
    let variable = sketch.add_param(param);
    let whole = sketch.replaced(part, &variable);
    let keep = |terms: &[Term]| terms.iter().filter(|term| whole.binds(term)).cloned().collect();
    let cut = Sketch { guards: keep(&whole.guards), known: keep(&whole.known), ..whole.clone() };
    cut.binds(&cut.target).then_some((cut, variable))
}

/// The parts below the root that are no parameters, the outermost first.
fn inner_parts(sketch: &Sketch) -> Vec<&Term> {
    let parts = sketch.source.parts().into_iter().rev().skip(1);
    parts.filter(|part| matches!(part, Term::Op(_) | Term::Poison(_) | Term::Verbatim(..))).collect()
}

fn cuts(sketch: &Sketch) -> Vec<Sketch> {
    inner_parts(sketch).into_iter().filter_map(|part| Some(cut(sketch, part)?.0)).collect()
}

/// Cuts that keep what the analyses know of the instruction, as guards.
fn cuts_with_facts(sketch: &Sketch) -> Vec<Sketch> {
    let with_facts = |part: &Term| {
        let (mut cut, variable) = cut(sketch, part)?;
        let facts: Vec<Term> = cut.known.iter().filter(|fact| fact.params() == variable.params()).cloned().collect();
        cut.guards.extend(facts.iter().cloned());
        (!facts.is_empty()).then_some(cut)
    };
    inner_parts(sketch).into_iter().filter_map(with_facts).collect()
}

fn fewer_flags(sketch: &Sketch) -> Vec<Sketch> {
    let mut changes = Vec::new();
    for instruction in sketch.matched() {
        let flags = instruction.operation().map_or(Flags::empty(), |operation| operation.flags);
        let all_at_once = Some(flags).filter(|flags| flags.bits().count_ones() > 1);
        // `nuw` and `nsw` can each be enough. The one that stays agrees with how the rule reads its numbers.
        let is_signed = |part: &Term| {
            part.operation()
                .is_some_and(|it| it.op.reads_signed(Flags::empty(), it.test.and_then(|test| test.predicate(&[]))))
        };
        let mut singly: Vec<Flags> = each_flag(flags).collect();
        if !sketch.source.any(&is_signed) {
            singly.reverse();
        }
        for flag in all_at_once.into_iter().chain(singly) {
            changes.push(sketch.with_edited(&instruction, |operation| {
                operation.flags -= flag;
                operation.dropped |= flag;
            }));
        }
    }
    changes
}

/// Each way to give one use of a variable a name of its own.
fn splits(sketch: &Sketch) -> Vec<Sketch> {
    let mut changes = Vec::new();
    for param in sketch.params_with(&[Role::Variable, Role::Guarded]) {
        let variable = Term::Param(param);
        for user in sketch.matched().iter().filter(|_| sketch.source.uses_of(&variable) > 1) {
            for position in (0..user.children().len()).filter(|&position| user.children()[position] == variable) {
                let mut split = sketch.clone();
                let other = split.add_param(sketch.params[param]);
                let split = split.with_edited(user, |operation| operation.operands[position] = other.clone());
                changes.extend(shares_of_result(&split, &variable, &other));
            }
        }
    }
    changes
}

/// The sketch with each subset of the result's own uses of `variable` going to `other`.
fn shares_of_result(sketch: &Sketch, variable: &Term, other: &Term) -> Vec<Sketch> {
    let with_share = |mut subset: usize| {
        sketch.target.rewritten(&mut |part| {
            if part != variable {
                return (part.operation().is_some() && sketch.source.contains(part)).then(|| part.clone());
            }
            let taken = if subset & 1 == 1 { other } else { variable };
            subset >>= 1;
            Some(taken.clone())
        })
    };
    let mut targets: Vec<Term> = Vec::new();
    for target in (0..1 << MOST_SHARED_USES).map(with_share) {
        if !targets.contains(&target) {
            targets.push(target);
        }
    }
    targets.into_iter().map(|target| Sketch { target, ..sketch.clone() }).collect()
}

/// The least of an example that is still right.
pub fn essence(example: &Sketch, holds: Holds) -> Sketch {
    let mut sketch = without_result_flags(example);
    for changes in [fewer_guards, cuts, fewer_flags, splits] {
        sketch = improve(sketch, holds, changes);
    }
    retyped(&sketch)
}

/// The same with facts in the place of instructions that matter only for those, if there are any.
pub fn by_facts(essence: &Sketch, holds: Holds) -> Option<Sketch> {
    let cut = improve(essence.clone(), holds, cuts_with_facts);
    (cut != *essence).then(|| retyped(&improve(cut, holds, fewer_guards)))
}
