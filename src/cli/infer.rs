use super::verify::seconds;
use super::{Success, colour, say};
use crate::files;
use crate::rules::{Files, Loaded, read_source};
use anyhow::{Context, anyhow, bail, ensure};
use patc_synth::infer::{self, Answer, Request};
use patc_synth::mend::{self, Change};
use patc_synth::{Deadline, Workshop};
use std::path::PathBuf;
use std::time::Duration;

/// Make a general, proved rule of an example, or mend the guards of rules
///
/// An example is a module with the functions @src and @tgt; with only @src, a cheaper @tgt is sought. Of a .pat file it
/// prints the whole, in which a refuted rule has the guard that it lacked, and a proved one none that it can spare.
#[derive(clap::Args)]
pub struct Args {
    /// A .ll or .bc file, `-` for one on standard input, or a .pat file
    input: PathBuf,
    /// Where to write; `-` is standard output
    #[arg(short, long, value_name = "OUT", default_value = "-")]
    output: PathBuf,
    /// The time for one rule, after which the best that is proved is taken
    #[arg(long, value_name = "SECONDS", default_value = "80", value_parser = seconds)]
    budget: Duration,
    /// What to call the rule of an example [default: after its operations]
    #[arg(long, value_parser = rule_name)]
    name: Option<String>,
    /// Also let an operation of an example become a set, such as `{add, sub}`
    #[arg(long)]
    operations: bool,
    /// Mend only this rule of a .pat file; repeatable
    #[arg(long, value_name = "NAME")]
    rule: Vec<String>,
}

fn rule_name(name: &str) -> Result<String, &'static str> {
    let is_word = name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
    let parses = patc_dsl::format::format(&format!("rule {name} {{ x => x }}")).is_ok();
    if is_word && parses { Ok(name.to_owned()) } else { Err("it must be a name, and no keyword") }
}

fn indented(lines: &[String]) -> String {
    lines.iter().flat_map(|text| text.lines()).map(|line| format!("\n    {line}")).collect()
}

fn from_pair(args: &Args) -> Success {
    ensure!(
        args.rule.is_empty(),
        "`--rule` picks among the rules of a .pat file; `--name` names the rule of an example"
    );
    let name = if files::is_standard(&args.input) { "<stdin>".into() } else { args.input.to_string_lossy() };
    let module = files::read_module(&args.input)?;
    let request =
        Request { name: args.name.clone(), opens_operations: args.operations, deadline: Deadline::after(args.budget) };
    let inference = infer::from_pair(module, &name, &request, &Files::default())?;
    inference.notes.iter().for_each(|note| say(&format!("note: {note}\n")));
    match inference.answer {
        Answer::Rule(text) => files::write(&args.output, text.as_bytes()).map(|()| true),
        Answer::Wrong(lines) => bail!("the pair is refuted: `@tgt` does not refine `@src`{}", indented(&lines)),
        Answer::Unknown(lines) => bail!("the pair could be neither proved nor refuted{}", indented(&lines)),
        Answer::NothingCheaper => bail!("{name} has no `@tgt`, and nothing cheaper than its `@src` was found"),
    }
}

/// Says what became of a rule, and whether it is now proved or trusted.
fn report(name: &str, change: &Change) -> bool {
    say(&match change {
        Change::Mended(guard) => format!("mended {name}\n    it needs `if {guard}`\n"),
        Change::Proved(dropped) if dropped.is_empty() => format!("proved {name}\n"),
        Change::Proved(dropped) => {
            format!(
                "widened {name}{}\n",
                indented(&dropped.iter().map(|it| format!("it does not need `{it}`")).collect::<Vec<String>>())
            )
        }
        Change::Refuted(lines) => format!("refuted {name}{}\n    no guard was found that mends it\n", indented(lines)),
        Change::Unknown(lines) => format!("unknown {name}{}\n", indented(lines)),
        Change::Trusted => format!("trusted {name}\n"),
    });
    !matches!(change, Change::Refuted(_) | Change::Unknown(_))
}

fn from_rules(args: &Args) -> Success {
    ensure!(
        args.name.is_none() && !args.operations,
        "`--name` and `--operations` are for an example, not for a .pat file"
    );
    let (mut file, library) = (read_source(&args.input)?, Files::default());
    let loaded = Loaded::compile(vec![file.clone()], &library, colour())?;
    let (selected, workshop) = (loaded.select(&args.rule)?, Workshop::new(&library)?);
    let mut all_good = true;
    for (rule, _) in loaded.rules.program.rules.iter().zip(selected).filter(|it| it.1 || args.rule.is_empty()) {
        all_good &= report(&rule.name, &mend::improve(&workshop, &mut file, &rule.name, Deadline::after(args.budget)));
    }
    workshop.finish()?;
    let text = patc_dsl::format::format(&file.text)
        .map_err(|_| anyhow!("a fault in patc itself"))
        .context("cannot format the rules")?;
    files::write(&args.output, text.as_bytes()).map(|()| all_good)
}

pub fn run(args: &Args) -> Success {
    if args.input.extension().is_some_and(|extension| extension == "pat") { from_rules(args) } else { from_pair(args) }
}
