//! The tokens of LLVM IR, of any version. Any text has tokens, so faults are left for LLVM's parser to find.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A keyword, a type or a number.
    Word,
    /// `entry:`, `7:` or `line:`
    Label,
    /// `"target-cpu"`
    String,
    /// `c"bytes"` or `!"metadata"`
    Data,
    /// `@name`
    Global,
    /// `%name`
    Local,
    /// `!7`
    Node,
    /// `#7`
    Group,
    /// `!dbg`, `!DILocation`, `#dbg_value`, `$comdat` or `^7`
    OtherName,
    Mark,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub start: usize,
}

impl<'a> Token<'a> {
    pub fn span(&self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    pub fn opens(&self) -> bool {
        self.kind == Kind::Mark && matches!(self.text.as_bytes(), b"(" | b"[" | b"{" | b"<")
    }

    pub fn closes(&self) -> bool {
        self.kind == Kind::Mark && matches!(self.text.as_bytes(), b")" | b"]" | b"}" | b">")
    }

    /// A name, less its sigil and quotes.
    pub fn name(&self) -> &'a str {
        self.text.get(1..).unwrap_or_default().trim_matches('"')
    }

    /// The number of `%7`, `@7`, `!7` or `#7`.
    pub fn number(&self) -> Option<u32> {
        self.text.get(1..)?.parse().ok()
    }
}

/// From the first token to the last.
pub fn span(tokens: &[Token]) -> Range<usize> {
    tokens.first().map_or(0, |first| first.start)..tokens.last().map_or(0, |last| last.span().end)
}

/// The parts of a list, between the commas that no bracket encloses.
pub fn parts<'t, 'a>(list: &'t [Token<'a>]) -> impl Iterator<Item = &'t [Token<'a>]> {
    let mut depth = 0;
    list.split(move |token| {
        depth += isize::from(token.opens()) - isize::from(token.closes());
        depth == 0 && token.text == ","
    })
}

/// What the bracket that `tokens` starts with encloses.
pub fn enclosed<'t, 'a>(tokens: &'t [Token<'a>]) -> Option<&'t [Token<'a>]> {
    let mut depth = 0;
    let end = tokens.iter().position(|token| {
        depth += isize::from(token.opens()) - isize::from(token.closes());
        depth == 0
    })?;
    tokens.get(1..end)
}

pub struct Tokens<'a> {
    text: &'a str,
    bytes: &'a [u8],
    at: usize,
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a str) -> Self {
        Tokens { text, bytes: text.as_bytes(), at: 0 }
    }

    fn skip_past(&mut self, ending: &str) {
        self.at = self.text[self.at..].find(ending).map_or(self.text.len(), |found| self.at + found + ending.len());
    }

    fn skip_word(&mut self) {
        while self.at < self.bytes.len()
            && matches!(self.bytes[self.at], b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' | b'.' | b'$' | b'-' | b'+' | b'\\')
        {
            self.at += 1;
        }
    }

    fn take(&mut self, byte: u8) -> bool {
        let found = self.at < self.bytes.len() && self.bytes[self.at] == byte;
        self.at += usize::from(found);
        found
    }

    fn take_string(&mut self) -> bool {
        let found = self.take(b'"');
        if found {
            self.skip_past("\"");
        }
        found
    }

    fn name(&mut self, kind: Kind) -> Kind {
        if !self.take_string() {
            self.skip_word();
        }
        kind
    }

    fn numbered_or_named(&mut self, numbered: Kind) -> Kind {
        let is_numbered = self.bytes.get(self.at).is_some_and(u8::is_ascii_digit);
        self.name(if is_numbered { numbered } else { Kind::OtherName })
    }

    fn word(&mut self, start: usize) -> Kind {
        self.skip_word();
        if self.take(b':') {
            return Kind::Label;
        }
        // A NaN's payload belongs to its literal.
        if matches!(self.bytes[start..self.at], [b'+' | b'-', .., b'n', b'a', b'n']) && self.take(b'(') {
            self.skip_word();
            self.take(b')');
        }
        Kind::Word
    }
}

impl<'a> Iterator for Tokens<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        while self.at < self.bytes.len() {
            let (start, first) = (self.at, self.bytes[self.at]);
            self.at += 1;
            let kind = match first {
                b' ' | b'\t' | b'\r' | b'\n' => continue,
                b';' => {
                    self.skip_past("\n");
                    continue;
                }
                b'/' if self.take(b'*') => {
                    self.skip_past("*/");
                    continue;
                }
                b'"' => {
                    self.skip_past("\"");
                    Kind::String
                }
                b'c' | b'!' if self.take_string() => Kind::Data,
                b'@' => self.name(Kind::Global),
                b'%' => self.name(Kind::Local),
                b'$' | b'^' => self.name(Kind::OtherName),
                b'!' => self.numbered_or_named(Kind::Node),
                b'#' => self.numbered_or_named(Kind::Group),
                b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' | b'.' | b'-' | b'+' => self.word(start),
                _ => {
                    self.at = self.text.ceil_char_boundary(self.at);
                    Kind::Mark
                }
            };
            return Some(Token { kind, text: &self.text[start..self.at], start });
        }
        None
    }
}
