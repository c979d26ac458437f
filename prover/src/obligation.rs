//! What must be shown of one case: wherever the rule fires, its result refines the source.

use super::Machine;
use super::attempt::{Attempt, Claim};
use super::edges;
use super::graph::{Graph, Origin, Value, refines};
use super::outline::{hard_parts, without};
use super::run::Execution;
use super::search::{Found, Patience, Search, evaluate, guess};
use super::term::{self, Assignment, FALSE, TRUE, Tape, Term};
use super::verdict::Fault;
use patc_dsl::builtins::Builtin;
use patc_dsl::modifiers::Flags;
use patc_dsl::ops::Op;
use patc_dsl::rules::ArmResult;
use patc_engine::evaluate::FlagSet;
use patc_engine::semantics::Bits;
use patc_engine::semantics::Lane;

/// The fast-math flags that allow another value, without saying which.
const LICENCES: [Flags; 4] = [Flags::REASSOC, Flags::ARCP, Flags::CONTRACT, Flags::AFN];
/// How many of the source's choices are tried before the search for one that always works is given up.
const ROUNDS: usize = 24;
/// Up to this width, every value of a lone choice is tried.
const FEW_BITS: u32 = 8;

pub struct Obligation {
    /// Whether the rule fires.
    pub fires: Term,
    source_is_undefined: Term,
    /// The ways of being wrong, the gravest first.
    pub faults: Vec<(Fault, Term)>,
    /// Where the model is not exact, with what it lacks.
    inexact: Vec<(Term, String)>,
    /// The source is wronged only if no value of these gives what the result does.
    choices: Vec<Term>,
    /// Values of those that are likely to.
    likely: Vec<Term>,
    /// Flags that can only make the source poison.
    idle_flags: Assignment,
    powers: Vec<Term>,
    sharpest_answers: Assignment,
    /// What incidental instructions give. A proof seldom needs to know, and without it many cases are one query.
    incidental: Vec<Term>,
    /// For a copy with other operands: whether those, or the code that makes them, are wrong.
    has_wrong_operand: Option<[Term; 2]>,
}

pub enum Finding {
    Holds,
    Wrong(Assignment),
    Unmodelled(String),
    NoAnswer,
}

/// An access or an address whose operands are as good as the root's is as good as the root, whatever it reaches.
/// The first answer is about bits alone, and the second is the rest.
fn has_wrong_operand(machine: &dyn Machine, run: &mut Execution, built: &[Value]) -> Option<[Term; 2]> {
    let (graph, plan) = (run.graph, run.plan);
    let copy = plan.replacement.filter(|_| plan.values().count() == 1 && plan.promoted.is_none())?;
    let new = graph.instruction(copy).filter(|it| it.origin == Origin::Copied)?;
    let summaries = machine.summarise(run, plan.root).zip(machine.summarise(run, copy));
    (summaries.is_some() || matches!(new.op, Op::LOAD | Op::STORE | Op::GETELEMENTPTR)).then_some(())?;
    let mut wrong = FALSE;
    for &value in built.iter().filter(|&&value| value != copy) {
        wrong = wrong | run.is_undefined(value) | Term::truth(!graph.instruction(value)?.effects().is_empty());
        wrong = wrong | term::any(LICENCES.map(|flag| graph.instruction(value).map_or(FALSE, |it| it.flags.has(flag))));
    }
    let pairs = || graph.operands(plan.root).iter().zip(&new.operands);
    pairs().all(|(&old, &new)| graph.ty(old) == graph.ty(new)).then_some(())?;
    let mut lanes =
        |values: &[Value]| -> Vec<Lane<Term>> { values.iter().flat_map(|&it| run.lanes(it, run.thread)).collect() };
    let differs =
        |old: &[Lane<Term>], new: &[Lane<Term>]| !term::all(old.iter().zip(new).map(|(&old, &new)| refines(old, new)));
    let [in_bits, otherwise] = match summaries {
        Some((old, new)) => [0, 1].map(|part| !old[part].is_complete | differs(&old[part].lanes, &new[part].lanes)),
        None => [FALSE, differs(&lanes(graph.operands(plan.root)), &lanes(&new.operands))],
    };
    Some([in_bits, wrong | otherwise])
}

