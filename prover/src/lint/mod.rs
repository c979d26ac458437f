//! The warnings of `patc check`: shadowed rules, rules that undo each other, and unused names.
//!
//! Each rule's pattern is read as code in symbols, a [`case::Case`], and the other rules are tried on it. No solver
//! runs, so some questions stay open; a warning needs a definite answer, and an open one is silence.

mod candidates;
mod case;
mod cycle;
mod evaluate;
mod matching;
mod shadow;
mod symbols;
mod unused;

use candidates::Candidates;
use patc_dsl::diagnostic::{Diagnostic, Severity, Span};
use patc_dsl::load::Sources;
use patc_dsl::rules::Program;

/// Every warning about `program`, in source order. `sources` are the files that it was compiled from.
pub fn warnings(program: &Program, sources: &Sources) -> Vec<Diagnostic> {
    let mut candidates = Candidates::new(&program.rules);
    let mut warnings = unused::warnings(program, sources);
    warnings.extend(shadow::warnings(program, &mut candidates));
    warnings.extend(cycle::warnings(program, &mut candidates));
    warnings.extend(patc_dsl::shared_names(program));
    warnings.sort();
    warnings.dedup();
    warnings
}

fn warning(span: Span, message: String) -> Diagnostic {
    Diagnostic::new(Severity::Warning, span, message)
}
