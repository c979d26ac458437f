//! From one example to the most general rule that can be proved.
//!
//! Tests on values lead the search, and give a ladder of ever less general rules. The prover takes the first that it can.

mod choices;
mod constants;
mod flags;
mod structure;
mod untested;
mod uses;

pub use structure::each_flag;
pub use uses::Aim;

use crate::clock::Deadline;
use crate::function::Function;
use crate::prove::{Proof, Workshop};
use crate::sketch::{Freedom, Role, Sketch, Strictness};
use crate::space::{Space, survey};
use crate::term::{Pick, Term, Test};
use crate::trial::{Finding, THOROUGH, is_testable, judge};
use crate::write::Heading;
use choices::Opened;
use constants::Solution;
use patc_dsl::scalar::Scalar;
use patc_dsl::syntax::Operator;
use std::cell::RefCell;
use std::time::Duration;

/// What the example itself may take to prove, however short the budget: without that there is nothing to print.
const LEAST_TIME: Duration = Duration::from_secs(10);

pub struct Generaliser<'a> {
    pub workshop: &'a Workshop<'a>,
    pub heading: &'a Heading,
    pub aim: Aim,
    /// Whether an operation may become a set of them.
    pub opens_operations: bool,
    pub deadline: Deadline,
}

/// A proved rule.
pub struct Inferred {
    /// A whole file.
    pub text: String,
    /// What is narrower than the tests suggest it could be, and why.
    pub notes: Vec<String>,
}

/// Whether tests find an example right, at its own types and constants.
pub fn passes_tests(example: &Sketch) -> bool {
    let findings: Vec<Finding> =
        Space::new(example).seeds().iter().map(|seed| judge(example, seed, THOROUGH)).collect();
    !findings.contains(&Finding::Wrong) && findings.iter().any(|finding| finding.is_right())
}

/// The operations of what matters in an example. Examples that share these come to much the same rule.
pub fn outline(example: &Sketch) -> String {
    let essence = structure::essence(example, &passes_tests);
    let word = |part: &Term| part.operation().map(|operation| operation.op.name());
    let words = |term: &Term| term.parts().into_iter().filter_map(word).collect::<Vec<&str>>().join(" ");
    format!("{} => {}", words(&essence.source), words(&essence.target))
}

/// The sketch, held to functions that keep the subnormals of its float types.
fn keeping_subnormals(sketch: &Sketch) -> Sketch {
    let mut guarded = sketch.clone();
    for class in sketch.classes_in(&sketch.source) {
        let guard = Term::call(Function::KeepsSubnormals, [Term::Type(class)]);
        if matches!(sketch.classes[class].scalar, Scalar::Float(_)) && !guarded.guards.contains(&guard) {
            guarded.guards.push(guard);
        }
    }
    guarded
}

/// One rule to try, and what it gives up against those before it.
struct Rung {
    sketch: Sketch,
    loss: &'static str,
}

