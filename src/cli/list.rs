use super::{Success, load, print};
use crate::rules::Loaded;
use std::path::PathBuf;

/// Show rules and parameters with their documentation, in load order
#[derive(clap::Args)]
pub struct Args {
    /// Files, folders, compiled .patb files or bundled names
    #[arg(default_value = "std")]
    rules: Vec<PathBuf>,
    #[command(flatten)]
    settings: super::Settings,
}

pub fn run(args: &Args) -> Success {
    let Loaded { sources, rules, .. } = load(&args.rules, &args.settings)?;
    let program = &rules.program;
    let mut files: Vec<u32> = program.rules.iter().map(|rule| rule.span.file).collect();
    files.dedup();
    for (param, _) in program.params() {
        if !files.contains(&param.span.file) {
            files.push(param.span.file);
        }
    }
    let mut text = String::new();
    for file in files {
        text += &format!("{}\n", sources.files[file as usize].source.name);
        for (param, value) in program.params().filter(|(param, _)| param.span.file == file) {
            text += &entry(&format!("param {} = {}", param.name, sources.text(value.span)), &param.doc);
        }
        for rule in program.rules.iter().filter(|rule| rule.span.file == file) {
            let target = rule.target.map_or(String::new(), |target| format!(" for {}", target.name()));
            let phase = rule.phase.map_or(String::new(), |phase| format!(" phase {}", phase.name()));
            text += &entry(&format!("{}{target}{phase}", rule.name), &rule.doc);
        }
    }
    print(&text).map(|()| true)
}

fn entry(heading: &str, doc: &str) -> String {
    let lines = doc.lines().map(|line| format!("{}\n", format!("      {line}").trim_end()));
    format!("  {heading}\n{}", lines.collect::<String>())
}
