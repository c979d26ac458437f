//! Leaves a comparison's predicate open, or an instruction's operation, to the others that the rule holds for.

use crate::evaluate::Sample;
use crate::function::Function;
use crate::guard::Lesson;
use crate::sketch::Sketch;
use crate::space::{Space, survey};
use crate::term::{ChoiceId, Operation, Pick, Term, Test};
use crate::trial::Finding;
use patc_dsl::modifiers::Family;
use patc_dsl::ops::Op;

/// The samples near which another option is tried.
const NEAR: usize = 60;

/// Operations that a person would put in one set.
const KIN: [&[Op]; 6] = [
    &[Op::ADD, Op::SUB, Op::MUL, Op::AND, Op::OR, Op::XOR, Op::SHL, Op::LSHR, Op::ASHR],
    &[Op::UDIV, Op::SDIV, Op::UREM, Op::SREM],
    &[Op::UMIN, Op::UMAX, Op::SMIN, Op::SMAX],
    &[Op::UADD_SAT, Op::SADD_SAT, Op::USUB_SAT, Op::SSUB_SAT],
    &[Op::ZEXT, Op::SEXT],
    &[Op::BSWAP, Op::BITREVERSE],
];

/// Which other instructions follow the one that is left open.
#[derive(Clone, Copy, PartialEq)]
enum Followers {
    None,
    Result,
    All,
}

/// Makes an instruction follow a choice, if it can.
type Follow<'a> = &'a dyn Fn(&Operation, ChoiceId) -> Option<Operation>;

/// A sketch, with samples on which it fires.
pub struct Opened {
    pub sketch: Sketch,
    pub near: Vec<Sample>,
}

fn tied(sketch: &Sketch, leader: &Term, followers: Followers, lead: Follow, follow: Follow) -> Sketch {
    let choice = sketch.choices.len();
    fn visit(term: &Term, change: &dyn Fn(&Term, &Operation) -> Option<Operation>) -> Term {
        let own =
            term.operation().and_then(|operation| change(term, operation)).map_or_else(|| term.clone(), Term::from);
        own.with_children(term.children().iter().map(|child| visit(child, change)).collect())
    }
    let change = |term: &Term, operation: &Operation| match followers {
        _ if term == leader => lead(operation, choice),
        Followers::Result if sketch.target.contains(term) && !sketch.source.contains(term) => follow(operation, choice),
        Followers::All => follow(operation, choice),
        _ => None,
    };
    sketch.changed(|term| visit(term, &change))
}

/// A rule that turns a comparison into another, or into a constant, also for the opposite predicates.
pub fn with_opposites(sketch: &Sketch) -> Option<Sketch> {
    let opposite = match (&sketch.target, sketch.target.as_integer()) {
        (Term::Fit(class, _), Some(bit)) => Term::integer(*class, i128::from(bit == 0)),
        (Term::Op(own), _)
            if let Some(Test::Fixed(predicate)) = own.test
                && !sketch.source.contains(&sketch.target) =>
        {
            Operation { test: Some(Test::Fixed(predicate.inverse())), ..Operation::clone(own) }.into()
        }
        _ => return None,
    };
    let (mut both, root) = (sketch.clone(), sketch.source.operation()?);
    let choice = match root.test? {
        Test::Chosen { choice, swapped: false, inverse: false } => choice,
        Test::Chosen { .. } => return None,
        Test::Fixed(own) => {
            both.choices.push(vec![Pick::Predicate(own)]);
            both.choices.len() - 1
        }
    };
    let (own, test) = (both.choices[choice].clone(), Test::Chosen { choice, swapped: false, inverse: false });
    let inverse = Test::Chosen { choice, swapped: false, inverse: true };
    both.choices[choice]
        .extend(own.iter().filter_map(|&pick| inverse.predicate(&vec![pick; choice + 1]).map(Pick::Predicate)));
    both.source = Operation { test: Some(test), ..root.clone() }.into();
    both.target = Term::call(Function::If, [Term::Among(choice, own), sketch.target.clone(), opposite]);
    Some(both)
}

impl Opened {
    /// The samples, with the newest choice fallen on `pick`.
    fn near_with(&self, pick: Pick) -> impl Iterator<Item = Sample> {
        self.near.iter().map(move |sample| Sample { picks: [&sample.picks[..], &[pick]].concat(), ..sample.clone() })
    }

    /// Takes whichever of `variants` holds for the most `options`, if that is more than the one that it has now.
    fn open(&mut self, mut variants: Vec<Sketch>, now: Pick, options: &[Pick]) {
        let with = |variant: &Sketch, picks: Vec<Pick>| Sketch {
            choices: [&variant.choices[..], &[picks]].concat(),
            ..variant.clone()
        };
        let findings = |variant: &Sketch, pick: Pick| {
            let found = survey(&with(variant, vec![pick]), &self.near_with(pick).collect::<Vec<Sample>>())?;
            Some((found.iter().filter(|it| it.1 == Finding::Holds).count(), found.len()))
        };
        variants.dedup();
        let mut best: Option<(Sketch, Vec<Pick>)> = None;
        for variant in variants {
            let Some((telling, right)) = findings(&variant, now) else { continue };
            // An option that is right only where the rule is degenerate, or hardly ever fires, is no gain.
            let is_as_good = |found: (usize, usize)| 4 * found.0 >= telling && 4 * found.1 >= right;
            let holding: Vec<Pick> = options
                .iter()
                .copied()
                .filter(|&pick| pick == now || findings(&variant, pick).is_some_and(is_as_good))
                .collect();
            if holding.len() > best.as_ref().map_or(1, |best| best.1.len()) {
                best = Some((variant, holding));
            }
        }
        if let Some((variant, holding)) = best {
            let near = holding
                .iter()
                .enumerate()
                .flat_map(|(index, &pick)| self.near_with(pick).skip(index).step_by(holding.len()));
            self.near = self.near_with(now).take(1).chain(near).collect();
            self.sketch = with(&variant, holding);
        }
    }

