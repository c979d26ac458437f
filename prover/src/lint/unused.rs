//! Names, helpers and `use` lines that nothing uses. A name that begins with `_` is meant to be unused.
//!
//! This reads the syntax, since compiled rules have lost their named patterns.

use super::warning;
use patc_dsl::diagnostic::{Diagnostic, Diagnostics, Span};
use patc_dsl::load::Sources;
use patc_dsl::mentions::{Mention, Role, mentions};
use patc_dsl::parse::parse;
use patc_dsl::rules::{Part, PatternKind, Program};
use patc_dsl::syntax::{File, Item, ItemKind, Name};
use rustc_hash::{FxHashMap, FxHashSet};

type Mentions<'a> = Vec<Mention<'a>>;

pub fn warnings(program: &Program, sources: &Sources) -> Vec<Diagnostic> {
    let mut faults = Diagnostics::default();
    let files: Vec<File> =
        (0..).zip(&sources.files).map(|(n, file)| parse(n, &file.source.text, &mut faults)).collect();
    let mentions: Vec<Vec<Mentions>> = files.iter().map(|file| file.items.iter().map(mentions).collect()).collect();
    let mut warnings = unused_variables(program, mentions.iter().flatten());
    // An item that did not parse may hold the only use.
    if !faults.has_errors() {
        warnings.extend(unused_items(sources, &files, &mentions));
    }
    warnings
}

/// The variables that are written only where they are bound.
fn unused_variables<'a>(program: &Program, items: impl Iterator<Item = &'a Mentions<'a>>) -> Vec<Diagnostic> {
    let mut bindings: FxHashSet<Span> = FxHashSet::default();
    // A named pattern can compare a name with itself, though its caller writes it once.
    let mut compared: FxHashSet<Span> = FxHashSet::default();
    let mut note = |slots: &[Span], part: Part| match part {
        Part::Pattern(pattern) if let PatternKind::Same(slot) = pattern.kind => {
            compared.insert(slots[usize::from(slot)]);
        }
        _ => {}
    };
    for rule in &program.rules {
        bindings.extend(&rule.slots);
        rule.arm.walk(&mut |part| note(&rule.slots, part));
    }
    for def in &program.defs {
        let Some(body) = &def.body else { continue };
        bindings.extend(&def.slots);
        Part::Expr(body).walk(&mut |part| note(&def.slots, part));
    }
    let mut warnings = Vec::new();
    for item in items {
        let mut counts: FxHashMap<&str, usize> = FxHashMap::default();
        item.iter().for_each(|mention| *counts.entry(mention.text).or_default() += 1);
        for &Mention { text: name, span, role, .. } in item {
            if counts[name] == 1 && !name.starts_with('_') && bindings.contains(&span) && !compared.contains(&span) {
                warnings.push(warning(span, format!("`{name}` is never used")).help(match role {
                    Role::Parameter => "remove the parameter",
                    Role::Let => "remove the `let`",
                    _ => "leave the name out, or write `_` in its place",
                }));
            }
        }
    }
    warnings
}

/// The helpers and `use` lines that serve nothing. A file with no rules is there for others, so its helpers may wait.
fn unused_items(sources: &Sources, files: &[File], mentions: &[Vec<Mentions>]) -> Vec<Diagnostic> {
    let items = files.iter().flat_map(|file| &file.items).filter_map(helper);
    let params: FxHashSet<&str> = items.filter(|it| it.0 == "parameter").map(|it| it.1.text.as_str()).collect();
    let calls: Vec<FxHashSet<&str>> = files.iter().zip(mentions).map(|(file, its)| calls(file, its, &params)).collect();
    let mut callers: Vec<Vec<usize>> = (0..files.len()).map(|own| vec![own]).collect();
    for (caller, file) in sources.files.iter().enumerate() {
        file.imports.iter().for_each(|import| callers[import.1 as usize].push(caller));
    }
    let mut warnings = Vec::new();
    for (number, file) in files.iter().enumerate() {
        let has_rules = file.items.iter().any(|item| matches!(item.kind, ItemKind::Rule(_)));
        for item in &file.items {
            if let Some((what, Name { span, text })) = helper(item)
                && has_rules
                && !text.starts_with('_')
                && !is_meaning(text)
                && !callers[number].iter().any(|&caller| calls[caller].contains(text.as_str()))
            {
                warnings.push(warning(*span, format!("the {what} `{text}` is never used")).help("remove it"));
            } else if let ItemKind::Use(import) = &item.kind
                && let Some((_, used)) = sources.files[number].imports.iter().find(|known| known.0 == *import)
                && !files[*used as usize]
                    .items
                    .iter()
                    .filter_map(helper)
                    .any(|it| is_meaning(&it.1.text) || calls[number].contains(&*it.1.text))
            {
                let help = "`use` brings in patterns and defs; to load a file's rules, name it with `-p`";
                warnings.push(warning(item.span, "nothing from this file is used".to_owned()).help(help));
            }
        }
    }
    warnings
}

/// The names that a file calls. A def that calls itself has no use yet.
fn calls<'a>(file: &File, mentions: &[Mentions<'a>], params: &FxHashSet<&str>) -> FxHashSet<&'a str> {
    let mut calls = FxHashSet::default();
    for (item, mentions) in file.items.iter().zip(mentions) {
        let own = if let ItemKind::Def(def) = &item.kind { def.name.text.as_str() } else { "" };
        let used = mentions.iter().filter(|it| it.is_called() || params.contains(it.text));
        calls.extend(used.map(|it| it.text).filter(|&name| name != own));
    }
    calls
}

/// The meaning of an intrinsic is there for proofs, and nothing calls it.
fn is_meaning(name: &str) -> bool {
    name.contains('.')
}

fn helper(item: &Item) -> Option<(&'static str, &Name)> {
    match &item.kind {
        ItemKind::Def(def) if def.is_param => Some(("parameter", &def.name)),
        ItemKind::Def(def) => Some(("def", &def.name)),
        ItemKind::Pattern(pattern) => Some(("pattern", &pattern.name)),
        _ => None,
    }
}
