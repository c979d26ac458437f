//! What the name under the cursor means: hover, go to definition, and the outline of a file.

use super::document::{Document, Helper, OWN};
use super::help::Help;
use lsp_types::{DocumentSymbol, Hover, HoverContents, SymbolKind};
use patc_dsl::builtins::Builtin;
use patc_dsl::describe;
use patc_dsl::diagnostic::Span;
use patc_dsl::mentions::{Mention, Role, mentions};
use patc_dsl::ops::Op;
use patc_dsl::syntax::{Callee, Item, ItemKind, Name};
use std::ops::Range;

/// The most operations of one set that a hover shows.
const MOST_SHOWN: usize = 8;

#[derive(Default)]
struct Meaning {
    help: Vec<Help>,
    definition: Option<Span>,
}

impl From<Help> for Meaning {
    fn from(help: Help) -> Meaning {
        Meaning { help: vec![help], definition: None }
    }
}

impl From<Helper<'_>> for Meaning {
    fn from(helper: Helper) -> Meaning {
        Meaning { help: vec![Help::helper(helper)], definition: Some(helper.definition.name.span) }
    }
}

fn touches(span: Span, offset: usize) -> bool {
    (span.start as usize..=span.end as usize).contains(&offset)
}

/// The dotted name around a byte.
pub fn word_at(text: &str, offset: usize) -> Range<usize> {
    let is_part = |letter: char| letter.is_ascii_alphanumeric() || letter == '_' || letter == '.';
    text[..offset].trim_end_matches(is_part).len()..text.len() - text[offset..].trim_start_matches(is_part).len()
}

/// Whether a byte is in a comment or a string.
pub fn is_prose(text: &str, offset: usize) -> bool {
    let line = text[..offset].rsplit(['\n', '\r']).next().unwrap_or_default();
    line.matches('"').count() % 2 == 1 || line.split('"').step_by(2).any(|code| code.contains("//"))
}

/// What a call of `name` is, looked up in the resolver's order.
fn called(document: &Document, name: &str, in_pattern: bool) -> Option<Meaning> {
    let helper =
        || document.helpers().find(|found| found.is_pattern == in_pattern && found.definition.name.text == name);
    (Op::from_name(name).map(|op| Help::operation(op).into()))
        .or_else(|| helper().map(Meaning::from))
        .or_else(|| Builtin::from_name(name).map(Help::builtin).or_else(|| Help::form(name)).map(Meaning::from))
}

/// What the checker knows of a variable, if its item has no errors.
fn known_of(document: &Document, item: &Item, name: &str, offset: usize) -> Option<String> {
    let (program, sources) = (&document.analysis.program, &document.analysis.sources);
    let is_inside = |span: Span| span.file == OWN && touches(item.span, span.start as usize);
    let (slots, mut known) = match program.rules.iter().find(|rule| is_inside(rule.span)) {
        Some(rule) => (&rule.slots, describe::rule(program, rule, offset)),
        None => {
            program.defs.iter().find(|def| is_inside(def.span)).map(|def| (&def.slots, describe::def(program, def)))?
        }
    };
    known.get_mut(slots.iter().position(|&slot| is_inside(slot) && sources.text(slot) == name)?)?.take()
}

fn name_of(item: &Item) -> Option<&Name> {
    match &item.kind {
        ItemKind::Use(_) => None,
        ItemKind::Def(definition) | ItemKind::Pattern(definition) => Some(&definition.name),
        ItemKind::Rule(rule) => Some(&rule.name),
    }
}

