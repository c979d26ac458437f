//! Copies the source's tokens in order, and with them the comments that stand between.
//!
//! A comment keeps its two neighbouring tokens, and whether it has a line of its own. Commas are not copied: the style
//! writes them, so one always comes before a comment beside it.

use super::layout::{Break, Piece};

/// What comes before a comment or a token, on its line and on the line above.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
enum After {
    #[default]
    Token,
    Space,
    Newline,
    BlankLine,
}

#[derive(Default)]
pub struct Writer<'a> {
    /// The source from the next token on.
    rest: &'a str,
    /// The comments before that token that are yet to be written.
    comments: Vec<(After, &'a str)>,
    after: After,
    /// Whether the last token opened a bracket, where a blank line would separate nothing.
    opened: bool,
    /// Whether a token was asked for that the source does not have next.
    lost: bool,
    pieces: Vec<Piece<'a>>,
}

const SPACES: [char; 3] = [' ', '\t', '\u{feff}'];
const LINE_ENDS: [char; 2] = ['\n', '\r'];

impl<'a> Writer<'a> {
    pub fn new(source: &'a str) -> Self {
        let mut writer = Writer { rest: source, ..Writer::default() };
        writer.skip_to_token();
        writer
    }

    /// The pieces, if they hold the whole source.
    pub fn finish(mut self) -> Option<Vec<Piece<'a>>> {
        self.comments();
        (!self.lost && self.rest.is_empty()).then_some(self.pieces)
    }

    fn skip_to_token(&mut self) {
        let start = self.rest.len();
        self.after = After::Space;
        loop {
            let line = self.rest.trim_start_matches(SPACES);
            if let Some(next) = line.strip_prefix("\r\n").or(line.strip_prefix(LINE_ENDS)) {
                let is_blank = next.trim_start_matches(SPACES).starts_with(LINE_ENDS) || self.after == After::BlankLine;
                (self.rest, self.after) = (next, if is_blank { After::BlankLine } else { After::Newline });
            } else if line.starts_with("//") {
                let comment;
                (comment, self.rest) = line.split_at(line.find(LINE_ENDS).unwrap_or(line.len()));
                self.comments.push((self.after, comment.trim_end_matches(SPACES)));
                self.after = After::Space;
            } else if let Some(next) = line.strip_prefix(',') {
                self.rest = next;
            } else {
                self.rest = line;
                break;
            }
        }
        if self.rest.len() == start {
            self.after = After::Token;
        }
    }

    pub fn rest(&self) -> &'a str {
        self.rest
    }

    /// Whether nothing at all stands between the last token and the next.
    pub fn touches(&self) -> bool {
        self.after == After::Token
    }

    pub fn token(&mut self, text: &str) {
        self.stray_comments();
        let Some(rest) = self.rest.strip_prefix(text) else {
            (self.lost, self.rest) = (true, "");
            return;
        };
        self.pieces.push(Piece::Text(&self.rest[..text.len()]));
        (self.rest, self.opened) = (rest, matches!(text, "(" | "[" | "{"));
        self.skip_to_token();
    }

    /// A token and the space after it.
    pub fn word(&mut self, text: &str) {
        self.token(text);
        self.space();
    }

    pub fn space(&mut self) {
        self.pieces.push(Piece::Space);
    }

    pub fn comma(&mut self) {
        self.pieces.push(Piece::Text(","));
    }

    pub fn last_comma(&mut self) {
        self.pieces.push(Piece::LastComma);
    }

    /// Writes the comments before the next token here, at this indentation.
    pub fn comments(&mut self) {
        for (after, comment) in std::mem::take(&mut self.comments) {
            if after >= After::Newline {
                let is_apart = after == After::BlankLine && !self.opened;
                self.pieces.push(Piece::Break(if is_apart { Break::Blank } else { Break::Line }));
            }
            self.pieces.push(Piece::Comment(comment));
            self.opened &= after < After::Newline;
        }
    }

    /// Comments where the style has no break leave the rest of the line hanging.
    fn stray_comments(&mut self) {
        if !self.comments.is_empty() {
            self.indented(Self::comments);
        }
    }

    pub fn gap(&mut self, kind: Break) {
        self.comments();
        self.pieces.push(Piece::Break(kind));
    }

    /// Begins a line, after a blank one if the source has any there.
    pub fn paragraph(&mut self) {
        self.comments();
        self.gap(if self.after == After::BlankLine && !self.opened { Break::Blank } else { Break::Line });
    }

    pub fn group(&mut self, inside: impl FnOnce(&mut Self)) {
        self.stray_comments();
        self.pieces.push(Piece::Open);
        inside(self);
        self.pieces.push(Piece::Close);
    }

    pub fn indented(&mut self, inside: impl FnOnce(&mut Self)) {
        self.pieces.push(Piece::Indent);
        inside(self);
        self.pieces.push(Piece::Dedent);
    }
}
