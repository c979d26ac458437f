//! Puts what `--explain` found into words.

use crate::rules::Loaded;
use patc_dsl::diagnostic::{self, Diagnostic, Severity, Span};
use patc_dsl::load::Source;
use patc_engine::rewrite::{Event, NearMiss};
use patc_targets::rewrite::Report;

impl Loaded {
    /// Where the rule that `report` was asked to explain fired, and why it did not where it came nearest.
    pub fn explain(&self, report: &Report, explained: usize, colour: bool) -> String {
        describe(self, report, explained, colour)
    }

    /// One miss on one line, for a compiler's remark.
    pub fn miss_in_brief(&self, NearMiss { rule, at, miss, .. }: &NearMiss) -> String {
        let quote = |span: Span| self.sources.text(span).split_whitespace().collect::<Vec<&str>>().join(" ");
        let Source { name: file, text, .. } = &self.sources.files[miss.span.file as usize].source;
        let line = 1 + text[..miss.span.start as usize].matches('\n').count();
        let reasons: String = miss.reasons.iter().map(|(_, reason)| format!("; {reason}")).collect();
        let name = &self.rules.program.rules[*rule].name;
        format!("rule {name} missed `{at}`: it stopped at `{}` ({file}:{line}){reasons}", quote(miss.span))
    }
}

fn describe(loaded: &Loaded, report: &Report, explained: usize, colour: bool) -> String {
    let rules = &loaded.rules.program.rules;
    let name = &rules[explained].name;
    if let Some(target) = rules[explained].target.filter(|&target| Some(target) != report.family) {
        return match report.triple.as_str() {
            "" => format!(
                "`{name}` is for {}, and this module has no triple; give `--triple` or `--cpu`\n",
                target.name()
            ),
            triple => format!("`{name}` is for {}, and this module is for {triple}\n", target.name()),
        };
    }
    let lines =
        |mark: char, lines: &[String]| lines.iter().map(|line| format!("  {mark} {line}\n")).collect::<String>();
    let words = |(function, event): &(String, Event)| match event {
        Event::Fired { before, after } => {
            format!("`{name}` fired in `{function}`:\n{}{}\n", lines('-', before), lines('+', after))
        }
        Event::Preempted { at, by } => {
            format!(
                "`{name}` would have fired in `{function}` at `{at}`, but `{}` comes before it\n\n",
                rules[*by].name
            )
        }
        Event::Missed { at, miss } => {
            let note = Diagnostic::new(Severity::Note, miss.span, format!("`{name}` missed in `{function}` at `{at}`"));
            let note = miss.reasons.iter().fold(note, |note, (span, reason)| note.related(*span, reason));
            diagnostic::render([&note], &loaded.sources, colour)
        }
    };
    match report.events.as_slice() {
        [] if report.skipped.is_empty() => {
            format!("`{name}` did not fire: no instruction is of the operation at the root of its pattern\n")
        }
        events => events.iter().map(words).collect::<String>() + &skipped(report),
    }
}

fn skipped(report: &Report) -> String {
    let [(function, attribute), others @ ..] = report.skipped.as_slice() else { return String::new() };
    let others = if others.is_empty() { String::new() } else { format!(", nor in {} more", others.len()) };
    let cause = if *attribute == "optnone" { "; clang adds that at -O0" } else { "" };
    format!("no rule runs in `{function}`, which is `{attribute}`{others}{cause}\n")
}
