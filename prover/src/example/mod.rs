//! The one maker of examples: code on which a rule fires, found by running the rule on symbols and choosing values.

mod code;
mod stage;

pub use code::{Example, Variant};

use crate::Machine;
use crate::attempt::{Attempt, Setting, Trail};
use crate::edges;
use crate::obligation::sharpest_answers;
use crate::region::Region;
use crate::report::Report;
use crate::run::Execution;
use crate::search::evaluate;
use crate::term::{self, Assignment, FALSE, TRUE, Tape, Term};
use crate::universe::Universe;
use crate::vocabulary::Vocabulary;
use patc_dsl::load::Sources;
use patc_dsl::rules::{Program, Rule};
use patc_engine::ir::Types;
use patc_engine::semantics::Bits;

/// The numbers that constants are tried as first, in turn.
const PLAIN_NUMBERS: [i8; 7] = [2, 3, 16, -1, 4, 1, 0];
/// The steps of evaluation in one run, and in all the runs of one walk.
const MOST_STEPS: u32 = 2_000;
const STEPS_IN_A_WALK: u32 = 8_000;
const MOST_SAMPLES: usize = 100;

pub struct Examples<'r> {
    program: &'r Program,
    rule: &'r Rule,
    machine: &'static dyn Machine,
    words: Vocabulary,
    universe: Universe,
}

impl<'r> Examples<'r> {
    pub fn new(program: &'r Program, rule: &'r Rule, machine: &'static dyn Machine) -> Self {
        let words = Vocabulary::of(program, rule);
        let universe = Universe::new(&words, machine, Region::Examples);
        Examples { program, rule, machine, words, universe }
    }

    /// Those that the examples are made of.
    pub fn types(&mut self) -> &mut Types {
        &mut self.universe.types
    }

    /// For each of the first `most` ways of matching, an example with each of up to `values` choices of constants.
    pub fn plain(&mut self, most: usize, values: usize) -> Vec<Example> {
        self.leading_to(None, most, values)
    }

    /// The same, of code whose result the `next` rule then rewrites.
    pub fn leading_to(&mut self, next: Option<&'r Rule>, most: usize, values: usize) -> Vec<Example> {
        let (mut examples, mut ways) = (Vec::new(), 0);
        self.walk(next, |attempt, run| {
            let before = examples.len();
            examples.extend(models(attempt, run).take(values).map(|model| Example::new(attempt, run, &model)));
            ways += usize::from(examples.len() > before);
            ways < most
        });
        examples
    }

    /// For each alternative of the pattern, an LLVM module with each of up to `values` choices of constants.
    /// Its function `@src` has the rule's names.
    pub fn modules(&mut self, sources: &Sources, values: usize) -> Vec<Vec<String>> {
        let (mut alternatives, mut modules) = (Vec::new(), Vec::new());
        self.walk(None, |attempt, run| {
            let alternative = attempt.graph.shape(run.plan.root);
            if !alternatives.contains(&alternative) {
                let models = models(attempt, run).take(values);
                let texts: Vec<String> = models.map(|model| Report::example(attempt, run, &model, sources)).collect();
                if !texts.is_empty() {
                    alternatives.push(alternative);
                    modules.push(texts);
                }
            }
            true
        });
        modules
    }

    /// Visits cases until `visit` says to stop.
    fn walk(&mut self, next: Option<&'r Rule>, mut visit: impl FnMut(&Attempt, &mut Execution) -> bool) {
        let Examples { program, rule, machine, words, universe } = self;
        let setting =
            Setting { rule, defs: &program.defs, words, machine: *machine, hidden: &[], most_steps: MOST_STEPS };
        let (mut trail, mut steps) = (Trail::shallow(), 0);
        loop {
            let mut attempt = Attempt::new(setting, universe, &mut trail, None);
            let plan = attempt.run().ok().filter(|plan| next.is_none_or(|next| attempt.go_on_with(next, plan)));
            let goes_on = plan.is_none_or(|plan| visit(&attempt, &mut Execution::new(&attempt, &plan)));
            steps += attempt.state.steps + 1;
            if !goes_on || steps > STEPS_IN_A_WALK || !trail.choices.advance() {
                return;
            }
        }
    }
}

/// Values on which a case fires, the plainest first. Each analysis knows all that there is to know.
fn models(attempt: &Attempt, run: &mut Execution) -> impl Iterator<Item = Assignment> + use<> {
    let sharpest = sharpest_answers(attempt, run);
    let fires = (attempt.assumptions.all() & attempt.cpu.exists).substitute(&sharpest);
    let constants = attempt.graph.values().filter_map(|value| attempt.graph.bits(value));
    let variables = term::variables(&Vec::from_iter(constants.chain([fires])));
    let (tape, preset) = (Tape::new(fires), [attempt.cpu.generation, attempt.cpu.wave_size]);
    let preset = term::variables(&preset);
    let (forced, wanted) = (edges::forced_values(fires), variables.clone());
    let plain = (0..2 * PLAIN_NUMBERS.len()).map(move |round| {
        let value = |(index, &variable): (usize, &Term)| match forced.get(&variable) {
            Some(value) => Term::number(variable.width(), &value.clone().into()),
            None if preset.contains(&variable) => variable.like(9),
            None if variable.width() == 1 => {
                if round % 2 == 0 {
                    FALSE
                } else {
                    TRUE
                }
            }
            None => variable.like(PLAIN_NUMBERS[(round / 2 + index) % PLAIN_NUMBERS.len()] as u128),
        };
        wanted.iter().copied().zip(wanted.iter().enumerate().map(value)).collect::<Assignment>()
    });
    let sampled = edges::samples(fires, variables).take(MOST_SAMPLES).map(|sample| sample.to_assignment());
    let holds =
        move |model: &Assignment| tape.run(|it| model.get(&it).and_then(|it| it.known()).unwrap_or_default()).is_one();
    let mut seen = Vec::new();
    let is_new = move |model: &Assignment| {
        !seen.contains(model) && {
            seen.push(model.clone());
            true
        }
    };
    plain.chain(sampled).filter(holds).filter(is_new).map(move |mut model| {
        let answers: Vec<(Term, Term)> =
            sharpest.iter().map(|(&answer, &exact)| (answer, evaluate(exact, &model))).collect();
        model.extend(answers);
        model
    })
}
