//! Compiled shaders with their inputs and right answers. A trial needs only a Vulkan driver, so it can be saved and
//! run on another machine.

use crate::vulkan;
use anyhow::ensure;
use serde::{Deserialize, Serialize};
use std::path::Path;

/// How far a float may be from the right one. Any NaN stands for any other, and zero for a subnormal number.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Tolerance {
    Exact,
    /// A zero may have either sign.
    AnyZero,
    /// The last third of the bits may be wrong.
    Close,
    /// The second half of the bits may be wrong, and a result below 1 counts as 1.
    Rough,
}

/// What a word, or two of them, holds.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Number {
    Word,
    Long,
    /// A float of so many bits, in two words.
    Float(u32, Tolerance),
}

/// The bits of the fraction in a float of so many bits.
pub fn fraction_bits(width: u32) -> u32 {
    match width {
        16 => 10,
        32 => 23,
        _ => 52,
    }
}

/// The exponent of the least normal float of so many bits.
pub fn least_exponent(width: u32) -> i32 {
    2 - (1 << (width - fraction_bits(width) - 2))
}

pub fn decode(bits: u64, width: u32) -> f64 {
    let (point, sign) = (fraction_bits(width), if bits >> (width - 1) & 1 == 1 { -1.0 } else { 1.0 });
    let highest = (1 << (width - point - 1)) - 1;
    let fraction = (bits & ((1 << point) - 1)) as f64 / (1_u64 << point) as f64;
    match bits >> point & highest {
        0 => sign * fraction * 2_f64.powi(least_exponent(width)),
        field if field < highest => sign * (1.0 + fraction) * 2_f64.powi(field as i32 - 1 + least_exponent(width)),
        _ if fraction == 0.0 => sign * f64::INFINITY,
        _ => f64::NAN,
    }
}

impl Number {
    fn words(self) -> usize {
        if matches!(self, Number::Word) { 1 } else { 2 }
    }

    fn accepts(self, found: u64, right: u64) -> bool {
        let Number::Float(width, tolerance) = self else { return found == right };
        let (a, b, bits) = (decode(found, width), decode(right, width), f64::from(fraction_bits(width).min(23)));
        let is_flushed = a == 0.0 && b != 0.0 && b.abs() < 2_f64.powi(least_exponent(width));
        let is_near = match tolerance {
            Tolerance::Exact => found == right,
            Tolerance::AnyZero => a == b,
            Tolerance::Close => (a - b).abs() <= b.abs().max(2_f64.powi(least_exponent(width))) * (-bits / 1.5).exp2(),
            Tolerance::Rough => (a - b).abs() <= b.abs().max(1.0) * (-bits / 2.1).exp2(),
        };
        found == right || a.is_nan() && b.is_nan() || is_flushed || is_near && b.is_finite()
    }

    pub fn show(self, bits: u64) -> String {
        match self {
            Number::Word => (bits as i32).to_string(),
            Number::Long => format!("{bits:#x}"),
            Number::Float(width, _) => format!("{:e}", decode(bits, width)),
        }
    }
}

/// A stretch of the output.
#[derive(Serialize, Deserialize)]
pub struct Answer {
    pub what: String,
    pub start: usize,
    pub number: Number,
    pub words: Vec<u32>,
    /// For a message: where the operands of the first number are in the input. Those of the others follow.
    pub operands: Vec<(usize, Number)>,
}

fn number_at(words: &[u32], number: Number, index: usize) -> u64 {
    words[index * number.words()..][..number.words()].iter().rfold(0, |high, &word| high << 32 | u64::from(word))
}

impl Answer {
    fn fault(&self, input: &[u32], output: &[u32]) -> Option<String> {
        let (number, output) = (self.number, &output[self.start..][..self.words.len()]);
        if output == self.words {
            return None;
        }
        let pair = |index: usize| [output, &self.words].map(|words| number_at(words, number, index));
        let is_wrong = |&index: &usize| !number.accepts(pair(index)[0], pair(index)[1]);
        let wrong = Vec::from_iter((0..self.words.len() / number.words()).filter(is_wrong));
        let describe = |&index: &usize| {
            let operand = |&(start, kind): &(usize, Number)| kind.show(number_at(&input[start..], kind, index));
            let operands = Vec::from_iter(self.operands.iter().map(operand)).join(", ");
            let [found, right] = pair(index).map(|bits| number.show(bits));
            format!("\n    [{index}] ({operands}) is {found}, not {right}")
        };
        let examples: String = wrong.iter().take(4).map(describe).collect();
        (!wrong.is_empty()).then(|| format!("{}: {} wrong{examples}", self.what, wrong.len()))
    }
}

#[derive(Serialize, Deserialize)]
pub struct Run {
    pub input: Vec<u32>,
    pub answers: Vec<Answer>,
}

impl Run {
    /// An input, and the first words of its output.
    pub fn of_words(input: Vec<u32>, words: Vec<u32>) -> Run {
        let what = format!("on {:?}", &input[..input.len().min(8)]);
        Run { input, answers: vec![Answer { what, start: 0, number: Number::Word, words, operands: Vec::new() }] }
    }
}

#[derive(Serialize, Deserialize)]
pub struct Trial {
    pub name: String,
    /// A compute shader, or a vertex and a fragment shader.
    pub shaders: Vec<Vec<u8>>,
    pub groups: u32,
    pub runs: Vec<Run>,
}

impl Trial {
    pub fn of_one_group(name: &str, shaders: Vec<Vec<u8>>, runs: Vec<Run>) -> Trial {
        Trial { name: name.into(), shaders, groups: 1, runs }
    }

    /// With `PATC_RECORD=FOLDER`, this also saves the trial there.
    pub fn check(&self) -> anyhow::Result<()> {
        ensure!(!self.runs.is_empty(), "nothing is expected of {}", self.name);
        if let Some(folder) = std::env::var_os("PATC_RECORD") {
            let name = self.name.replace(|letter: char| !letter.is_alphanumeric(), "-");
            std::fs::create_dir_all(&folder)?;
            std::fs::write(Path::new(&folder).join(name + ".trial"), postcard::to_stdvec(self)?)?;
        }
        let mut faults = Vec::new();
        for Run { input, answers } in &self.runs {
            let words = answers.iter().map(|answer| answer.start + answer.words.len()).fold(0, usize::max);
            let output = vulkan::run(&self.shaders, self.groups, input, words)?;
            faults.extend(answers.iter().filter_map(|answer| answer.fault(input, &output)));
        }
        ensure!(faults.is_empty(), "{}:\n  {}", self.name, faults.join("\n  "));
        Ok(())
    }

    pub fn read(path: &Path) -> anyhow::Result<Trial> {
        Ok(postcard::from_bytes(&std::fs::read(path)?)?)
    }
}

/// Fails with every error.
pub fn all_pass(outcomes: impl IntoIterator<Item = anyhow::Result<()>>) {
    let outcomes = Vec::from_iter(outcomes);
    let errors = Vec::from_iter(outcomes.iter().filter_map(|outcome| Some(format!("{:#}", outcome.as_ref().err()?))));
    assert!(!outcomes.is_empty(), "there was nothing to check");
    assert!(errors.is_empty(), "{} of {} failed:\n{}", errors.len(), outcomes.len(), errors.join("\n"));
    println!("all {} passed", outcomes.len());
}
