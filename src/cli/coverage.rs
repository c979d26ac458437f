//! Tells `patc test --coverage` which rules and arms one run of `patc opt` had, and which fired.

use crate::rules::Loaded;
use patc_dsl::diagnostic::Span;
use patc_dsl::rules::ArmResult;
use patc_targets::rewrite::Report;
use std::collections::BTreeMap;
use std::path::PathBuf;

/// Set by `patc test`: the file to write the record to.
pub const VARIABLE: &str = "PATC_COVERAGE_RECORD";

/// By file identity, line and column: what to call the rule or arm, and whether it fired.
/// A byte offset would not do, since `--set` moves all that follows a parameter.
type Record = BTreeMap<(String, usize, u32), (String, bool)>;

pub fn record(loaded: &Loaded, report: &Report) -> anyhow::Result<()> {
    let Some(path) = std::env::var_os(VARIABLE) else { return Ok(()) };
    let mut record = Record::new();
    let newlines = |text: &str| text.match_indices('\n').map(|(at, _)| at as u32).collect();
    let newlines: Vec<Vec<u32>> = loaded.sources.files.iter().map(|file| newlines(&file.source.text)).collect();
    let mut add = |span: Span, what: String, fired: bool| {
        let source = &loaded.sources.files[span.file as usize].source;
        let newlines = &newlines[span.file as usize];
        let above = &newlines[..newlines.partition_point(|&at| at < span.start)];
        let (line, column) = (1 + above.len(), span.start - above.last().unwrap_or(&0));
        record.insert((source.identity.clone(), line, column), (format!("{}:{line}: {what}", source.name), fired));
    };
    for (rule, &fires) in loaded.rules.program.rules.iter().zip(&report.fires) {
        add(rule.span, format!("the rule `{}`", rule.name), fires > 0);
        let ArmResult::EachUse(each) = &rule.arm.result else { continue };
        for arm in &each.arms {
            let what = format!("the arm `{}` of `{}`", loaded.sources.text(arm.pattern.span), rule.name);
            add(arm.span, what, report.fired_arms.contains(&arm.span));
        }
    }
    Ok(std::fs::write(path, postcard::to_stdvec(&record)?)?)
}

/// Prints a line for each rule or arm that no record shows firing, and says whether all did.
pub fn report(records: impl Iterator<Item = PathBuf>) -> anyhow::Result<bool> {
    let mut all = Record::new();
    for bytes in records.filter_map(|path| std::fs::read(path).ok()) {
        for (place, (words, fired)) in postcard::from_bytes::<Record>(&bytes)? {
            all.entry(place).or_insert((words, false)).1 |= fired;
        }
    }
    let lines: Vec<String> =
        all.values().filter(|entry| !entry.1).map(|entry| format!("never fired: {}\n", entry.0)).collect();
    super::print(&format!("{}{} of {} rules and arms fired\n", lines.concat(), all.len() - lines.len(), all.len()))?;
    Ok(lines.is_empty())
}