fn in_item(document: &Document, item: &Item, offset: usize) -> Option<Meaning> {
    if let Some(file) = document.used_by(item) {
        let start = Span { file, start: 0, end: 0 };
        return Some(Meaning { help: vec![Help::file(document.source(file))], definition: Some(start) });
    } else if let Some(name) = name_of(item).filter(|name| touches(name.span, offset)) {
        let rule = || Help::new(format!("rule {}", name.text), &item.doc).into();
        return Some(Helper::of(item).map_or_else(rule, Meaning::from));
    }
    let all = mentions(item);
    let whole =
        |mention: &Mention| if let Role::Called { callee, .. } = mention.role { callee.span } else { mention.span };
    let Some(here) = all.iter().find(|mention| touches(whole(mention), offset)) else {
        let word = &document.text()[word_at(document.text(), offset)];
        return Help::form(word).filter(|_| !is_prose(document.text(), offset)).map(Meaning::from);
    };
    let variable = || {
        let is_same = |other: &&Mention| other.text == here.text && other.arm.is_none_or(|arm| here.arm == Some(arm));
        let first = all.iter().filter(is_same).find(|other| !other.is_called())?;
        let known = known_of(document, item, here.text, offset).unwrap_or("a variable".to_owned());
        Some(Meaning { help: vec![Help::new(here.text, known)], definition: Some(first.span) })
    };
    let param = || {
        let is_it = |found: &Helper| found.definition.is_param && found.definition.name.text == here.text;
        let is_shadowed = known_of(document, item, here.text, offset).is_some();
        document.helpers().find(is_it).filter(|_| !is_shadowed).map(Meaning::from)
    };
    let labels_it = |other: &Mention| matches!(other.role, Role::Called { callee: Callee { label: Some(label), .. }, .. } if label.text == here.text);
    match here.role {
        Role::Called { callee, .. } if callee.names.len() > 1 => Some(in_set(callee, offset)),
        Role::Called { in_pattern, .. } if !all.iter().any(labels_it) => {
            called(document, here.text, in_pattern).or_else(variable)
        }
        _ => Help::reserved(here.text).map(Meaning::from).or_else(param).or_else(variable),
    }
}

/// The operations that the choice under the cursor is part of, or else all of them.
fn in_set(callee: &Callee, offset: usize) -> Meaning {
    let is_on_a_choice = callee.names.iter().any(|name| touches(name.span, offset));
    let chosen = callee.names.iter().filter(|name| !is_on_a_choice || touches(name.span, offset));
    let ops = chosen.filter_map(|name| Op::from_name(&name.text)).take(MOST_SHOWN);
    Meaning { help: ops.map(Help::operation).collect(), definition: None }
}

fn meaning(document: &Document, offset: usize) -> Option<Meaning> {
    let text = document.text();
    match document.items().iter().find(|item| touches(item.span, offset)) {
        Some(item) => in_item(document, item, offset),
        None if is_prose(text, offset) => None,
        // An item that is still being typed has no syntax, and the word alone must do.
        None => {
            [false, true].into_iter().find_map(|in_pattern| called(document, &text[word_at(text, offset)], in_pattern))
        }
    }
}

pub fn hover(document: &Document, offset: usize) -> Option<Hover> {
    let help = Some(meaning(document, offset)?.help).filter(|help| !help.is_empty())?;
    let range = document.range(word_at(document.text(), offset));
    Some(Hover { contents: HoverContents::Markup(Help::markdown(&help)), range: Some(range) })
}

pub fn definition(document: &Document, offset: usize) -> Option<Span> {
    meaning(document, offset)?.definition
}

pub fn outline(document: &Document) -> Vec<DocumentSymbol> {
    let symbol = |item: &Item| {
        let (detail, kind) = match &item.kind {
            ItemKind::Def(def) if def.is_param => ("param", SymbolKind::CONSTANT),
            ItemKind::Rule(_) => ("rule", SymbolKind::OPERATOR),
            ItemKind::Pattern(_) => ("pattern", SymbolKind::CONSTRUCTOR),
            _ => ("def", SymbolKind::FUNCTION),
        };
        #[expect(deprecated, reason = "the struct has no default, so the old field must be written")]
        name_of(item).map(|name| DocumentSymbol {
            name: name.text.clone(),
            detail: Some(detail.to_owned()),
            kind,
            range: document.span(item.span),
            selection_range: document.span(name.span),
            tags: None,
            deprecated: None,
            children: None,
        })
    };
    document.items().iter().filter_map(symbol).collect()
}