/// Where one of [`LICENCES`] is.
#[derive(Clone, Copy)]
struct Licence {
    in_source: Term,
    in_result: Term,
    is_gained: Term,
}

/// A new instruction may take the flag from the source's instructions of its operation, or from any if there is none.
fn licence(graph: &Graph, source: &[Value], built: &[Value], flag: Flags) -> Licence {
    let [source, built] =
        [source, built].map(|side| Vec::from_iter(side.iter().filter_map(|&it| graph.instruction(it))));
    let [in_source, in_result] = [&source, &built].map(|side| term::any(side.iter().map(|it| it.flags.has(flag))));
    let gained = built.iter().map(|new| {
        let alike = source.iter().filter(|old| old.op == new.op).map(|old| old.flags.has(flag));
        new.flags.has(flag) & !alike.reduce(|a, b| a | b).unwrap_or(in_source)
    });
    Licence { in_source, in_result, is_gained: term::any(gained) }
}

/// The instructions and values of the two sides.
struct Sides {
    source: Vec<Value>,
    built: Vec<Value>,
}

/// Whether each way of being wrong occurs, the gravest first.
fn faults(attempt: &Attempt, run: &mut Execution, sides: &Sides, licences: &[Licence]) -> Vec<(Fault, Term)> {
    let plan = run.plan;
    let undefined = term::any(sides.built.iter().map(|&value| run.is_undefined(value)));
    let (old, new) = (run.compared(plan.root), plan.replacement.map_or(Vec::new(), |value| run.compared(value)));
    let pairs = || old.iter().zip(&new);
    let changes_memory = if plan.removes_root { run.changes_memory(&sides.built) } else { FALSE };
    if plan.promoted.is_none() && matches!(attempt.setting.rule.arm.result, ArmResult::EachUse(_)) {
        run.approximate(changes_memory, "what the other uses can see of memory".to_owned());
    }
    let is_licensed = term::any(licences.iter().map(|it| it.in_source));
    run.approximate(is_licensed, "the values that `reassoc`, `arcp`, `contract` and `afn` allow".to_owned());
    let gains_licence = term::any(licences.iter().map(|it| it.is_gained));
    if attempt.setting.rule.trusted.is_some() {
        run.approximate(gains_licence, "its author's reason for a new fast-math flag".to_owned());
    }
    vec![
        (Fault::UndefinedBehaviour, undefined),
        (Fault::Poison, term::any(pairs().map(|(old, new)| !old.poison & new.poison))),
        (Fault::Value, term::any(pairs().map(|(old, new)| !old.poison & !old.bits.equals(&new.bits)))),
        (Fault::Memory, changes_memory),
        (Fault::FastMathFlag, gains_licence),
    ]
}

/// Whether the rule fires, on a machine that exists. `compared` are the terms that it will be asked about with.
fn fires(attempt: &Attempt, run: &mut Execution, compared: &[Term]) -> Term {
    let mut fires = attempt.assumptions.all();
    for &(name, is_made) in &attempt.promises {
        match attempt.setting.machine.promise(run, name, run.plan.root) {
            Some(promised) => fires = fires & is_made.implies(promised),
            None => run.approximate(is_made, format!("what the promise {name:?} means")),
        }
    }
    fires = fires & term::all(attempt.walks.iter().map(|walk| run.walk_holds(walk)));
    fires = fires & run.promised() & term::all(run.hypotheses.iter().copied());
    let mentioned = term::variables(&[compared, &[fires]].concat());
    if mentioned.contains(&run.thread) || mentioned.contains(&run.active) {
        fires & run.cpu.exists & run.is_wave()
    } else if term::variables(&[run.cpu.exists]).iter().any(|it| mentioned.contains(it)) {
        fires & run.cpu.exists
    } else {
        fires
    }
}

