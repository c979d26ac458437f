//! Finds the cases of a rule in one region: the ways in which it can fire there.

use crate::attempt::{Attempt, NoCase, Plan, Setting, Trail};
use crate::obligation::Obligation;
use crate::region::Region;
use crate::run::Execution;
use crate::search::Search;
use crate::universe::Universe;
use crate::verdict::TypeList;
use patc_dsl::ops::Op;
use patc_dsl::scalar::Scalar;

/// A sample looks this far from each place where it begins.
const STEPS_IN_A_SAMPLE: u32 = 6_000;

#[derive(Clone)]
pub struct Case {
    region: Region,
    trail: Trail,
    pub types: TypeList,
    /// The order in which counterexamples are easier to read.
    size: (bool, u32, u32),
}

#[derive(Default)]
pub struct Cases {
    /// Narrowest first.
    pub all: Vec<Case>,
    /// What the model lacks for the cases that are left out.
    pub lacking: Vec<String>,
    /// Whether there are no others but those.
    pub is_complete: bool,
}

/// How much work finding cases may be.
#[derive(Clone, Copy)]
pub struct Reach {
    /// The steps of evaluation before it gives up on finding them all.
    pub steps: u32,
    /// From how many other places it then looks.
    pub samples: u64,
    /// How many cases are kept of an incomplete list.
    pub most_sampled: usize,
}

impl Case {
    fn new(attempt: &Attempt, plan: &Plan, region: Region) -> Case {
        let (graph, types) = (&attempt.graph, &attempt.universe.types);
        let source = graph.reached([plan.root]);
        let all: Vec<_> = source.iter().map(|&value| graph.ty(value)).collect();
        let mut scalars: Vec<Scalar> = all.iter().filter_map(|&ty| types.lane(ty)).collect();
        // The `i1` of a comparison says nothing of the widths that were tried.
        let mut ops = source.iter().filter_map(|&value| graph.instruction(value)).map(|it| it.op);
        if ops.any(|op| matches!(op, Op::ICMP | Op::FCMP | Op::SELECT))
            && scalars.iter().any(|&it| it != Scalar::Int(1))
        {
            scalars.retain(|&scalar| scalar != Scalar::Int(1));
        }
        let lanes: Vec<u32> = all.iter().filter_map(|&ty| types.split(ty).0).collect();
        let widths = || all.iter().filter_map(|&ty| types.width(ty));
        let size = (!lanes.is_empty(), widths().max().unwrap_or(0), widths().sum());
        Case { region, trail: attempt.trail().clone(), types: TypeList { scalars, lanes }, size }
    }

    pub fn is_usual(&self) -> bool {
        self.region == Region::Usual
    }

    /// Runs it again, in this thread's terms.
    pub fn revisit<T>(
        &self,
        setting: Setting,
        body: impl FnOnce(&Attempt, &mut Execution, &Obligation) -> T,
    ) -> Option<T> {
        let (mut universe, mut trail) =
            (Universe::new(setting.words, setting.machine, self.region), self.trail.clone());
        let mut attempt = Attempt::new(setting, &mut universe, &mut trail, None);
        let plan = attempt.run().ok()?;
        let mut run = Execution::new(&attempt, &plan);
        let obligation = Obligation::new(&attempt, &mut run);
        Some(body(&attempt, &mut run, &obligation))
    }

    /// The instructions that it matches, written as a pattern.
    pub fn alternative(&self, setting: Setting) -> String {
        self.revisit(setting, |attempt, run, _| attempt.graph.shape(run.plan.root)).unwrap_or_default()
    }
}

struct Explorer<'a> {
    setting: Setting<'a>,
    region: Region,
    search: Search<'a>,
    universe: Universe,
    found: Cases,
}

impl Cases {
    /// Every way that the rule can fire. If they are too many or the model lacks something, a sample will do.
    pub fn find(setting: Setting, region: Region, reach: Reach, search: Search) -> Cases {
        let universe = Universe::new(setting.words, setting.machine, region);
        let mut explorer = Explorer { setting, region, search, universe, found: Cases::default() };
        let goes_on = |steps, found: &Cases| {
            steps < if found.lacking.is_empty() { reach.steps } else { reach.steps.min(STEPS_IN_A_SAMPLE) }
        };
        let has_ended = explorer.follow(Trail::default(), goes_on);
        for seed in (1..=reach.samples).filter(|_| !has_ended) {
            let before = explorer.found.all.len();
            explorer.follow(Trail::shuffled(seed + region_seed(region)), |steps, found| {
                steps < reach.steps.min(STEPS_IN_A_SAMPLE) && (region == Region::Usual || found.all.len() == before)
            });
        }
        let mut found = explorer.found;
        found.is_complete = has_ended && found.lacking.is_empty();
        found.all.sort_by_key(|case| case.size);
        if !found.is_complete || region != Region::Usual {
            found.thin_out(reach.most_sampled, region_seed(region));
        }
        found
    }

    fn thin_out(&mut self, most: usize, seed: u64) {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut kept = random.choose_multiple(0..self.all.len(), most);
        self.is_complete &= kept.len() == self.all.len();
        kept.sort_unstable();
        self.all = kept.into_iter().map(|index| self.all[index].clone()).collect();
    }

    fn lacks(&mut self, what: String) {
        if !self.lacking.contains(&what) {
            self.lacking.push(what);
        }
    }
}

/// Whether a case has what a region is for.
fn is_particular_to(region: Region, attempt: &Attempt, plan: &Plan) -> bool {
    let (graph, types) = (&attempt.graph, &attempt.universe.types);
    graph.reached([plan.root]).into_iter().any(|value| {
        let (ty, instruction) = (graph.ty(value), graph.instruction(value));
        match region {
            Region::Usual | Region::Examples => true,
            Region::Flushing => types.format(ty).is_some(),
            Region::Width(width) => types.int_width(ty) == Some(width),
            Region::Lanes(count) => types.split(ty).0 == Some(count),
            Region::Layouts => {
                instruction.is_some_and(|it| it.held.is_some()) || types.lane(ty).is_none() && types.size(ty).is_some()
            }
            Region::Lengths => instruction.is_some_and(|it| it.op.name().starts_with("llvm.mem")),
            Region::OtherPointers => matches!(types.lane(ty), Some(Scalar::Pointer(_))),
        }
    })
}

/// Neighbouring regions sample different cases.
fn region_seed(region: Region) -> u64 {
    if let Region::Width(number) | Region::Lanes(number) = region { 1000 * u64::from(number) } else { 0 }
}

impl Explorer<'_> {
    /// Follows ways of matching from `trail` on, and says whether it came to the last.
    fn follow(&mut self, mut trail: Trail, goes_on: impl Fn(u32, &Cases) -> bool) -> bool {
        let mut steps = 0;
        loop {
            let mut attempt = Attempt::new(self.setting, &mut self.universe, &mut trail, Some(self.search));
            match self.search.budget.charge(|| attempt.run()) {
                Ok(plan) if is_particular_to(self.region, &attempt, &plan) => {
                    self.found.all.push(Case::new(&attempt, &plan, self.region))
                }
                Err(NoCase::Unmodelled(what)) => self.found.lacks(what),
                _ => {}
            }
            steps += attempt.state.steps + 1;
            if trail.was_cut_short {
                self.found.lacks("room for every input that its recursive defs can look into".to_owned());
            }
            if !trail.choices.advance() {
                return true;
            } else if !goes_on(steps, &self.found) || self.search.budget.is_spent() {
                return false;
            }
        }
    }
}
