use super::{Success, load, say};
use crate::files;
use anyhow::bail;
use patc_synth::Compiled;
use patc_synth::export::{self, Form};
use std::path::PathBuf;

/// Write a rule as a pair of functions for Alive2, or as a FileCheck test
#[derive(clap::Args)]
pub struct Args {
    /// Files, folders, compiled .patb files or bundled names
    #[arg(required = true)]
    rules: Vec<PathBuf>,
    #[command(flatten)]
    settings: super::Settings,
    /// The rule, if there are several
    #[arg(long, value_name = "NAME")]
    rule: Option<String>,
    /// What to write
    #[arg(long)]
    emit: Emit,
    /// Where to write; `-` is standard output
    #[arg(short, long, value_name = "OUT", default_value = "-")]
    output: PathBuf,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Emit {
    /// @src and @tgt, with constants as arguments and guards as `llvm.assume`
    Alive2,
    /// A test for `opt` with the plugin, with commuted, multi-use, flag, vector and negative cases
    Lit,
}

pub fn run(args: &Args) -> Success {
    let loaded = load(&args.rules, &args.settings)?;
    let (program, selected) = (&loaded.rules.program, loaded.select(args.rule.as_slice())?);
    let rule = match (&program.rules[..], selected.iter().position(|&is_named| is_named)) {
        (rules, Some(named)) => &rules[named],
        ([only], None) => only,
        (rules, None) => bail!("there are {} rules; name one with `--rule`", rules.len()),
    };
    let form = match args.emit {
        Emit::Alive2 => Form::Alive2,
        Emit::Lit => Form::Lit,
    };
    let exported = export::export(Compiled { program, sources: &loaded.sources }, rule, form)?;
    exported.left_out.iter().for_each(|part| say(&format!("note: left out: {part}\n")));
    files::write(&args.output, exported.text.as_bytes()).map(|()| true)
}