/// A flag that only the source's own poison or choices depend on is at its worst when absent.
fn idle_flags(graph: &Graph, source: &[Value], needed: &[Term]) -> Assignment {
    let instructions = || source.iter().filter_map(|&value| graph.instruction(value));
    if instructions().any(|instruction| instruction.op == Op::FREEZE) {
        return Assignment::default();
    }
    let flags: Vec<Term> = instructions().flat_map(|it| it.flags.each()).map(|flag| flag.1).collect();
    let needed = term::variables(needed);
    term::variables(&flags).into_iter().filter(|flag| !needed.contains(flag)).map(|flag| (flag, FALSE)).collect()
}

fn incidental_terms(attempt: &Attempt, run: &mut Execution) -> Vec<Term> {
    let lanes: Vec<_> = attempt.incidental.iter().flat_map(|&value| run.lanes(value, run.thread)).collect();
    let is_chosen = |part: Term| term::variables(&[part]).iter().any(|it| run.choices.contains(it));
    let parts = lanes.into_iter().flat_map(|lane| [lane.bits, lane.poison]);
    parts.filter(|&part| !part.operands().is_empty() && !is_chosen(part)).collect()
}

/// The variables of whatever the rule tests for being a power of two.
fn powers(attempt: &Attempt, run: &mut Execution) -> Vec<Term> {
    let claimed = attempt.claims.iter().filter(|claim| claim.1 == Claim::Of(Builtin::IsPowerOfTwo));
    let mut tested: Vec<Term> =
        claimed.flat_map(|claim| run.lanes(claim.0, run.thread)).map(|lane| lane.bits).collect();
    tested.extend(term::in_order(&[attempt.assumptions.all()]).into_iter().filter_map(Term::tested_for_one_bit));
    term::variables(&tested)
}

/// For each answer of an analysis, the most that it could say.
pub fn sharpest_answers(attempt: &Attempt, run: &mut Execution) -> Assignment {
    let sharpest = |&(value, claim, answer): &(Value, Claim, Term)| {
        run.types.int_width(run.graph.ty(value))?;
        Some((answer, claim.exact(run.lane(value, run.thread, 0).bits)?))
    };
    attempt.claims.iter().filter_map(sharpest).collect()
}

impl Obligation {
    pub fn new(attempt: &Attempt, run: &mut Execution) -> Obligation {
        let (graph, plan) = (run.graph, run.plan);
        let built = graph.reached(plan.values()).into_iter().filter(|&value| graph.is_new(value)).collect();
        let sides = Sides { source: graph.reached([plan.root]), built };
        let source_is_undefined = term::any(sides.source.iter().map(|&value| run.is_undefined(value)));
        let licences = LICENCES.map(|flag| licence(graph, &sides.source, &sides.built, flag));
        let faults = faults(attempt, run, &sides, &licences);
        run.approximate_objects(&sides.source);
        let has_wrong_operand = has_wrong_operand(attempt.setting.machine, run, &sides.built);
        let fires = fires(attempt, run, &[term::any(faults.iter().map(|fault| fault.1)), source_is_undefined]);

        let result = plan.replacement.map_or(Vec::new(), |value| run.compared(value));
        let effects = faults.iter().filter(|fault| matches!(fault.0, Fault::UndefinedBehaviour | Fault::Memory));
        let mut needed: Vec<Term> = result.iter().flat_map(|lane| [lane.bits, lane.poison]).collect();
        needed.extend(effects.map(|fault| fault.1).chain([fires]).chain(licences.map(|it| it.in_result)));
        Obligation {
            fires,
            source_is_undefined,
            faults,
            likely: result.iter().map(|lane| lane.bits).collect(),
            idle_flags: idle_flags(graph, &sides.source, &needed),
            incidental: incidental_terms(attempt, run),
            powers: powers(attempt, run),
            sharpest_answers: sharpest_answers(attempt, run),
            has_wrong_operand,
            inexact: run.inexact.clone(),
            choices: run.choices.clone(),
        }
    }

    fn is_inexact(&self) -> Term {
        term::any(self.inexact.iter().map(|it| it.0)).substitute(&self.idle_flags)
    }

