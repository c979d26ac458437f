//! Costs as tables for a terminal.

use super::figures::{self, FIGURES, Figure, LDS, OCCUPANCY, SCRATCH, SGPRS, VECTOR, VGPRS, count_worse};
use super::study::{Effect, Row, Study, worst_first};
use crate::cli::table::{inert, table};
use patc_targets::cost::{Change, compare, read};

/// The length of a list of the best or the worst. Every function that is worse is shown.
const SHOWN: usize = 10;
const HARMS_SHOWN: usize = 3;

pub fn count(number: usize, one: &str, several: &str) -> String {
    format!("{number} {}", if number == 1 { one } else { several })
}

pub fn headline(cpu: &str, rows: &[Row]) -> String {
    let shorter = rows.iter().filter(|row| row.change.vector_saving() > 0).count();
    let longer = rows.iter().filter(|row| row.change.vector_saving() < 0).count();
    let functions = count(rows.len(), "function", "functions");
    format!("{cpu}: {functions}, {shorter} shorter, {longer} longer, {} worse", count_worse(rows))
}

/// With `all`, every function has a row.
pub fn report(study: &Study, all: bool, by_rule: bool) -> String {
    let mut parts: Vec<String> = Vec::new();
    for cpu in study.cpus() {
        let rows = study.rows_on(cpu);
        parts.extend([headline(cpu, &rows) + "\n", table(&figures::totals(&rows), 1)]);
        parts.extend(figures::by_path(&rows).map(|paths| table(&paths, 1)));
        if all {
            parts.extend(functions("function", &rows, true));
        } else {
            parts.extend(functions("best", &best(&rows), false));
            parts.extend(functions("worst", &shortlist(worst_first(rows.iter().copied()), SHOWN), false));
        }
        if by_rule {
            let effects = study.effects_on(cpu);
            parts.push(table(&figures::by_rule(&effects), 1));
            parts.extend(effects.iter().filter_map(harms));
        }
    }
    parts.join("\n")
}

fn best<'a>(rows: &[Row<'a>]) -> Vec<Row<'a>> {
    let gains = |row: &&Row| row.change.vector_saving() > 0 && !row.change.is_worse();
    let mut best: Vec<Row> = rows.iter().filter(gains).copied().collect();
    best.sort_by_key(|row| -row.change.vector_saving());
    shortlist(best, SHOWN)
}

fn shortlist(mut rows: Vec<Row>, length: usize) -> Vec<Row> {
    rows.truncate(length.max(count_worse(&rows)));
    rows
}

fn mark(change: &Change) -> &'static str {
    if change.is_worse() { " (worse)" } else { "" }
}

/// Without `every_figure`, a figure has a column only if it changes in some row.
fn functions(heading: &str, rows: &[Row], every_figure: bool) -> Option<String> {
    let is_shown = |figure: &&Figure| every_figure || rows.iter().any(|row| figure.differs(&row.change));
    let shown: Vec<&Figure> = FIGURES.iter().filter(is_shown).collect();
    let headings = [heading, "file"].into_iter().chain(shown.iter().map(|figure| figure.heading));
    let mut lines = vec![headings.map(str::to_owned).collect()];
    for Row { place, change } in rows {
        let names = [format!("{}{}", change.name, mark(change)), place.module.file.clone()];
        lines.push(names.into_iter().chain(shown.iter().map(|figure| figure.brief(change))).collect());
    }
    (!rows.is_empty()).then(|| table(&lines, 2))
}

fn harms(effect: &Effect) -> Option<String> {
    let harmed = effect.harms();
    let mut text = format!("{} harms {}:\n", effect.rule, count(harmed.len(), "function", "functions"));
    for Row { place, change } in shortlist(harmed.clone(), HARMS_SHOWN) {
        let name = inert(&format!("{} in {}", change.name, place.module.file));
        text += &format!("  {name}: {}{}\n", figures::summary(&change), mark(&change));
    }
    (!harmed.is_empty()).then_some(text)
}

/// The table of `patc opt --stats`, from two assemblies of one module.
pub fn stats(before: &str, after: &str) -> String {
    let shown = [SCRATCH, LDS, VGPRS, SGPRS, OCCUPANCY, Figure { heading: "vector instructions", ..VECTOR }];
    let headings = ["function"].into_iter().chain(shown.iter().map(|figure| figure.heading));
    let mut lines = vec![headings.map(str::to_owned).collect()];
    for change in compare(&read(before), &read(after)) {
        lines.push(
            [change.name.to_owned()].into_iter().chain(shown.iter().map(|figure| figure.both(&change))).collect(),
        );
    }
    table(&lines, 1)
}