impl Generaliser<'_> {
    fn prove(&self, sketch: &Sketch, time: Duration) -> Proof {
        self.workshop.prove_sketch(&uses::with_guards(sketch, self.aim), self.heading, time)
    }

    /// `Err` if the example is wrong, or neither it nor a rule made of it can be proved.
    pub fn run(&self, example: &Sketch) -> Result<Inferred, Proof> {
        let exact = Sketch { strictness: Strictness::Lanes, ..example.clone() };
        let first = self.prove(&exact.with_literals(), self.deadline.share(0.3).left().max(LEAST_TIME));
        let (first, exact) = match first {
            // The pair's own functions keep subnormals, though a rule must hold in those that do not.
            Proof::Refuted(_)
                if let guarded = keeping_subnormals(&exact)
                    && guarded != exact =>
            {
                (self.prove(&guarded.with_literals(), self.deadline.share(0.3).left().max(LEAST_TIME)), guarded)
            }
            _ => (first, exact),
        };
        if let Proof::Refuted(_) = first {
            return Err(first);
        }
        let best = RefCell::new(first);
        let proves = |sketch: &Sketch| {
            !self.deadline.has_passed()
                && match self.prove(&sketch.with_literals(), self.deadline.share(0.25).left()) {
                    proved @ Proof::Proved(_) => {
                        best.replace(proved);
                        true
                    }
                    _ => false,
                }
        };
        let mut notes = Vec::new();
        if is_testable(example) && passes_tests(example) {
            let mut essence = structure::essence(&exact, &|it| !self.deadline.has_passed() && passes_tests(it));
            if essence != exact && !proves(&essence) && !proves(&keeping_subnormals(&essence)) {
                essence = structure::essence(&exact, &proves);
            }
            let ladder = self.ladder(&Sketch { strictness: Strictness::Loose, ..essence });
            match self.climb_down(&ladder, &mut notes) {
                Some(text) => return Ok(Inferred { text, notes }),
                None => notes.push("its types and constants are the example's: no wider rule was proved".to_owned()),
            }
        } else if matches!(*best.borrow(), Proof::Proved(_)) {
            untested::free(&structure::essence(&exact, &proves), &proves);
            notes.push(
                "some of its operations cannot be tested on values, so no guard or constant was sought".to_owned(),
            );
        }
        if self.deadline.has_passed() {
            notes.push("the budget ran out; a larger `--budget` may free more".to_owned());
        }
        match best.into_inner() {
            Proof::Proved(text) => Ok(Inferred { text, notes }),
            failure => Err(failure),
        }
    }

    fn solutions(&self, essence: &Sketch, deadline: Deadline) -> Vec<Solution> {
        let mut example = essence.clone();
        example.fixed_class(Scalar::Int(1));
        constants::free(&example, deadline)
    }

    /// The solution with each constant that can be one as a variable.
    fn with_variables(solution: &Solution) -> Sketch {
        let mut sketch = solution.sketch.clone();
        let near = &solution.admitted[..solution.admitted.len().min(60)];
        for param in sketch.params_with(&[Role::Constant]) {
            sketch =
                constants::as_variable(&sketch, param).filter(|freed| survey(freed, near).is_some()).unwrap_or(sketch);
        }
        sketch
    }

    /// A solution that asks for facts where `plain` matches instructions, if it loses nothing by that.
    fn by_facts(&self, essence: &Sketch, plain: Option<&Solution>, deadline: Deadline) -> Option<Solution> {
        let cut = structure::by_facts(essence, &passes_tests)?;
        // Where a constant could become a variable, the instruction does more than make a fact true.
        let freed = plain.map(Self::with_variables);
        let is_lost = |&param: &usize| !cut.source.contains(&Term::Param(param));
        let constants = essence.params_with(&[Role::Constant]);
        if freed.is_some_and(|it| {
            constants.into_iter().filter(is_lost).any(|param| it.params[param].role != Role::Constant)
        }) {
            return None;
        }
        let is_general = |solution: &Solution| {
            let stays_free = |class: usize| solution.sketch.classes[class].freedom != Freedom::Pinned;
            let has_literal = |part: &Term| matches!(part, Term::Number(number) if number.unsigned_abs() > 2);
            let is_bare =
                solution.sketch.guards.iter().chain([&solution.sketch.source]).all(|it| !it.any(&has_literal));
            solution.coverage > 0.9
                && is_bare
                && solution.sketch.classes_in(&solution.sketch.source).into_iter().all(stays_free)
        };
        self.solutions(&cut, deadline).pop().filter(is_general)
    }

    /// Tests know nothing of flushed subnormals. The prover is asked of those now, while the rule has few cases.
    fn with_float_modes(&self, sketch: Sketch, deadline: Deadline) -> Sketch {
        let guarded = keeping_subnormals(&sketch);
        let needs_guards = guarded != sketch
            && matches!(self.prove(&sketch, deadline.share(0.3).left()), Proof::Refuted(_))
            && !matches!(self.prove(&guarded, deadline.share(0.3).left()), Proof::Refuted(_));
        if needs_guards { guarded } else { sketch }
    }

    /// Opens the predicates, under a stronger guard if that fires more often in all.
    fn with_predicates(&self, mut opened: Opened) -> Opened {
        let (sketch, near) = (opened.sketch.clone(), opened.near.clone());
        opened.open_predicates(self.aim == Aim::Saving);
        let is_equality = |pick: &Pick| matches!(pick, Pick::Predicate(predicate) if predicate.word().ends_with("eq"));
        let is_open = |part: &Term| matches!(part.operation().and_then(|it| it.test), Some(Test::Chosen { .. }));
        let is_guard_shared = opened.sketch.choices.iter().flatten().any(is_equality)
            && !opened.sketch.guards.iter().any(|guard| guard.any(&is_open));
        let stronger =
            if is_guard_shared { None } else { Opened::guarded_for_equality(&sketch, &near[..near.len().min(1)]) };
        let Some(mut stronger) = stronger else { return opened };
        let kept = near.iter().filter(|sample| sample.satisfies(&stronger.sketch.guards)).count();
        stronger.open_predicates(self.aim == Aim::Saving);
        if kept * stronger.ways() > near.len() * opened.ways() { stronger } else { opened }
    }

    fn ladder(&self, essence: &Sketch) -> Vec<Rung> {
        let deadline = self.deadline.share(0.6);
        let mut solutions = self.solutions(essence, deadline);
        solutions.extend(self.by_facts(essence, solutions.last(), deadline));
        let Some(best) = solutions.last() else { return Vec::new() };
        let variable = self.with_float_modes(Self::with_variables(best), deadline);
        let mut opened = Opened::new(variable.clone(), &best.admitted);
        if !deadline.has_passed() {
            opened = self.with_predicates(opened);
        }
        if self.opens_operations && !deadline.has_passed() {
            opened.open_operations();
        }
        let rung = |sketch: Sketch, loss: &'static str| Rung { sketch, loss };
        let flagged = flags::restored(&opened.sketch, &opened.near);
        let with_opposites = choices::with_opposites(&flagged).filter(|both| survey(both, &[]).is_some());
        let mut ladder = vec![
            rung(with_opposites.unwrap_or_else(|| flagged.clone()), ""),
            rung(flagged, "it leaves out the opposite predicates"),
            rung(opened.sketch, "its result has fewer flags than the example's"),
            rung(variable, "its predicates and operations are the example's"),
        ];
        ladder.extend(solutions.iter().rev().map(|it| rung(it.sketch.clone(), "some of its constants are not free")));
        let pinned = best.sketch.with_freedom(Freedom::Free, Freedom::Pinned);
        ladder.push(rung(pinned.clone(), "its types are the example's"));
        ladder.push(rung(Sketch { strictness: Strictness::Lanes, ..pinned }, "its types and lanes are the example's"));
        ladder.dedup_by(|later, earlier| later.sketch == earlier.sketch);
        ladder
    }

    /// Narrower forms of a sketch that answer the usual causes of a failure, each with what it gives up.
    fn remedies(sketch: &Sketch, failure: &Proof) -> Vec<(Sketch, &'static str)> {
        let with = |guards: Vec<Term>| Sketch { guards: [sketch.guards.clone(), guards].concat(), ..sketch.clone() };
        if let Proof::Refuted(_) = failure {
            return vec![
                (Sketch { strictness: Strictness::Kinds, ..sketch.clone() }, ""),
                (keeping_subnormals(sketch), ""),
            ];
        }
        let narrow = sketch.classes_in(&sketch.source).into_iter().filter(|&class| {
            let class = sketch.classes[class];
            class.freedom == Freedom::Free && matches!(class.scalar, Scalar::Int(..=32))
        });
        let at_most = |class: usize| {
            Term::infix(Term::call(Function::Width, [Term::Type(class)]), Operator::AtMost, Term::Number(32))
        };
        vec![(with(narrow.map(at_most).collect()), "it stops at 32 bits")]
    }

    /// The text of the first rung that is proved.
    fn climb_down(&self, ladder: &[Rung], notes: &mut Vec<String>) -> Option<String> {
        let (mut cause, mut tried) = ("", Vec::<String>::new());
        let mut attempt = |sketch: &Sketch| {
            let text = self.workshop.write(&uses::with_guards(sketch, self.aim), self.heading).ok()?;
            if self.deadline.has_passed() || tried.contains(&text) {
                return None;
            }
            tried.push(text);
            Some(self.prove(sketch, self.deadline.share(0.5).left()))
        };
        let mut time_outs = 0;
        for Rung { sketch, loss } in ladder {
            // The rungs at free types are much alike to a solver, and must leave time for those at the example's.
            let is_free = |&class: &usize| sketch.classes[class].freedom == Freedom::Free;
            if time_outs >= 2 && sketch.classes_in(&sketch.source).iter().any(is_free) {
                continue;
            }
            let Some(proof) = attempt(sketch) else { continue };
            time_outs += usize::from(matches!(proof, Proof::Unknown(_)));
            let mut proved = Vec::new();
            if let Proof::Proved(text) = proof {
                proved.push((text, ""));
            } else {
                cause = if let Proof::Refuted(_) = proof {
                    "a wider rule was refuted"
                } else {
                    "a wider rule could not be proved in time"
                };
                for (remedy, loss) in Self::remedies(sketch, &proof) {
                    if let Some(Proof::Proved(text)) = attempt(&remedy) {
                        proved.push((text, loss));
                        break;
                    }
                }
            }
            if let Some((text, further)) = proved.pop() {
                notes
                    .extend([*loss, further].iter().filter(|it| !it.is_empty()).map(|loss| format!("{loss}: {cause}")));
                return Some(text);
            }
        }
        None
    }
}
