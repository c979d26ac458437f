use super::{Format, Success, canonical, colour, load, print, say};
use crate::messages::Message;
use crate::rules::{Drawn, Loaded};
use patc_dsl::diagnostic::{Diagnostic, render};
use patc_dsl::load::Sources;
use patc_prover::lint;
use patc_targets::amdgpu::Model;
use std::collections::BTreeSet;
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
    /// Also warn of a pattern that InstCombine would have turned into something that the rule misses
    #[arg(long)]
    canonical: bool,
    /// Fail if there is a warning
    #[arg(long)]
    deny_warnings: bool,
    /// With `json`, each message is one object on a line of standard output
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub fn run(args: &Args) -> Success {
    let Loaded { sources, rules, .. } = match load(&args.rules, &args.settings) {
        Err(error) if args.format == Format::Json => return print_json(&errors(&error)).map(|()| false),
        loaded => loaded?,
    };
    let mut warnings = if args.canonical { canonical::warnings(&rules, &sources)? } else { Vec::new() };
    warnings.extend(lint::warnings(&rules.program, &sources, &Model));
    match args.format {
        Format::Text => say(&render(&warnings, &sources, colour())),
        Format::Json => print_json(&messages(&warnings, &sources))?,
    }
    Ok(warnings.is_empty() || !args.deny_warnings)
}

/// In source order, each once.
fn messages(diagnostics: &[Diagnostic], sources: &Sources) -> Vec<Message> {
    BTreeSet::from_iter(diagnostics).into_iter().map(|diagnostic| Message::new(diagnostic, sources)).collect()
}

fn errors(error: &anyhow::Error) -> Vec<Message> {
    match error.downcast_ref::<Drawn>().and_then(|drawn| drawn.analysis.as_deref()) {
        Some((diagnostics, sources)) => messages(&diagnostics.0, sources),
        None => vec![Message::error(format!("{error:#}"))],
    }
}

fn print_json(messages: &[Message]) -> anyhow::Result<()> {
    messages.iter().try_for_each(|message| print(&(serde_json::to_string(message)? + "\n")))
}
