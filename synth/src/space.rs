//! The samples of a sketch: its types, choices and constants, varied. Narrow types are covered in full.

use crate::draw::{draw, rescaled};
use crate::evaluate::{Sample, Value, is_well_typed, width_of};
use crate::function::Function;
use crate::sketch::{Freedom, Role, Sketch};
use crate::term::{ClassId, ParamId, Term};
use crate::trial::{self, Finding, QUICK};
use fastrand::Rng;
use patc_dsl::scalar::{Format, Scalar};
use patc_dsl::syntax::Operator;
use patc_engine::semantics::mask;
use rustc_hash::FxHashSet;
use std::sync::Arc;

const WIDTHS: [u32; 12] = [1, 2, 3, 4, 5, 6, 8, 12, 16, 24, 32, 64];
/// The most assignments of types that are tried with no class over 8 bits, and the most others.
const INSTANCES: [usize; 2] = [20, 8];
const MOST_SEEDS: usize = 24;

pub struct Space<'a> {
    sketch: &'a Sketch,
    /// The parameters that a sample gives values to.
    params: Vec<ParamId>,
    /// The sketch's literals, which values are drawn near.
    literals: Vec<&'a Term>,
    pub instances: Vec<Arc<[Scalar]>>,
    pub rng: Rng,
}

