//! The warnings of `patc check`: shadowed rules, rules that undo each other, and unused names.
//!
//! No solver runs, and nothing here reads a rule for itself: each rule's examples go through the real rewriter.

mod cycle;
mod shadow;
mod unused;

use crate::Machine;
use crate::example::{Example, Examples, Variant};
use patc_dsl::diagnostic::{Diagnostic, Severity, Span};
use patc_dsl::load::Sources;
use patc_dsl::rules::{Phase, Program, Rule};
use patc_engine::automaton::Code;
use patc_engine::ir::Types;
use patc_engine::rewrite::{Options, Rewriter, RuleSet};

/// An example that more rules than this could match is passed over, so that thousands of one shape take linear time.
const MOST_RIVALS: usize = 256;

const STACK_BYTES: usize = 64 << 20;

/// Every warning about `program`, in source order. `sources` are the files that it was compiled from.
pub fn warnings(program: &Program, sources: &Sources, machine: &'static dyn Machine) -> Vec<Diagnostic> {
    let lint = Lint { rules: RuleSet::new(program.clone()), machine };
    let mut warnings = unused::warnings(program, sources);
    // The evaluator goes as deep as a rule does.
    if let Ok(pool) = rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES).build() {
        warnings.extend(pool.install(|| [shadow::warnings(&lint), cycle::warnings(&lint)].concat()));
    }
    warnings.extend(patc_dsl::shared_names(program));
    warnings.sort();
    warnings.dedup();
    warnings
}

/// Whether the rule at `index` is in a cycle that its own examples show. It needs a large stack.
pub fn is_in_cycle(program: &Program, index: usize, machine: &'static dyn Machine) -> bool {
    cycle::includes(&Lint { rules: RuleSet::new(program.clone()), machine }, index)
}

struct Lint {
    rules: RuleSet,
    machine: &'static dyn Machine,
}

impl Lint {
    fn examples<'r>(&'r self, rule: &'r Rule) -> Examples<'r> {
        Examples::new(&self.rules.program, rule, self.machine)
    }

    /// The rules that fire on an example of `rule`, in order, up to `limit`. Each says whether it fired at the root.
    fn rewrite(
        &self,
        rule: &Rule,
        example: &Example,
        variant: Variant,
        types: &mut Types,
        limit: usize,
    ) -> Vec<(usize, bool)> {
        let legalised = rule.phase == Some(Phase::Legalised);
        let options = Options { limit: Some(limit as u64), log: true, legalised, ..Options::default() };
        example.on_arena(variant, types, |ir, root| {
            let mut rivals = 0;
            self.rules
                .automaton
                .search(Code { function: ir.function, types: ir.types }, root, |rules| rivals += rules.len());
            if rivals > MOST_RIVALS {
                return Vec::new();
            }
            let mut rewriter = Rewriter::new(&self.rules, &options);
            // A fault ends the run, and the log still tells what came before it.
            let _ = rewriter.run(ir);
            rewriter.log.into_iter().map(|(rule, site)| (rule, site == root)).collect()
        })
    }
}

fn warning(span: Span, message: String) -> Diagnostic {
    Diagnostic::new(Severity::Warning, span, message)
}
