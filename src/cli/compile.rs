use super::{Success, load};
use crate::rules::Loaded;
use crate::{compiled, files};
use std::io::IsTerminal;
use std::path::PathBuf;

/// Compile rules to a .patb file that loads quickly, or draw their automaton
#[derive(clap::Args)]
pub struct Args {
    /// Files, folders, compiled .patb files or bundled names such as `std`
    #[arg(required = true)]
    rules: Vec<PathBuf>,
    #[command(flatten)]
    settings: super::Settings,
    /// Where to write; `-` is standard output
    #[arg(short, long, value_name = "OUT", default_value = "-")]
    output: PathBuf,
    /// What to write [default: `dot` if OUT ends in .dot, else `patb`]
    #[arg(long)]
    emit: Option<CompiledForm>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum CompiledForm {
    /// The compiled rules, with their sources
    Patb,
    /// The automaton, for Graphviz
    Dot,
}

pub fn run(args: &Args) -> Success {
    let Loaded { sources, rules, .. } = load(&args.rules, &args.settings)?;
    let by_name = if args.output.extension().is_some_and(|extension| extension == "dot") {
        CompiledForm::Dot
    } else {
        CompiledForm::Patb
    };
    let bytes = match args.emit.unwrap_or(by_name) {
        CompiledForm::Dot => rules.automaton.to_dot(&rules.program.rules).into_bytes(),
        CompiledForm::Patb if files::is_standard(&args.output) && std::io::stdout().is_terminal() => {
            anyhow::bail!("compiled rules are binary; name a file with `-o rules.patb`")
        }
        CompiledForm::Patb => compiled::write(&sources, &rules)?,
    };
    files::write(&args.output, &bytes).map(|()| true)
}