    /// Tests edge values, and then asks a solver if `search` has the patience. Also says whether the rule was seen to fire.
    pub fn examine(&self, search: Search) -> (Finding, bool) {
        let (model, has_fired) = self.test_edges(search);
        match model {
            Some(model) => (Finding::Wrong(model), true),
            None if search.patience == Patience::None => (Finding::NoAnswer, has_fired),
            None => (self.solve(search), has_fired || self.may_fire(search) == Some(true)),
        }
    }

    /// An edge value on which the rule is wrong, and whether it fired on any.
    fn test_edges(&self, search: Search) -> (Option<Assignment>, bool) {
        /// Where the source has choices, a solver must confirm that none would have been right.
        const MOST_CONFIRMED: usize = 2;
        const TRIES: usize = 48;
        let wrong = self.is_wrong(&[]) & !self.is_inexact();
        let [fires, sharp] =
            [self.fires.substitute(&self.idle_flags), wrong].map(|it| it.substitute(&self.sharpest_answers));
        let (suspect, fires_tape) = (Tape::new(self.with_likely_choices(sharp)), Tape::new(fires));
        let (mut has_fired, mut confirmations) = (false, 0);
        for sample in edges::samples(fires & sharp, term::variables(&[fires, sharp])).take(TRIES) {
            has_fired = has_fired || sample.satisfies(&fires_tape);
            if confirmations == MOST_CONFIRMED || !sample.satisfies(&suspect) {
                continue;
            }
            let mut inputs = sample.to_assignment();
            let answers =
                Vec::from_iter(self.sharpest_answers.iter().map(|(&it, &exact)| (it, evaluate(exact, &inputs))));
            inputs.extend(answers);
            inputs.retain(|variable, _| !self.choices.contains(variable));
            confirmations += 1;
            let wrong_here = wrong.substitute(&inputs);
            if guess(!wrong_here).is_none()
                && let Found::Model(mut model) = self.for_every_choice(wrong_here, search)
            {
                model.extend(inputs);
                return (Some(self.simplest(wrong, model)), true);
            }
        }
        (None, has_fired)
    }

    /// The formula, with the choices that most often make the source agree with the result.
    fn with_likely_choices(&self, wrong: Term) -> Term {
        if self.choices.is_empty() {
            return wrong;
        }
        let chosen = |bit: Term| {
            let value = |choice: Term| {
                let like_result = self.likely.iter().find(|bits| bits.width() == choice.width());
                if choice.width() == 1 { bit } else { like_result.copied().unwrap_or(choice.like(0)) }
            };
            wrong.substitute(&self.choices.iter().map(|&choice| (choice, value(choice))).collect())
        };
        chosen(FALSE) & chosen(TRUE)
    }

    /// Whether the rule is wrong, with nothing known of the `hidden` parts.
    fn is_wrong(&self, hidden: &[Term]) -> Term {
        let wrong = self.fires & !self.source_is_undefined & term::any(self.faults.iter().map(|fault| fault.1));
        without(wrong, hidden).substitute(&self.idle_flags)
    }

    /// False only if the guards cannot hold.
    pub fn may_fire(&self, search: Search) -> Option<bool> {
        let fires = self.fires.substitute(&self.idle_flags);
        match guess(fires).map_or_else(|| search.find(fires, &self.powers), Found::Model) {
            Found::Model(_) => Some(true),
            Found::Never => Some(false),
            Found::Unknown => None,
        }
    }

    pub fn decide(&self, search: Search) -> Finding {
        // A solver can be very slow to find a fault behind a wide product or a float operation.
        if !hard_parts(&term::in_order(&[self.is_wrong(&[])])).is_empty()
            && let (Some(model), _) = self.test_edges(search)
        {
            return Finding::Wrong(model);
        }
        self.solve(search)
    }