    pub fn new(sketch: Sketch, near: &[Sample]) -> Opened {
        Opened { sketch, near: near.iter().take(NEAR).cloned().collect() }
    }

    /// How many ways its choices can fall.
    pub fn ways(&self) -> usize {
        self.sketch.choices.iter().map(Vec::len).product()
    }

    /// The sketch with a guard that also does for a test of equality, if its result passes its root's predicate on.
    /// The weakest guard for one predicate can be too weak for the others.
    pub fn guarded_for_equality(sketch: &Sketch, needed: &[Sample]) -> Option<Opened> {
        let Test::Fixed(own) = sketch.source.operation()?.test? else { return None };
        let equal = own.family().predicate(if own.family() == Family::Float { "oeq" } else { "eq" })?;
        let follow = |operation: &Operation, choice: ChoiceId| {
            let test = Some(Test::Chosen { choice, swapped: false, inverse: false });
            (operation.test == Some(Test::Fixed(own))).then(|| Operation { test, ..operation.clone() })
        };
        let about_code: Vec<Term> = sketch.guards.iter().filter(|guard| guard.is_about_code()).cloned().collect();
        let bare = Sketch { guards: about_code.clone(), ..sketch.clone() };
        let mut both = tied(&bare, &bare.source, Followers::Result, &follow, &follow);
        if own == equal || both.target == bare.target || bare == *sketch {
            return None;
        }
        both.choices.push(vec![Pick::Predicate(own), Pick::Predicate(equal)]);
        let picked = |sample: &Sample| {
            both.choices[0].iter().map(|&pick| Sample { picks: vec![pick], ..sample.clone() }).collect::<Vec<Sample>>()
        };
        let needed: Vec<Sample> = needed.iter().flat_map(picked).collect();
        let samples = Space::new(&both).spread(700, &needed);
        let can_say = |condition: &Term| !matches!(condition, Term::Among(..));
        let guard =
            Lesson { sketch: &both, needed: &needed, samples: &samples, given: &[], can_say: &can_say }.learn()?;
        let near: Vec<Sample> =
            guard.admitted.into_iter().map(|sample| Sample { picks: Vec::new(), ..sample }).collect();
        Some(Opened::new(Sketch { guards: [guard.conditions, about_code].concat(), ..bare }, &near))
    }

    /// With `only_passed_on`, a predicate is opened only if another comparison follows it.
    pub fn open_predicates(&mut self, only_passed_on: bool) {
        for index in 0..self.sketch.matched().len() {
            let leader = self.sketch.matched().swap_remove(index);
            let Some(Test::Fixed(own)) = leader.operation().and_then(|operation| operation.test) else { continue };
            // Where a predicate is its own mirror image, a follower may be either, so both are tried.
            let follow = |swaps: bool| {
                move |operation: &Operation, choice: ChoiceId| {
                    let ways = [(swaps, false), (swaps, true), (!swaps, false), (!swaps, true)];
                    let mut tests =
                        ways.into_iter().map(|(swapped, inverse)| Test::Chosen { choice, swapped, inverse });
                    let gives_own = |test: &Test| {
                        test.predicate(&vec![Pick::Predicate(own); choice + 1]).map(Test::Fixed) == operation.test
                    };
                    Some(Operation { test: Some(tests.find(gives_own)?), ..operation.clone() })
                }
            };
            let ways =
                [(Followers::None, false), (Followers::Result, false), (Followers::All, false), (Followers::All, true)];
            let variants =
                ways.map(|(followers, swaps)| tied(&self.sketch, &leader, followers, &follow(false), &follow(swaps)));
            let options: Vec<Pick> = own.family().predicates().map(Pick::Predicate).collect();
            let is_wanted = |variant: &&Sketch| !only_passed_on || **variant != variants[0];
            self.open(variants.iter().filter(is_wanted).cloned().collect(), Pick::Predicate(own), &options);
        }
    }

    /// From the root down, since a set that is opened first limits the others.
    pub fn open_operations(&mut self) {
        for index in (0..self.sketch.matched().len()).rev() {
            let leader = self.sketch.matched().swap_remove(index);
            let Some(own) = leader.operation().filter(|it| it.label.is_none() && it.flags.is_empty()).map(|it| it.op)
            else {
                continue;
            };
            let Some(kin) = KIN.into_iter().find(|kin| kin.contains(&own)) else { continue };
            let follow = |operation: &Operation, choice: ChoiceId| {
                let can_follow = operation.op == own && operation.label.is_none() && operation.flags.is_empty();
                can_follow.then(|| Operation { label: Some(choice), dropped: Default::default(), ..operation.clone() })
            };
            let ways = [Followers::None, Followers::Result, Followers::All];
            let variants = ways.map(|followers| tied(&self.sketch, &leader, followers, &follow, &follow));
            self.open(variants.into(), Pick::Op(own), &kin.iter().map(|&op| Pick::Op(op)).collect::<Vec<Pick>>());
        }
    }
}
