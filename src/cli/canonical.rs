//! Finds the patterns that cannot match what InstCombine leaves.

use patc_dsl::diagnostic::{Diagnostic, Severity};
use patc_dsl::load::Sources;
use patc_dsl::rules::{Phase, Target};
use patc_engine::analysis::Analysed;
use patc_engine::rewrite::{Options, Rewriter, RuleSet};
use patc_prover::example::Examples;
use patc_targets::amdgpu::Model;
use patc_targets::inkwell::context::Context;
use patc_targets::{LoadedModule, Request, worker};

/// One choice of constants may fold by chance, so an alternative is lost only if this many are.
const CHOICES: usize = 6;
const PIPELINE: &str = "instcombine<no-verify-fixpoint>";

/// A module's function as a pattern, and whether the rule's own pattern matches in it.
#[derive(Default)]
struct Sight {
    pattern: String,
    matches: bool,
}

pub fn warnings(rules: &RuleSet, sources: &Sources) -> anyhow::Result<Vec<Diagnostic>> {
    let every = 0..rules.program.rules.len();
    let found = worker::isolate(|| {
        let lost: Vec<Vec<[String; 2]>> = every.map(|rule| lost_alternatives(rules, rule, sources)).collect();
        Ok(serde_json::to_vec(&lost)?)
    })?;
    let lost: Vec<Vec<[String; 2]>> = serde_json::from_slice(&found)?;
    let warnings = rules.program.rules.iter().zip(lost).filter_map(|(rule, lost)| {
        let [before, after] = lost.first()?;
        let others =
            if lost.len() > 1 { format!(", and changes {} more of its forms", lost.len() - 1) } else { "".into() };
        let message = format!("`{}` misses an example of its pattern once InstCombine has run", rule.name);
        let warning = Diagnostic::new(Severity::Warning, rule.span, message);
        Some(warning.help(format!("InstCombine turns `{before}` into `{after}`{others}")))
    });
    Ok(warnings.collect())
}

/// An example of each, before and after.
fn lost_alternatives(rules: &RuleSet, index: usize, sources: &Sources) -> Vec<[String; 2]> {
    let rule = &rules.program.rules[index];
    let request = match (rule.phase, rule.target) {
        // InstCombine comes after the first, and before what the second cleans up after.
        (Some(Phase::Early | Phase::Legalised), _) => return Vec::new(),
        (_, None) => Request::default(),
        (_, Some(Target::Amdgpu)) => {
            Request { triple: Some("amdgcn-amd-amdhsa"), cpu: Some("gfx942"), ..Request::default() }
        }
        // A shader does not go through InstCombine.
        _ => return Vec::new(),
    };
    let disabled = (0..rules.program.rules.len()).map(|other| other != index).collect();
    let options = Options { disabled, misses: true, limit: Some(1), ..Options::default() };
    let lost = |module: &String| {
        let context = Context::create();
        let mut unit = LoadedModule::read(&context, module.clone().into_bytes(), "example", request).ok()?;
        let before = look(&unit, rules, &options);
        unit.run_passes(PIPELINE).ok()?;
        let after = look(&unit, rules, &options);
        (before.matches && !after.matches).then_some([before.pattern, after.pattern])
    };
    let alternatives = Examples::new(&rules.program, rule, &Model).modules(sources, CHOICES);
    let all_lost = alternatives.iter().filter_map(|modules| modules.iter().map(lost).collect::<Option<Vec<_>>>());
    all_lost.filter_map(|examples| examples.into_iter().max_by_key(|[_, after]| after.contains('('))).collect()
}

fn look(unit: &LoadedModule, rules: &RuleSet, options: &Options) -> Sight {
    let mut sight = Sight::default();
    unit.inspect(&mut |_, ir| {
        let (pattern, mut rewriter) =
            (result(ir).unwrap_or_else(|| "nothing".to_owned()), Rewriter::new(rules, options));
        let fires = rewriter.run(ir).unwrap_or(true);
        sight = Sight { pattern, matches: fires || rewriter.misses.iter().any(|near| near.miss.progress.0 > 0) };
    });
    sight
}

/// What the function returns, or else its last instruction.
fn result(ir: &Analysed) -> Option<String> {
    let mut instructions: Vec<_> = ir.reachable().collect();
    let returned = ir.function.operands(instructions.pop()?).first().copied();
    Some(ir.printer().pattern(returned.or(instructions.pop())?))
}
