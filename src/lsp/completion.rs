//! What can be written at the cursor. The text around it seldom parses, so this looks only at the words before it.

use super::document::Document;
use super::help::{FORMS, Help};
use super::navigation::{is_prose, word_at};
use crate::bundled;
use lsp_types::{CompletionItem, CompletionItemKind as Kind, CompletionList, Documentation, TextEdit};
use patc_dsl::builtins::Builtin;
use patc_dsl::ops::Op;
use patc_dsl::rules::{Phase, Target};

const KEYWORDS: [&str; 20] = [
    "rule",
    "def",
    "pattern",
    "param",
    "use",
    "for",
    "phase",
    "trusted",
    "if",
    "then",
    "else",
    "let",
    "in",
    "is",
    "const",
    "with",
    "variable",
    "each use of",
    "poison",
    "nan",
];

/// The candidates that contain what has been typed.
struct Offers<'a> {
    typed: &'a str,
    range: lsp_types::Range,
    items: Vec<CompletionItem>,
}

impl Offers<'_> {
    fn offer(&mut self, label: &str, kind: Kind, help: impl FnOnce() -> Option<Help>) {
        if label.contains(self.typed) {
            let help = help();
            self.items.push(CompletionItem {
                label: label.to_owned(),
                kind: Some(kind),
                detail: help.as_ref().map(|help| help.signature.clone()),
                documentation: help.map(|help| Documentation::MarkupContent(Help::markdown(&[help]))),
                // Intrinsics are many, so they come last.
                sort_text: Some(format!("{}{label}", u8::from(label.starts_with("llvm.")))),
                // An editor's own idea of the word would end at a dot.
                text_edit: Some(TextEdit::new(self.range, label.to_owned()).into()),
                ..Default::default()
            });
        }
    }

    /// Those whose names begin with `stem`, less the stem.
    fn operations(&mut self, stem: &str) {
        for (op, rest) in Op::all().filter_map(|op| Some((op, op.name().strip_prefix(stem)?))) {
            self.offer(rest, Kind::OPERATOR, || Some(Help::operation(op)));
        }
    }

    fn modifiers(&mut self, op: Op) {
        let predicates = op.family().into_iter().flat_map(|family| family.words()).map(|word| word.to_string());
        for word in predicates.chain(op.flags().words()) {
            self.offer(&word, Kind::ENUM_MEMBER, || Help::reserved(&word));
        }
        ["all", "from"].iter().for_each(|word| self.offer(word, Kind::KEYWORD, || None));
    }

    fn terms(&mut self, document: &Document) {
        for helper in document.helpers() {
            let kind = if helper.is_pattern { Kind::CONSTRUCTOR } else { Kind::FUNCTION };
            self.offer(&helper.definition.name.text, kind, || Some(Help::helper(helper)));
        }
        for &builtin in Builtin::ALL {
            self.offer(builtin.info().name, Kind::FUNCTION, || Some(Help::builtin(builtin)));
        }
        FORMS.iter().for_each(|form| self.offer(form.0, Kind::KEYWORD, || Help::form(form.0)));
        KEYWORDS.iter().for_each(|word| self.offer(word, Kind::KEYWORD, || None));
        self.operations("");
    }
}

/// The word that touches the last bracket of `before`, if that is an `open` one.
fn opened_by(before: &str, open: char) -> Option<&str> {
    let at = before.rfind(['(', ')', '[', ']', '{', '}']).filter(|&at| before[at..].starts_with(open))?;
    Some(&before[word_at(before, at)]).filter(|word| !word.is_empty())
}

pub fn complete(document: &Document, offset: usize) -> CompletionList {
    let text = document.text();
    if is_prose(text, offset) {
        return CompletionList::default();
    }
    let (before, typed) = text[..offset].split_at(word_at(text, offset).start);
    let mut offers = Offers { typed, range: document.range(before.len()..offset), items: Vec::new() };
    let mut words = before.rsplit(['\n', '\r']).next().unwrap_or_default().split_whitespace().rev();
    match (words.next(), words.next()) {
        (Some("use"), earlier) if earlier != Some("each") => {
            for file in bundled::find("std").unwrap_or_default() {
                offers.offer(&file.name, Kind::MODULE, || Some(Help::file(&file)));
            }
        }
        (Some("for"), _) => Target::ALL.iter().for_each(|target| offers.offer(target.name(), Kind::CONSTANT, || None)),
        (Some("phase"), _) => Phase::ALL.iter().for_each(|phase| offers.offer(phase.name(), Kind::CONSTANT, || None)),
        _ => match (opened_by(before, '[').and_then(Op::from_name), opened_by(before, '{')) {
            (Some(op), _) => offers.modifiers(op),
            (_, Some(stem)) if stem.ends_with('.') => offers.operations(stem),
            _ => offers.terms(document),
        },
    }
    // Deleting a letter widens the choice, so the editor must ask again.
    CompletionList { is_incomplete: !typed.is_empty(), items: offers.items }
}