impl<'a> Space<'a> {
    pub fn new(sketch: &'a Sketch) -> Space<'a> {
        let terms = [&sketch.source, &sketch.target].into_iter().chain(&sketch.guards);
        let literals = terms.flat_map(Term::parts).filter(|part| part.is_literal()).collect();
        let params = sketch.params_with(&[Role::Constant, Role::Guarded]);
        let mut space = Space { sketch, params, literals, instances: Vec::new(), rng: Rng::with_seed(1) };
        space.instances = space.choose_instances();
        space
    }

    fn example_types(&self) -> Arc<[Scalar]> {
        self.sketch.classes.iter().map(|class| class.scalar).collect()
    }

    fn free_classes(&self) -> Vec<ClassId> {
        let mut classes = self.sketch.classes_in(&self.sketch.source);
        classes.retain(|&class| self.sketch.classes[class].freedom == Freedom::Free);
        classes
    }

    /// The widest of the types that vary; 32 if none does.
    pub fn width(&self, types: &[Scalar]) -> u32 {
        self.free_classes().into_iter().map(|class| width_of(types[class])).max().unwrap_or(32)
    }

    /// Whether the pattern's instructions exist at these types.
    fn admits(&mut self, types: &Arc<[Scalar]>, matched: &[Term]) -> bool {
        let sample = self.blank(types);
        matched.iter().filter_map(Term::operation).all(|operation| {
            let from = operation.operands.last().and_then(|last| self.sketch.class_of(last));
            from.is_some_and(|from| is_well_typed(sample.operation(operation, types[from])))
        })
    }

    fn choose_instances(&mut self) -> Vec<Arc<[Scalar]>> {
        let (free, matched) = (self.free_classes(), self.sketch.matched());
        let (mut chosen, mut room) = (Vec::<Arc<[Scalar]>>::new(), INSTANCES);
        for round in 0..=200 * free.len() {
            let mut types = self.example_types().to_vec();
            // The first rounds give all classes one width, which chance would seldom do.
            let common = WIDTHS.get(round.wrapping_sub(1)).copied();
            for &class in free.iter().filter(|_| round > 0) {
                types[class] = match types[class] {
                    Scalar::Float(_) => Scalar::Float(Format::ALL[self.rng.usize(..Format::ALL.len())]),
                    _ => Scalar::Int(common.unwrap_or_else(|| WIDTHS[self.rng.usize(..WIDTHS.len())])),
                };
            }
            let types: Arc<[Scalar]> = types.into();
            let room = &mut room[usize::from(self.width(&types) > 8)];
            if *room > 0 && !chosen.contains(&types) && self.admits(&types, &matched) {
                *room -= 1;
                chosen.push(types);
            }
        }
        chosen
    }

    /// A sample with any choices, and with zero for every value.
    fn blank(&mut self, types: &Arc<[Scalar]>) -> Sample {
        let picks = self.sketch.choices.iter().map(|options| options[self.rng.usize(..options.len())]).collect();
        let values = self.sketch.params.iter().map(|param| Value::Bits(types[param.class], 0)).collect();
        Sample { types: types.clone(), picks, values }
    }

    /// Draws these parameters again, near the literals, the other parameters and each other.
    pub fn redraw(&mut self, sample: &mut Sample, params: &[ParamId]) {
        let mut hints: Vec<Value> = self.literals.iter().filter_map(|literal| sample.evaluate(literal)).collect();
        hints.extend(self.params.iter().filter(|param| !params.contains(param)).map(|&param| sample.values[param]));
        let mut order = params.to_vec();
        self.rng.shuffle(&mut order);
        for param in order {
            let scalar = sample.types[self.sketch.params[param].class];
            sample.values[param] = Value::Bits(scalar, draw(&mut self.rng, scalar, &hints));
            hints.push(sample.values[param]);
        }
    }

    pub fn any_at(&mut self, types: &Arc<[Scalar]>) -> Sample {
        let mut sample = self.blank(types);
        self.redraw(&mut sample, &self.params.clone());
        sample
    }

    /// Samples of the example itself: its types and its constants, with the other values such that the guards hold.
    pub fn seeds(&mut self) -> Vec<Sample> {
        let mut open = self.params.clone();
        open.retain(|&param| self.sketch.params[param].example.is_none());
        let mut seeds = Vec::new();
        for _ in 0..if open.is_empty() { 1 } else { MOST_SEEDS } {
            seeds.extend(self.example_with(&open).filter(|seed| !seeds.contains(seed)));
        }
        seeds
    }

    /// The example with these parameters drawn such that the guards hold, if such values are found.
    pub fn example_with(&mut self, open: &[ParamId]) -> Option<Sample> {
        const REPAIRS: usize = 300;
        let mut sample = self.blank(&self.example_types());
        for (value, param) in sample.values.iter_mut().zip(&self.sketch.params) {
            *value = Value::Bits(sample.types[param.class], param.example.unwrap_or(0));
        }
        self.redraw(&mut sample, open);
        for _ in 0..REPAIRS {
            let Some(broken) = self.sketch.guards.iter().find(|guard| sample.truth(guard) != Some(true)) else {
                return Some(sample);
            };
            if self.mend_fact(&mut sample, broken).is_none() {
                let culprits: Vec<ParamId> = broken.params().into_iter().filter(|param| open.contains(param)).collect();
                let culprit = self.rng.choice(culprits)?;
                self.redraw(&mut sample, &[culprit]);
            }
        }
        None
    }

    /// Moves a variable into a mask or a range, which a fresh draw would seldom hit.
    fn mend_fact(&mut self, sample: &mut Sample, guard: &Term) -> Option<()> {
        let Term::Call(relation, arguments) = guard else { return None };
        let (function, param) = match arguments.first()? {
            Term::Param(param) => (*relation, *param),
            Term::Call(bound, subject) if let [Term::Param(param)] = **subject => (*bound, param),
            _ => return None,
        };
        let limit = sample.evaluate(arguments.get(1)?)?;
        let Value::Bits(Scalar::Int(width), bits) = &mut sample.values[param] else { return None };
        if self.sketch.params[param].role != Role::Guarded || self.rng.u8(..8) == 0 {
            return None;
        }
        let is_strict = matches!(relation, Function::Operator(Operator::Less | Operator::Greater));
        let inward =
            |rng: &mut Rng, room: u128| u128::from(is_strict) + if rng.u8(..3) == 0 { 0 } else { rng.u128(..=room) };
        *bits = mask(*width)
            & match (function, limit) {
                (Function::MaskedZero, Value::Bits(_, zero)) => *bits & !zero,
                (Function::MaskedOne, Value::Bits(_, one)) => *bits | one,
                (Function::MaxUnsigned | Function::MaxSigned, Value::Number(most)) => {
                    (most as u128).wrapping_sub(inward(&mut self.rng, most.unsigned_abs()))
                }
                (Function::MinUnsigned | Function::MinSigned, Value::Number(least)) => {
                    (least as u128).wrapping_add(inward(&mut self.rng, least.unsigned_abs()))
                }
                _ => return None,
            };
        Some(())
    }

    /// A sample like another: at other types, with other choices, or with one or two other values.
    pub fn neighbour(&mut self, near: &Sample) -> Sample {
        let mut sample = near.clone();
        if self.params.is_empty() || self.rng.u8(..3) == 0 {
            let types =
                self.instances.get(self.rng.usize(..self.instances.len().max(1))).unwrap_or(&near.types).clone();
            sample = self.blank(&types);
            for &param in &self.params {
                let scalar = types[self.sketch.params[param].class];
                sample.values[param] = Value::Bits(scalar, rescaled(&mut self.rng, near.values[param], scalar));
            }
            return sample;
        }
        let count = self.rng.usize(1..=2);
        let changed = self.rng.choose_multiple(self.params.iter().copied(), count);
        if self.rng.u8(..4) > 0 {
            self.redraw(&mut sample, &changed);
            return sample;
        }
        for param in changed {
            if let Value::Bits(scalar, bits) = &mut sample.values[param] {
                let flipped = *bits ^ 1 << self.rng.u32(..width_of(*scalar));
                let options = [bits.wrapping_add(1), bits.wrapping_sub(1), *bits << 1, *bits >> 1, flipped];
                *bits = options[self.rng.usize(..options.len())] & mask(width_of(*scalar));
            }
        }
        sample
    }

    /// About `count` samples at one instance: all that there are, if they are not many more.
    fn at(&mut self, types: &Arc<[Scalar]>, count: usize) -> Vec<Sample> {
        let scalars: Vec<Scalar> = self.params.iter().map(|&param| types[self.sketch.params[param].class]).collect();
        let bits: u32 = scalars.iter().map(|&scalar| width_of(scalar)).sum();
        if bits > (2 * count).ilog2() {
            return (0..count).map(|_| self.any_at(types)).collect();
        }
        let options: usize = self.sketch.choices.iter().map(Vec::len).product();
        let numbered = |mut number: u128| {
            let mut sample = self.blank(types);
            for (&param, &scalar) in self.params.iter().zip(&scalars) {
                sample.values[param] = Value::Bits(scalar, number & mask(width_of(scalar)));
                number >>= width_of(scalar);
            }
            sample
        };
        (0..(1 << bits).max(count.min((4 * options) << bits)) as u128).map(numbered).collect()
    }

    /// About `count` distinct samples from all over, and a third as many again near those of `near`.
    pub fn spread(&mut self, count: usize, near: &[Sample]) -> Vec<Sample> {
        let share = |width: u32| if matches!(width, 3 | 4) { 3 } else { 1 };
        let shares: usize = self.instances.iter().map(|types| share(self.width(types))).sum();
        let mut samples = Vec::new();
        for types in self.instances.clone() {
            samples.extend(self.at(&types, (count * share(self.width(&types))).div_ceil(shares)));
        }
        samples
            .extend(near.iter().cycle().take(count / 3).map(|sample| self.neighbour(sample)).collect::<Vec<Sample>>());
        let mut seen = FxHashSet::default();
        samples.retain(|sample| seen.insert(sample.clone()));
        self.rng.shuffle(&mut samples);
        samples
    }
}

/// The samples on which a sketch fires and is right, unless there is one on which it fires and is wrong.
/// It looks all over, and at and around the samples of `near`.
pub fn survey(sketch: &Sketch, near: &[Sample]) -> Option<Vec<(Sample, Finding)>> {
    const SAMPLES: usize = 450;
    let mut right = Vec::new();
    let spread = Space::new(sketch).spread(SAMPLES, near);
    for sample in near.iter().cloned().chain(spread).filter(|sample| sample.satisfies(&sketch.guards)) {
        match trial::judge(sketch, &sample, QUICK) {
            Finding::Wrong => return None,
            Finding::Idle => {}
            finding => right.push((sample, finding)),
        }
    }
    Some(right)
}
