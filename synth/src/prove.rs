//! All that this crate asks of the compiler and the prover. A rule is proved from its printed text, and in no other way.

use crate::sketch::Sketch;
use crate::write::{self, Heading};
use patc_dsl::load::{Library, Source};
use patc_dsl::rules::{Expr, ExprKind, Part};
use patc_dsl::{Analysis, print};
use patc_prover::{Prover, Solvers, Verdict};
use patc_targets::amdgpu::Model;
use patc_targets::worker::STACK_BYTES;
use rayon::ThreadPool;
use std::time::Duration;

/// The processor time for one query, as `patc verify` has it by default.
const QUERY: Duration = Duration::from_secs(20);
pub const PRELUDE: &str = "use std.prelude\n";

pub enum Proof {
    /// With the text that was proved.
    Proved(String),
    /// With the lines of a counterexample.
    Refuted(Vec<String>),
    /// With the lines that say why.
    Unknown(Vec<String>),
}

pub struct Workshop<'a> {
    library: &'a (dyn Library + Sync),
    solvers: Solvers,
    pub threads: ThreadPool,
}

/// Text that is in no file.
pub fn unsaved(text: String) -> Source {
    Source { identity: "inferred".to_owned(), name: "the inferred rule".to_owned(), text }
}

impl<'a> Workshop<'a> {
    /// `library` must have `std.prelude`.
    pub fn new(library: &'a (dyn Library + Sync)) -> anyhow::Result<Workshop<'a>> {
        let threads = rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES).build()?;
        Ok(Workshop { library, solvers: Solvers::new(QUERY)?, threads })
    }

    /// Ends the solvers. It is an error if one that was needed could not be started.
    pub fn finish(self) -> anyhow::Result<()> {
        self.solvers.finish()
    }

    /// The rules of these files, or their errors as drawn.
    pub fn compile(&self, roots: Vec<Source>) -> Result<Analysis, String> {
        let analysis = patc_dsl::analyse(roots, self.library);
        if analysis.diagnostics.has_errors() {
            return Err(analysis.diagnostics.render(&analysis.sources, false));
        }
        Ok(analysis)
    }

    /// A file with the sketch as its one rule.
    pub fn write(&self, sketch: &Sketch, heading: &Heading) -> Result<String, String> {
        let draft = write::draft(sketch, heading).ok_or("it has a constant or a type that a rule cannot spell")?;
        let Analysis { program, sources, .. } = self.compile(vec![unsaved(format!("{PRELUDE}{draft}"))])?;
        let (rule, mut calls_def) = (&program.rules[0], false);
        rule.arm.walk(&mut |part| calls_def |= matches!(part, Part::Expr(Expr { kind: ExprKind::Def(..), .. })));
        let text = print::rule(rule, &print::slot_names(&rule.slots, &sources), &program.defs);
        Ok(if calls_def { format!("{PRELUDE}\n{text}") } else { text })
    }

    /// Proves the rule at this place among those of a file, in about `time`.
    pub fn prove(&self, file: Source, rule: usize, time: Duration) -> Proof {
        let text = file.text.clone();
        let Analysis { program, sources, .. } = match self.compile(vec![file]) {
            Ok(analysis) => analysis,
            Err(errors) => return Proof::Unknown(vec![errors]),
        };
        let prover =
            Prover { program: &program, sources: &sources, machine: &Model, solvers: &self.solvers, budget: time };
        match self.threads.install(|| prover.verdict(&program.rules[rule])) {
            Verdict::Proved(_) => Proof::Proved(text),
            refuted @ Verdict::Refuted(_) => Proof::Refuted(refuted.lines()),
            other => Proof::Unknown(other.lines()),
        }
    }

    pub fn prove_sketch(&self, sketch: &Sketch, heading: &Heading, time: Duration) -> Proof {
        match self.write(sketch, heading) {
            Ok(text) => self.prove(unsaved(text), 0, time),
            Err(why) => Proof::Unknown(vec![why]),
        }
    }
}

/// Whether the rule of that name and others undo each other.
pub fn is_in_cycle(Analysis { program, .. }: &Analysis, name: &str) -> bool {
    let index = program.rules.iter().rposition(|rule| rule.name == name);
    index.is_some_and(|index| patc_prover::lint::is_in_cycle(program, index, &Model))
}
