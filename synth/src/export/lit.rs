//! A rule as a FileCheck test. Each case is run through the engine, and is kept only if it does what it is there to show.

use super::Exported;
use super::instances::{Instances, asked, plain_style};
use super::ir::{Style, Writer};
use crate::evaluate::{Sample, is_amdgpu};
use crate::function::Function;
use crate::generalise::each_flag;
use crate::read::rule::Reading;
use crate::sketch::{Role, Sketch};
use crate::term::{Operation, Term};
use crate::trial::{Finding, QUICK, judge};
use patc_dsl::modifiers::Flags;
use patc_dsl::ops::Traits;
use patc_dsl::scalar::Scalar;
use patc_engine::rewrite::{Options, RuleSet};
use patc_targets::rewrite::Job;
use patc_targets::{LoadedModule, Request, inkwell, worker};

/// The samples that are tried for one case.
const TRIES: usize = 4;
const MOST_VARIANTS: usize = 16;

#[derive(Clone, Copy, PartialEq)]
enum Expected {
    Fires,
    Stays,
    /// Whichever the engine does.
    Either,
}

struct Case {
    name: String,
    /// What it shows.
    comment: String,
    expected: Expected,
    /// Functions named [`Case::PLACEHOLDER`], of which the first that does what is expected is taken.
    tries: Vec<String>,
}

impl Case {
    const PLACEHOLDER: &str = "case";

    fn named(function: &str, name: &str) -> String {
        function.replacen(&format!("@{}(", Case::PLACEHOLDER), &format!("@{name}("), 1)
    }
}

struct Cases<'a> {
    reading: &'a Reading,
    instances: Instances<'a>,
    /// Samples that fire.
    samples: Vec<Sample>,
    style: Style,
    cases: Vec<Case>,
}

impl Cases<'_> {
    fn add(
        &mut self,
        name: &str,
        comment: String,
        expected: Expected,
        sketch: &Sketch,
        samples: &[Sample],
        style: &Style,
    ) {
        let function = |sample: &Sample| {
            Writer::new(sketch, sample, style, &self.reading.names).function(Case::PLACEHOLDER, &[], &sketch.source)
        };
        let tries = samples.iter().filter_map(function).take(TRIES).collect();
        self.cases.push(Case { name: name.to_owned(), comment, expected, tries });
    }

    fn add_styled(&mut self, name: &str, comment: String, expected: Expected, style: Style) {
        self.add(name, comment, expected, &self.reading.sketch, &self.samples.clone(), &style);
    }

    fn add_positives(&mut self) {
        let (sketch, plain) = (&self.reading.sketch, self.style.clone());
        let (matched, has) = (sketch.matched(), |wanted: &dyn Fn(&Operation) -> bool| {
            sketch.source.any(&|it| it.operation().is_some_and(wanted))
        });
        self.add_styled("plain", "The rule as it is written.".to_owned(), Expected::Fires, plain.clone());
        let wide: Vec<Sample> = self.instances.firing(&self.samples[0].picks, 64).into_iter().cloned().collect();
        if wide.first().is_some_and(|sample| sample.types != self.samples[0].types) {
            self.add("other_type", "Another type.".to_owned(), Expected::Fires, sketch, &wide, &plain);
        }
        if has(&|operation| operation.picked(&self.samples[0].picks).is(Traits::COMMUTATIVE)) {
            self.add_styled(
                "commuted",
                "Commuted operands.".to_owned(),
                Expected::Fires,
                Style { is_commuted: true, ..plain.clone() },
            );
        }
        if !has(&|operation| is_amdgpu(operation.op)) {
            self.add_styled(
                "vector",
                "Vectors.".to_owned(),
                Expected::Either,
                Style { lanes: Some(2), ..plain.clone() },
            );
        }
        if matched.len() > 1 {
            let used = matched[..matched.len() - 1].to_vec();
            self.add_styled(
                "multi_use",
                "Each inner instruction has another use.".to_owned(),
                Expected::Either,
                Style { used, ..plain.clone() },
            );
        }
        let flagged = Sketch { source: sketch.source.mapped(&mut |part| self.with_all_flags(part)), ..sketch.clone() };
        if flagged.source != sketch.source {
            self.add(
                "flags",
                "Which flags the result keeps.".to_owned(),
                Expected::Either,
                &flagged,
                &self.samples.clone(),
                &plain,
            );
        }
    }

    fn with_all_flags(&self, term: Term) -> Term {
        let Some(operation) = term.operation() else { return term };
        let op = operation.picked(&self.samples[0].picks);
        let is_float = operation
            .operands
            .last()
            .is_some_and(|it| matches!(self.reading.sketch.scalar_of(it), Some(Scalar::Float(_))));
        Operation { flags: if is_float { op.flags() } else { op.flags() - Flags::FAST }, ..operation.clone() }.into()
    }

    /// Adds a case in which this guard fails, and if it can be had, no other.
    fn add_negative(&mut self, index: usize) {
        let (sketch, mut style) = (&self.reading.sketch, self.style.clone());
        let (guard, name) = (&sketch.guards[index], format!("negative_guard_{}", index + 1));
        let comment = format!("Negative: {} does not hold.", super::spelt(self.reading, guard));
        let alone = std::slice::from_ref(guard);
        style.unknown = guard
            .params()
            .into_iter()
            .filter(|&it| sketch.params[it].role == Role::Guarded && !guard.is_about_code())
            .collect();
        style.unknown.extend(asked(alone, &[Function::NotPoison]));
        if guard.is_about_code() || !style.unknown.is_empty() {
            let uses = guard.parts().into_iter().filter(|part| matches!(part, Term::Call(Function::OneUse, _)));
            style.used = uses.map(|asked| asked.children()[0].clone()).collect();
            let flipped = asked(alone, &[Function::Uniform, Function::Scalar, Function::Divergent]);
            style.uniform = sketch
                .source
                .params()
                .into_iter()
                .filter(|it| style.uniform.contains(it) != flipped.contains(it))
                .collect();
            return self.add_styled(&name, comment, Expected::Stays, style);
        }
        let itself = Sketch { target: sketch.source.clone(), ..sketch.clone() };
        let failures = |sample: &Sample| sketch.guards.iter().filter(|it| sample.truth(it) != Some(true)).count();
        let mut failing: Vec<Sample> =
            self.instances.all.iter().filter(|it| it.truth(guard) == Some(false)).cloned().collect();
        failing.sort_by_cached_key(|sample| {
            (failures(sample), sample.picks != self.samples[0].picks, self.instances.distance(sample, 32))
        });
        failing.truncate(40);
        failing.sort_by_cached_key(|sample| (failures(sample), judge(&itself, sample, QUICK / 4) == Finding::Idle));
        self.add(&name, comment, Expected::Stays, sketch, &failing, &style);
    }

    fn add_missing_flags(&mut self) {
        let sketch = &self.reading.sketch;
        for instruction in sketch.matched() {
            let Some(operation) = instruction.operation() else { continue };
            for flag in each_flag(operation.flags) {
                let (word, without) = (flag.words().concat(), sketch.with_edited(&instruction, |it| it.flags -= flag));
                let comment = format!("Negative: the `{}` lacks `{word}`.", operation.op.name());
                self.add(
                    &format!("negative_no_{word}"),
                    comment,
                    Expected::Stays,
                    &without,
                    &self.samples.clone(),
                    &self.style.clone(),
                );
            }
        }
    }
}

