//! Verdicts in words.

use crate::verdict::{Counterexample, Coverage, Doubt, Fault, Gap, Region, TypeList, Verdict};
use patc_dsl::scalar::Scalar;
use std::fmt::{self, Display, Formatter};

impl Verdict {
    pub fn word(&self) -> &'static str {
        match self {
            Verdict::Proved(_) => "proved",
            Verdict::Refuted(_) => "refuted",
            Verdict::Unknown(_) => "unknown",
            Verdict::Trusted(..) => "trusted",
        }
    }

    /// What was shown.
    pub fn lines(&self) -> Vec<String> {
        match self {
            Verdict::Proved(coverage) => coverage.lines(),
            Verdict::Refuted(counterexample) => counterexample.lines(),
            Verdict::Unknown(doubt) => doubt.lines(),
            Verdict::Trusted(reason, doubt) => [vec![reason.clone()], doubt.lines()].concat(),
        }
    }
}

impl Coverage {
    fn lines(&self) -> Vec<String> {
        if self.changes_no_value {
            return vec!["it changes no value".to_owned()];
        }
        let mut lines = Vec::from_iter(self.proved.iter().map(|types| format!("at {types}")));
        lines.extend(self.meanings.iter().map(|name| format!("if `{name}` means what its def says")));
        if !self.also_proved.is_empty() {
            lines.push(format!("also at {}", regions(&self.also_proved, |_| false)));
        }
        if !self.tested.is_empty() {
            let is_proved = |width: u32| {
                self.also_proved.contains(&Region::Width(width))
                    || self.proved.iter().any(|it| it.scalars.contains(&Scalar::Int(width)))
            };
            lines.push(format!("tested on edge values at {}", regions(&self.tested, is_proved)));
        }
        lines
    }
}

/// Widths come as ranges, which run on through those that are implied, and counts of lanes as one list.
fn regions(regions: &[Region], is_implied: impl Fn(u32) -> bool) -> String {
    let (mut widths, mut lanes, mut others) = (Vec::new(), Vec::new(), Vec::new());
    for region in regions {
        match *region {
            Region::Width(width) => widths.push(width),
            Region::Lanes(count) => lanes.push(count),
            Region::Usual | Region::Examples => others.push("the usual types"),
            Region::Flushing => others.push("flushed subnormals"),
            Region::Layouts => others.push("padded and nested types"),
            Region::Lengths => others.push("other lengths"),
            Region::OtherPointers => others.push("other pointer widths"),
        }
    }
    let range = |run: &[u32]| match run {
        [first, _, .., last] => format!("i{first} to i{last}"),
        _ => list(&Vec::from_iter(run.iter().map(|width| format!("i{width}")))),
    };
    let mut parts: Vec<String> = widths.chunk_by(|a, b| (a + 1..*b).all(&is_implied)).map(range).collect();
    if !lanes.is_empty() {
        parts.push(vectors(&lanes));
    }
    parts.extend(others.into_iter().map(str::to_owned));
    parts.join(", ")
}

impl Doubt {
    fn lines(&self) -> Vec<String> {
        let mut lines: Vec<String> = self.gaps.iter().map(Gap::to_string).collect();
        lines.extend(self.held.iter().map(|types| format!("it holds at {types}")));
        lines
    }
}

impl Counterexample {
    pub fn lines(&self) -> Vec<String> {
        let mut lines = vec![self.fault.to_string()];
        lines.extend(self.bindings.iter().map(|binding| format!("{} = {}", binding.name, binding.value)));
        lines.push(format!("source: {}", self.source));
        lines.push(format!("result: {}", self.result));
        lines.extend(self.memory.clone());
        lines
    }
}

fn list<T: ToString>(items: &[T]) -> String {
    items.iter().map(T::to_string).collect::<Vec<String>>().join(", ")
}

fn vectors(lanes: &[u32]) -> String {
    format!("vectors of {} {}", list(lanes), if lanes == [1] { "lane" } else { "lanes" })
}

impl Display for TypeList {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match (self.scalars.as_slice(), self.lanes.as_slice()) {
            ([], _) => write!(f, "its one type"),
            (scalars, []) => write!(f, "{}", list(scalars)),
            (scalars, lanes) => write!(f, "{}, {}", list(scalars), vectors(lanes)),
        }
    }
}

impl Display for Gap {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Gap::NeverFires => {
                write!(f, "it can never fire: at no type that was tried do its pattern and guards all hold")
            }
            Gap::OnlyTested => {
                write!(f, "it fires only at unusual types; name one in its pattern to have it proved there")
            }
            Gap::Unmodelled(what) => write!(f, "the model lacks {what}"),
            Gap::NoAnswer { alternative, types } => write!(
                f,
                "no answer in the time limit at {types}, for `{alternative}`\n\
                 try a longer `--timeout`, a guard on the width, or two simpler rules"
            ),
            Gap::SearchedBriefly => write!(f, "a brief search found no fault; remove `trusted` to try a whole proof"),
            Gap::OverBudget => write!(f, "its time ran out; try a longer `--budget`, or fewer alternatives and types"),
        }
    }
}

impl Display for Fault {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str(match self {
            Fault::UndefinedBehaviour => "the result has undefined behaviour and the source has none",
            Fault::Poison => "the result is poison and the source is not",
            Fault::Value => "the result has another value",
            Fault::Memory => "the result has another effect on memory",
            Fault::FastMathFlag => "the result has a fast-math flag that the source lacks",
            Fault::NoChoiceAgrees => "the result is not one that the source may give",
        })
    }
}
