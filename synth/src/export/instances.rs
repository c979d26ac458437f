//! The instances of a rule that are worth showing.

use super::ir::{Style, openness};
use crate::evaluate::{Sample, width_of};
use crate::function::Function;
use crate::sketch::{Role, Sketch};
use crate::space::Space;
use crate::term::{ParamId, Pick, Term};
use crate::trial::{Finding, QUICK, judge};

/// The samples that are looked at, and the most of those that fire that are judged.
const SAMPLES: usize = 4000;
const MOST_JUDGED: usize = 60;

/// Samples of one alternative of a rule, from all over.
pub struct Instances<'a> {
    pub sketch: &'a Sketch,
    pub all: Vec<Sample>,
}

impl<'a> Instances<'a> {
    pub fn new(sketch: &'a Sketch) -> Instances<'a> {
        let mut space = Space::new(sketch);
        let mut all = space.spread(SAMPLES, &[]);
        let firing: Vec<Sample> =
            all.iter().filter(|sample| sample.satisfies(&sketch.guards)).take(200).cloned().collect();
        all.extend(firing.iter().cycle().take(SAMPLES / 2).map(|near| space.neighbour(near)));
        Instances { sketch, all }
    }

    /// How far a sample's types are from all having this width.
    pub fn distance(&self, sample: &Sample, width: u32) -> u32 {
        let of_class = |own: u32| own.abs_diff(width) + if own.is_power_of_two() && own >= 8 { 0 } else { 100 };
        self.sketch
            .classes_in(&self.sketch.source)
            .into_iter()
            .map(|class| of_class(width_of(sample.types[class])))
            .sum()
    }

    /// Each way that the choices fall in a sample that meets the guards, in the order of their options.
    pub fn picks(&self) -> Vec<Vec<Pick>> {
        let mut picks: Vec<Vec<Pick>> =
            self.all.iter().filter(|it| it.satisfies(&self.sketch.guards)).map(|it| it.picks.clone()).collect();
        let place = |(options, pick): (&Vec<Pick>, &Pick)| options.iter().position(|option| option == pick);
        picks.sort_by_cached_key(|picks| {
            self.sketch.choices.iter().zip(picks).map(place).collect::<Vec<Option<usize>>>()
        });
        picks.dedup();
        picks
    }

    /// The samples on which the rule fires, as near to a width as can be, and the least degenerate first.
    pub fn firing(&self, picks: &[Pick], width: u32) -> Vec<&Sample> {
        let mut firing: Vec<&Sample> =
            self.all.iter().filter(|it| it.picks == picks && it.satisfies(&self.sketch.guards)).collect();
        firing.sort_by_cached_key(|sample| self.distance(sample, width));
        let judged = firing.into_iter().map(|sample| (sample, judge(self.sketch, sample, QUICK / 4)));
        let mut judged: Vec<(&Sample, Finding)> = judged.filter(|it| it.1 != Finding::Idle).take(MOST_JUDGED).collect();
        let constants = self.sketch.params_with(&[Role::Constant]);
        judged.sort_by_cached_key(|&(sample, finding)| {
            let values: Vec<i128> =
                constants.iter().filter_map(|&it| Function::Signed.apply(&[sample.values[it]])?.number()).collect();
            let is_plain =
                |(index, value): (usize, &i128)| value.unsigned_abs() <= 1 || values[..index].contains(value);
            let plain = values.iter().enumerate().filter(|&it| is_plain(it)).count();
            let length = values.iter().map(|value| value.unsigned_abs().max(1000).ilog10()).sum::<u32>();
            (
                finding == Finding::Trivial,
                self.distance(sample, width),
                plain,
                std::cmp::Reverse(openness(self.sketch, sample) / 20),
                length,
            )
        });
        judged.into_iter().map(|it| it.0).collect()
    }
}

/// The parameters that a guard asks one of these about.
pub fn asked(guards: &[Term], functions: &[Function]) -> Vec<ParamId> {
    let parts = guards.iter().flat_map(Term::parts);
    parts
        .filter(|part| matches!(part, Term::Call(function, _) if functions.contains(function)))
        .flat_map(Term::params)
        .collect()
}

/// The style in which a sketch's guards about code hold.
pub fn plain_style(sketch: &Sketch) -> Style {
    let is_positive = |guard: &&Term| !matches!(guard, Term::Call(Function::Not, _));
    let guards: Vec<Term> = sketch.guards.iter().filter(is_positive).cloned().collect();
    Style { uniform: asked(&guards, &[Function::Uniform, Function::Scalar]), ..Style::default() }
}