/// The first variant of the first alternative gets every kind of case, and each other variant a plain one.
fn cases(readings: &[Reading]) -> Vec<Case> {
    let mut all: Vec<Case> = Vec::new();
    for reading in readings {
        let instances = Instances::new(&reading.sketch);
        let mut cases =
            Cases { reading, instances, samples: Vec::new(), style: plain_style(&reading.sketch), cases: Vec::new() };
        for picks in cases.instances.picks().into_iter().take(MOST_VARIANTS) {
            cases.samples = cases.instances.firing(&picks, 32).into_iter().cloned().collect();
            if cases.samples.is_empty() {
                continue;
            } else if !all.is_empty() || !cases.cases.is_empty() {
                cases.add_styled(
                    "variant",
                    "Another alternative, operation or predicate.".to_owned(),
                    Expected::Fires,
                    cases.style.clone(),
                );
                continue;
            }
            cases.add_positives();
            (0..reading.sketch.guards.len()).for_each(|index| cases.add_negative(index));
            cases.add_missing_flags();
        }
        all.append(&mut cases.cases);
    }
    all
}

/// The lines of a function's body, in a module as LLVM prints it.
fn body<'a>(module: &'a str, name: &str) -> Vec<&'a str> {
    let lines = module.lines().skip_while(|line| !(line.starts_with("define") && line.contains(&format!("@{name}("))));
    lines.skip(1).take_while(|line| *line != "}").collect()
}

/// A module as LLVM prints it, before and after the rules.
fn run(module: String, rules: &RuleSet) -> anyhow::Result<[String; 2]> {
    let encoded = worker::isolate(|| {
        let context = inkwell::context::Context::create();
        let mut unit = LoadedModule::read(&context, module.into_bytes(), "the exported test", Request::default())?;
        let before = unit.text()?;
        let report = unit.rewrite(&Job { rules, options: &Options::default(), assumed: &[], observer: None })?;
        anyhow::ensure!(report.faults.is_empty(), "the rule does not come to an end on its own examples");
        Ok(postcard::to_stdvec(&[before, unit.text()?])?)
    })?;
    Ok(postcard::from_bytes(&encoded)?)
}

/// `rules` holds the one rule, and `triple` is the line that it needs, if any. Gives the number of cases.
pub fn write(readings: &[Reading], rules: &RuleSet, triple: &str, exported: &mut Exported) -> anyhow::Result<usize> {
    let cases = cases(readings);
    let numbered = |(index, case): (usize, &Case)| -> String {
        case.tries
            .iter()
            .enumerate()
            .map(|(attempt, function)| Case::named(function, &format!("f{index}_{attempt}")))
            .collect()
    };
    let [before, after] =
        run(format!("{triple}{}", cases.iter().enumerate().map(numbered).collect::<String>()), rules)?;
    let mut names: Vec<&str> = Vec::new();
    for (index, case) in cases.iter().enumerate() {
        let bodies = |attempt: usize| [&before, &after].map(|module| body(module, &format!("f{index}_{attempt}")));
        let behaves = |&attempt: &usize| {
            let [before, after] = bodies(attempt);
            case.expected == Expected::Either || (before != after) == (case.expected == Expected::Fires)
        };
        let Some(attempt) = (0..case.tries.len()).find(behaves) else {
            exported.left_out.push(format!(
                "a case for this, since no input was found that shows it: {}",
                case.comment.trim_end_matches('.')
            ));
            continue;
        };
        let count = names.iter().filter(|&&name| name == case.name).count();
        let name = if count == 0 { case.name.clone() } else { format!("{}_{}", case.name, count + 1) };
        let checks: String = bodies(attempt)[1].iter().map(|line| format!("; CHECK-NEXT:  {line}\n")).collect();
        let function = Case::named(&case.tries[attempt], &name).replacen(
            "{\n",
            &format!("{{\n; CHECK-LABEL: @{name}(\n{checks};\n"),
            1,
        );
        exported.text += &format!("\n; {}\n{function}", case.comment);
        names.push(&case.name);
    }
    Ok(names.len())
}