    fn solve(&self, search: Search) -> Finding {
        let where_it_fires = |wrong: Term| (self.fires & wrong).substitute(&self.idle_flags);
        if let Some([in_bits, otherwise]) = self.has_wrong_operand.map(|parts| parts.map(where_it_fires))
            && search.is_refuted_as_bits(in_bits)
            && let Found::Never = search.find(otherwise, &self.powers)
        {
            return Finding::Holds;
        }
        if !self.incidental.is_empty()
            && let Found::Never = self.for_every_choice(
                self.is_wrong(&self.incidental),
                Search { patience: search.patience.min(Patience::Brief), ..search },
            )
        {
            return Finding::Holds;
        }
        let (wrong, inexact) = (self.is_wrong(&[]), self.is_inexact());
        let model = match self.for_every_choice(wrong, search) {
            Found::Never => return Finding::Holds,
            Found::Unknown => return Finding::NoAnswer,
            Found::Model(model) => model,
        };
        let Some((_, lacking)) = self.inexact.iter().find(|it| evaluate(it.0, &model) == TRUE) else {
            return Finding::Wrong(self.simplest(wrong & !inexact, model));
        };
        match self.for_every_choice(wrong & !inexact, search) {
            Found::Model(model) => Finding::Wrong(self.simplest(wrong & !inexact, model)),
            _ => Finding::Unmodelled(lacking.clone()),
        }
    }

    /// Looks for an input that is wrong whatever the source chooses, by trying each choice that saves one.
    fn for_every_choice(&self, wrong: Term, search: Search) -> Found {
        let mentioned = term::variables(&[wrong]);
        let choices: Vec<Term> = self.choices.iter().copied().filter(|choice| mentioned.contains(choice)).collect();
        if choices.is_empty() {
            return search.find(wrong, &self.powers);
        }
        let with = |value: &dyn Fn(usize, Term) -> Term| {
            wrong.substitute(
                &choices.iter().enumerate().map(|(index, &choice)| (choice, value(index, choice))).collect(),
            )
        };
        let like_result = |index: usize, choice: Term| {
            let lane = self.likely.get(index % self.likely.len().max(1)).filter(|bits| bits.width() == choice.width());
            lane.copied().unwrap_or(choice.like(0))
        };
        if let [choice] = choices[..]
            && choice.width() <= FEW_BITS
        {
            return search
                .find(term::all((0..1 << choice.width()).map(|bits| with(&|_, _| choice.like(bits)))), &self.powers);
        }
        let mut tried = with(&like_result);
        for round in 0..ROUNDS {
            let model = match search.find(tried, &self.powers) {
                Found::Model(model) => model,
                found => return found,
            };
            let inputs: Vec<Term> = mentioned.iter().copied().filter(|it| !choices.contains(it)).collect();
            let fixed = inputs.iter().map(|&input| (input, evaluate(input, &model))).collect();
            let saving = match search.find(!wrong.substitute(&fixed), &[]) {
                Found::Model(saving) => saving,
                Found::Never => return Found::Model(model),
                Found::Unknown => return Found::Unknown,
            };
            // A choice that equals an input here may well have to everywhere.
            let generalised = |_, choice: Term| {
                let value = evaluate(choice, &saving);
                inputs
                    .iter()
                    .rev()
                    .cycle()
                    .skip(round)
                    .take(inputs.len())
                    .copied()
                    .find(|input| fixed[input] == value)
                    .unwrap_or(value)
            };
            let uniform = |_, choice: Term| choice.like(if round % 2 == 0 { 0 } else { u128::MAX });
            // An `fneg` may lie between a choice and the result, and a choice of one bit be the result's own.
            for (flip, bit) in [(false, TRUE), (true, FALSE), (true, TRUE)].into_iter().filter(|_| round == 0) {
                let sign = |choice: Term| if flip { choice.sign_bit() } else { choice.like(0) };
                tried = tried & with(&|at, it| if it.width() == 1 { bit } else { like_result(at, it) ^ sign(it) });
            }
            tried = tried & with(&|_, choice| evaluate(choice, &saving)) & with(&generalised) & with(&uniform);
        }
        Found::Unknown
    }

    /// Clears what a counterexample does not need, so that what is left stands out.
    fn simplest(&self, wrong: Term, mut model: Assignment) -> Assignment {
        let variables = term::variables(&[wrong]);
        if !self.choices.iter().any(|choice| variables.contains(choice)) {
            for variable in variables {
                let before = model.remove(&variable);
                if evaluate(wrong, &model) != TRUE {
                    model.extend(before.map(|value| (variable, value)));
                }
            }
        }
        model
    }
}
