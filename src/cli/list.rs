use super::{Outcome, load, print};
use crate::rules::Loaded;
use std::path::PathBuf;

/// Show rules with their documentation, in load order
#[derive(clap::Args)]
pub struct Args {
    /// Files, folders, compiled .patb files or bundled names
    #[arg(default_value = "std")]
    rules: Vec<PathBuf>,
}

pub fn run(args: &Args) -> Outcome {
    let Loaded { sources, rules, .. } = load(&args.rules)?;
    let mut text = String::new();
    for file in rules.program.rules.chunk_by(|a, b| a.span.file == b.span.file) {
        text += &format!("{}\n", sources.files[file[0].span.file as usize].source.name);
        for rule in file {
            let target = rule.target.map_or(String::new(), |target| format!(" for {}", target.name()));
            text += &format!("  {}{target}\n", rule.name);
            rule.doc.lines().for_each(|line| text += &format!("{}\n", format!("      {line}").trim_end()));
        }
    }
    print(&text).map(|()| true)
}
