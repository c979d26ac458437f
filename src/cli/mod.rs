//! The `patc` command. Each subcommand is a module with its `Args` and a `run`.
//!
//! Exit status: 0 success; 1 a fault in the rules or the input; 2 wrong usage.

mod canonical;
mod check;
mod compile;
mod completions;
mod cost;
mod coverage;
mod diff;
mod export;
mod fmt;
mod infer;
mod list;
mod lsp;
mod mine;
mod opt;
mod table;
mod test;
mod validate;
mod verify;

use crate::rules::{Drawn, Loaded};
use crate::{files, with_large_stack};
use clap::{Parser, Subcommand};
use patc_dsl::params::Setting;
use std::io::{IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

/// A declarative peephole engine for GPU compilers
#[derive(Parser)]
#[command(name = "patc", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Opt(opt::Args),
    Cost(cost::Args),
    Check(check::Args),
    Compile(compile::Args),
    Test(test::Args),
    Verify(verify::Args),
    Infer(infer::Args),
    Mine(mine::Args),
    Export(export::Args),
    List(list::Args),
    Fmt(fmt::Args),
    Lsp(lsp::Args),
    Completions(completions::Args),
}

/// Whether what was asked for turned out well. A command has already said why not.
type Success = anyhow::Result<bool>;

impl Command {
    fn run(self) -> Success {
        match self {
            Command::Opt(args) => opt::run(&args),
            Command::Cost(args) => cost::run(&args),
            Command::Check(args) => check::run(&args),
            Command::Compile(args) => compile::run(&args),
            Command::Test(args) => test::run(&args),
            Command::Verify(args) => verify::run(&args),
            Command::Infer(args) => infer::run(&args),
            Command::Mine(args) => mine::run(&args),
            Command::Export(args) => export::run(&args),
            Command::List(args) => list::run(&args),
            Command::Fmt(args) => fmt::run(&args),
            Command::Lsp(args) => lsp::run(&args),
            Command::Completions(args) => completions::run(&args),
        }
    }
}

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
}

/// The flag of every command that loads rules.
#[derive(clap::Args)]
struct Settings {
    /// Give a `param` of the rules another value; repeatable
    #[arg(long, value_name = "NAME=VALUE")]
    set: Vec<Setting>,
}

impl Settings {
    fn apply(&self, loaded: Loaded) -> anyhow::Result<Loaded> {
        loaded.set(&self.set, colour())
    }
}

/// Compiles the rules that a command names, and says what was skipped.
fn load(names: &[PathBuf], settings: &Settings) -> anyhow::Result<Loaded> {
    settings.apply(Loaded::new(names, colour())?).inspect(|loaded| say(&loaded.warnings))
}

/// The files under a folder that have one of these extensions. It says what was skipped.
fn files_under(folder: &Path, extensions: &[&str]) -> anyhow::Result<Vec<PathBuf>> {
    let listing = files::under(folder, extensions)?;
    say(&listing.warnings);
    Ok(listing.files)
}

/// Whether messages may have colour.
fn colour() -> bool {
    shows_colour(std::io::stderr())
}

fn shows_colour(stream: impl IsTerminal) -> bool {
    stream.is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}

/// Writes to standard output. Unlike `print!`, it does not panic when the pipe is closed.
fn print(text: &str) -> anyhow::Result<()> {
    files::write(Path::new("-"), text.as_bytes())
}

/// Writes to standard error, where a failure has nowhere to be reported.
fn say(text: &str) {
    let _ = std::io::stderr().write_all(text.as_bytes());
}

/// An error as it is shown, with its heading.
fn message(error: &anyhow::Error) -> String {
    let text = format!("{error:#}");
    // A drawing has its own heading, and comes back from a worker as plain text.
    let has_heading = error.is::<Drawn>() || text.starts_with("error: ") || text.starts_with('\u{1b}');
    format!("{}{text}\n", if has_heading { "" } else { "error: " })
}

pub fn main() -> ExitCode {
    // `llc` spells these with one dash.
    let long = |word: std::ffi::OsString| match word.to_str() {
        Some(flag) if flag.starts_with("-mtriple") || flag.starts_with("-mcpu") => format!("-{flag}").into(),
        _ => word,
    };
    let command = Cli::parse_from(std::env::args_os().map(long)).command;
    match with_large_stack(|| command.run()).inspect_err(|error| say(&message(error))) {
        Ok(true) => ExitCode::SUCCESS,
        _ => ExitCode::FAILURE,
    }
}
