//! From a pair of functions to a rule.

use crate::cheaper;
use crate::clock::Deadline;
use crate::evaluate::is_amdgpu;
use crate::generalise::{Aim, Generaliser};
use crate::prove::{Proof, Workshop};
use crate::read::pair;
use crate::sketch::Sketch;
use crate::trial::is_testable;
use crate::write::Heading;
use patc_dsl::load::Library;

pub struct Request {
    /// With none, the rule is named for its operations.
    pub name: Option<String>,
    /// Whether an operation may become a set of them.
    pub opens_operations: bool,
    pub deadline: Deadline,
}

pub enum Answer {
    /// A file with one proved rule.
    Rule(String),
    /// The lines of a counterexample to the pair.
    Wrong(Vec<String>),
    /// Why the pair is neither proved nor refuted.
    Unknown(Vec<String>),
    /// There is no `@tgt`, and none was found.
    NothingCheaper,
}

pub struct Inference {
    pub answer: Answer,
    /// What was left out of the pair, or could not be freed.
    pub notes: Vec<String>,
}

fn cheaper_examples(example: &Sketch) -> Vec<Sketch> {
    let for_amdgpu = example.source.any(&|part| part.operation().is_some_and(|operation| is_amdgpu(operation.op)));
    if is_testable(example) { cheaper::find(example, for_amdgpu, false) } else { Vec::new() }
}

/// `module` is text or bitcode, and `name` what messages call it. It forks, so no other thread may be at work.
pub fn from_pair(
    module: Vec<u8>,
    name: &str,
    request: &Request,
    library: &(dyn Library + Sync),
) -> anyhow::Result<Inference> {
    let pair::Pair { sketch, has_target, ignored } = pair::read(module, name)?;
    let workshop = Workshop::new(library)?;
    let heading = Heading { name: request.name.clone(), ..Heading::default() };
    let Request { opens_operations, deadline, .. } = *request;
    let generaliser =
        Generaliser { workshop: &workshop, heading: &heading, aim: Aim::NoMore, opens_operations, deadline };
    let mut notes: Vec<String> = ignored
        .iter()
        .map(|it| format!("the assumption `{it}` is left out: it is about a value that `@src` does not use"))
        .collect();
    let mut answer = Answer::NothingCheaper;
    for example in if has_target { vec![sketch] } else { cheaper_examples(&sketch) } {
        answer = match generaliser.run(&example) {
            Ok(inferred) => {
                notes.extend(inferred.notes);
                answer = Answer::Rule(inferred.text);
                break;
            }
            Err(Proof::Refuted(lines)) if has_target => Answer::Wrong(lines),
            Err(Proof::Unknown(lines)) => Answer::Unknown(lines),
            Err(_) => answer,
        };
    }
    workshop.finish()?;
    Ok(Inference { answer, notes })
}
