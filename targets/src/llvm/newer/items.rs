//! The top level of a module's text, and edits to it.

use super::tokens::{Kind, Token, Tokens, span};
use std::ops::Range;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Definition,
    Declaration,
    /// `attributes #7 = { … }`
    Group,
    /// `!7 = …`
    Node,
    Triple,
    Layout,
    Other,
}

/// A function, a global, a type or the like. It has at least one token.
pub struct Item<'a> {
    pub role: Role,
    pub tokens: Vec<Token<'a>>,
}

/// The role of the item that starts with these two tokens, if one does.
fn role(first: &Token, second: Option<&Token>) -> Option<Role> {
    match (first.kind, first.text, second.map_or("", |second| second.text)) {
        (Kind::Node, _, "=") => Some(Role::Node),
        (Kind::Global | Kind::Local | Kind::OtherName, _, "=") => Some(Role::Other),
        (_, "define", _) => Some(Role::Definition),
        (_, "declare", _) => Some(Role::Declaration),
        (_, "attributes", _) => Some(Role::Group),
        (_, "target", "triple") => Some(Role::Triple),
        (_, "target", "datalayout") => Some(Role::Layout),
        (_, "source_filename" | "module" | "uselistorder" | "uselistorder_bb", _) => Some(Role::Other),
        _ => None,
    }
}

pub fn items(text: &str) -> impl Iterator<Item = Item<'_>> {
    let mut rest = Tokens::new(text).peekable();
    let mut first = rest.next();
    std::iter::from_fn(move || {
        let start = first.take()?;
        let mut item = Item { role: role(&start, rest.peek()).unwrap_or(Role::Other), tokens: vec![start] };
        let mut depth = 0;
        while let Some(token) = rest.next() {
            if depth == 0 && role(&token, rest.peek()).is_some() {
                first = Some(token);
                break;
            }
            depth += isize::from(token.opens()) - isize::from(token.closes());
            item.tokens.push(token);
        }
        Some(item)
    })
}

impl<'a> Item<'a> {
    pub fn span(&self) -> Range<usize> {
        span(&self.tokens)
    }

    /// The token that names a function, a group or a node.
    pub fn name(&self) -> Option<&Token<'a>> {
        match self.role {
            Role::Definition | Role::Declaration => self.tokens.iter().find(|token| token.kind == Kind::Global),
            Role::Group => self.tokens.get(1),
            Role::Node => self.tokens.first(),
            _ => None,
        }
    }

    /// What comes before a definition's body, and the body with its braces. Any other item has no body.
    pub fn header_and_body(&self) -> (&[Token<'a>], &[Token<'a>]) {
        if self.role != Role::Definition || self.tokens.last().is_none_or(|last| last.text != "}") {
            return (&self.tokens, &[]);
        }
        let mut depth = 0;
        let opening = self.tokens.iter().rposition(|token| {
            depth += isize::from(token.closes()) - isize::from(token.opens());
            depth == 0
        });
        self.tokens.split_at(opening.unwrap_or(self.tokens.len()))
    }

    /// The string of a triple or a layout.
    pub fn value(&self) -> Option<&'a str> {
        self.tokens.get(3).map(|string| string.text.trim_matches('"'))
    }
}

/// The text to put in place of a span.
pub type Edit = (Range<usize>, String);

/// The span `within` of a text, after edits that lie in it and do not overlap.
pub fn edited(text: &str, within: Range<usize>, mut edits: Vec<Edit>) -> String {
    edits.sort_by_key(|(span, _)| (span.start, span.end));
    let (mut result, mut done) = (String::with_capacity(within.len()), within.start);
    for (span, replacement) in edits {
        result += &text[done..span.start];
        result += &replacement;
        done = span.end;
    }
    result + &text[done..within.end]
}
