use super::{Outcome, colour, load, say};
use crate::rules::Loaded;
use patc_dsl::diagnostic::render;
use std::path::PathBuf;

/// Report every error and warning in rules
///
/// Once there are no errors, it warns of a rule that earlier ones shadow, of rules that undo each other and of unused
/// names. Warnings leave the exit status at 0.
#[derive(clap::Args)]
pub struct Args {
    /// Files, folders, compiled .patb files or bundled names such as `std`
    #[arg(required = true)]
    rules: Vec<PathBuf>,
    #[command(flatten)]
    settings: super::Settings,
}

pub fn run(args: &Args) -> Outcome {
    let Loaded { sources, rules, .. } = load(&args.rules, &args.settings)?;
    say(&render(&patc_prover::lint::warnings(&rules.program, &sources), &sources, colour()));
    Ok(true)
}
