//! Names, helpers and `use` lines that nothing uses. A name that begins with `_` is meant to be unused.
//!
//! This reads the syntax, since compiled rules have lost their named patterns.

use super::warning;
use patc_dsl::diagnostic::{Diagnostic, Diagnostics, Span};
use patc_dsl::load::Sources;
use patc_dsl::parse::parse;
use patc_dsl::rules::{Part, PatternKind, Program, Slot};
use patc_dsl::syntax::{Arm, Clause, File, Item, ItemKind, Name, Outcome, Term, TermKind};
use rustc_hash::{FxHashMap, FxHashSet};

/// A word in an item, by how it is written.
#[derive(Clone, Copy, PartialEq)]
enum Mention {
    Plain,
    Called,
    Parameter,
    Let,
}

type Mentions<'a> = Vec<(&'a str, Span, Mention)>;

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
    let mut note = |slots: &[Span], walk: &dyn Fn(&mut dyn FnMut(Part))| {
        // A named pattern can compare a name with itself, though its caller writes it once.
        let mut compared: Vec<Slot> = Vec::new();
        walk(&mut |part| match part {
            Part::Pattern(pattern) if let PatternKind::Same(slot) = pattern.kind => compared.push(slot),
            _ => {}
        });
        bindings.extend((0..).zip(slots).filter(|(slot, _)| !compared.contains(slot)).map(|(_, span)| span));
    };
    for rule in &program.rules {
        note(&rule.slots, &|visit| rule.arm.walk(visit));
    }
    for def in &program.defs {
        def.body.iter().for_each(|body| note(&def.slots, &|visit| Part::Expr(body).walk(visit)));
    }
    let mut warnings = Vec::new();
    for item in items {
        let mut counts: FxHashMap<&str, usize> = FxHashMap::default();
        item.iter().for_each(|mention| *counts.entry(mention.0).or_default() += 1);
        for &(name, span, mention) in item {
            if counts[name] == 1 && !name.starts_with('_') && bindings.contains(&span) {
                warnings.push(warning(span, format!("`{name}` is never used")).help(match mention {
                    Mention::Parameter => "remove the parameter",
                    Mention::Let => "remove the `let`",
                    _ => "leave the name out, or write `_` in its place",
                }));
            }
        }
    }
    warnings
}

/// The helpers and `use` lines that serve nothing. A file with no rules is there for others, so its helpers may wait.
fn unused_items(sources: &Sources, files: &[File], mentions: &[Vec<Mentions>]) -> Vec<Diagnostic> {
    let calls = |(file, mentions): (&File, &'_ Vec<Mentions<'_>>)| -> FxHashSet<String> {
        let of_item = |(item, mentions): (&Item, &Mentions)| -> Vec<String> {
            // A def that calls itself has no use yet.
            let own = if let ItemKind::Def(def) = &item.kind { def.name.text.as_str() } else { "" };
            mentions.iter().filter(|it| it.2 == Mention::Called && it.0 != own).map(|it| it.0.to_owned()).collect()
        };
        file.items.iter().zip(mentions).flat_map(of_item).collect()
    };
    let calls: Vec<FxHashSet<String>> = files.iter().zip(mentions).map(calls).collect();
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
                && !callers[number].iter().any(|&caller| calls[caller].contains(text))
            {
                warnings.push(warning(*span, format!("the {what} `{text}` is never used")).help("remove it"));
            } else if let ItemKind::Use(import) = &item.kind
                && let Some((_, used)) = sources.files[number].imports.iter().find(|known| known.0 == *import)
                && !files[*used as usize].items.iter().filter_map(helper).any(|it| calls[number].contains(&it.1.text))
            {
                let help = "`use` brings in patterns and defs; to load a file's rules, name it with `-p`";
                warnings.push(warning(item.span, "nothing from this file is used".to_owned()).help(help));
            }
        }
    }
    warnings
}

fn helper(item: &Item) -> Option<(&'static str, &Name)> {
    match &item.kind {
        ItemKind::Def(def) => Some(("def", &def.name)),
        ItemKind::Pattern(pattern) => Some(("pattern", &pattern.name)),
        _ => None,
    }
}

fn mentions(item: &Item) -> Mentions<'_> {
    let mut found = Collector(Vec::new());
    match &item.kind {
        ItemKind::Def(definition) | ItemKind::Pattern(definition) => {
            found.names(&definition.parameters, Mention::Parameter);
            found.term(&definition.body);
        }
        ItemKind::Rule(rule) => found.arm(&rule.arm),
        ItemKind::Use(_) => {}
    }
    found.0
}

struct Collector<'a>(Mentions<'a>);

impl<'a> Collector<'a> {
    fn names(&mut self, names: impl IntoIterator<Item = &'a Name>, mention: Mention) {
        self.0.extend(names.into_iter().map(|name| (name.text.as_str(), name.span, mention)));
    }

    fn fields(&mut self, fields: &'a [(Name, Term)]) {
        for (name, term) in fields {
            self.names([name], Mention::Plain);
            self.term(term);
        }
    }

    fn arm(&mut self, arm: &'a Arm) {
        self.term(&arm.pattern);
        for clause @ (Clause::If(term) | Clause::Let(_, term)) in &arm.clauses {
            self.names(if let Clause::Let(name, _) = clause { Some(name) } else { None }, Mention::Let);
            self.term(term);
        }
        match &arm.result {
            Outcome::Term(term) => self.term(term),
            Outcome::EachUse { variables, subject, arms, .. } => {
                self.fields(variables);
                self.names([subject], Mention::Plain);
                arms.iter().for_each(|arm| self.arm(arm));
            }
        }
    }

    fn term(&mut self, term: &'a Term) {
        let parts: &[Term] = match &term.kind {
            TermKind::Name(name) => return self.0.push((name, term.span, Mention::Plain)),
            TermKind::Const(name) => return self.names([name], Mention::Plain),
            TermKind::Integer(_) | TermKind::Float(_) | TermKind::Text(_) | TermKind::Rest => &[],
            TermKind::Group(inner) | TermKind::Not(inner) | TermKind::Negate(inner) => std::slice::from_ref(inner),
            TermKind::List(parts) => parts,
            TermKind::Infix(_, parts) => &**parts,
            TermKind::If(parts) => &**parts,
            TermKind::With(subject, changes) => {
                self.fields(changes);
                std::slice::from_ref(subject)
            }
            TermKind::Call(call) => {
                self.names(&call.callee.label, Mention::Plain);
                self.names(&call.callee.names, Mention::Called);
                for modifier in &call.modifiers {
                    self.names(&modifier.from, Mention::Plain);
                    self.term(&modifier.term);
                }
                &call.arguments
            }
        };
        parts.iter().for_each(|part| self.term(part));
    }
}
