//! Costs as one page that needs no other file and runs no script. Each piece of a user's text goes through `text`.

mod listing;
mod plot;

use super::figures::{self, FIGURES, Table};
use super::study::{Effect, Row, Study};
use super::text::headline;
use html_escape::encode_text as text;

const HEAD: &str = concat!(
    "<!doctype html>\n<html lang=en>\n<meta charset=utf-8>\n<title>patc cost</title>\n",
    "<meta name=viewport content='width=device-width'>\n",
    "<meta http-equiv=Content-Security-Policy content=\"default-src 'none'; style-src 'unsafe-inline'\">\n<style>\n",
    include_str!("style.css"),
    "</style>\n<h1>patc cost</h1>\n<p>Static counts of the code that LLVM generates, before and after the rules.</p>\n",
);

pub fn page(study: &Study) -> String {
    let mut page = HEAD.to_owned();
    for failure in &study.failures {
        page += &format!("<pre class=worse>{}</pre>\n", text(&failure.to_string()));
    }
    for (number, cpu) in study.cpus().into_iter().enumerate() {
        let mut rows = study.rows_on(cpu);
        rows.sort_by_key(|row| (!row.change.is_worse(), -row.change.vector_saving().abs()));
        let anchor = |index: usize| format!("f{number}-{index}");
        page += &format!("<h2>{}</h2>\n<div class=beside>\n", text(&headline(cpu, &rows)));
        page += &format!("{}{}</div>\n", plot::plot(&rows, anchor), table(&figures::totals(&rows)));
        page.extend(figures::by_path(&rows).map(|paths| table(&paths)));
        page += &rules(&study.effects_on(cpu));
        page += "<h3>Functions</h3>\n";
        page.extend(rows.iter().enumerate().map(|(index, row)| function(row, &anchor(index))));
    }
    page
}

fn table(rows: &Table) -> String {
    let row = |(index, cells): (usize, &Vec<String>)| {
        let tag = if index == 0 { "th" } else { "td" };
        format!("<tr>{}</tr>\n", String::from_iter(cells.iter().map(|cell| format!("<{tag}>{}</{tag}>", text(cell)))))
    };
    format!("<table>\n{}</table>\n", String::from_iter(rows.iter().enumerate().map(row)))
}

/// The class that gives a function its colour.
fn verdict(row: &Row) -> &'static str {
    match row.change.vector_saving() {
        _ if row.change.is_worse() => "worse",
        1.. => "shorter",
        0 => "same",
        _ => "longer",
    }
}

fn label(row: &Row) -> String {
    let (name, file, summary) = (text(row.change.name), text(&row.place.module.file), figures::summary(&row.change));
    format!("<b>{name}</b> <small>{file}</small> <span class={}>{}</span>", verdict(row), text(&summary))
}

fn rules(effects: &[Effect]) -> String {
    let mut section = "<h3>Rules</h3>\n<p>What each rule changes when it is added to all the others.</p>\n".to_owned();
    section += &table(&figures::by_rule(effects));
    for effect in effects {
        let harms: String = effect.harms().iter().map(|row| format!("<li>{}</li>\n", label(row))).collect();
        if !harms.is_empty() {
            section += &format!(
                "<details><summary>Where <b>{}</b> harms</summary><ul>\n{harms}</ul></details>\n",
                text(effect.rule)
            );
        }
    }
    section
}

/// A link to the anchor opens the `details` around it.
fn function(row: &Row, anchor: &str) -> String {
    let headings = FIGURES.iter().map(|figure| figure.heading.to_owned()).collect();
    let figures = table(&vec![headings, FIGURES.iter().map(|figure| figure.brief(&row.change)).collect()]);
    let [before, after] = [row.change.before, row.change.after].map(|side| side.map_or("", |it| &it.assembly));
    let listing = listing::side_by_side(before, after);
    format!("<details><summary>{}</summary>\n<div id={anchor}>{figures}{listing}</div></details>\n", label(row))
}
