//! Chooses where lines end: a group stays on one line if it fits, and otherwise ends a line at each of its own breaks.
//!
//! The `pretty` crate has no piece for a line comment, which takes no room, ends its line wherever it stands, and
//! must share that ending with a break beside it.

/// The columns that code may fill. Comments and strings are never split, so they can go past it.
pub const COLUMNS: usize = 120;
const INDENT: &str = "    ";

#[derive(Clone, Copy, PartialEq)]
pub enum Break {
    /// Nothing, in a group that fits.
    Tight,
    /// A space, in a group that fits.
    Space,
    /// A space, while what follows it fits.
    Fill,
    /// Always ends the line, so no group around it fits.
    Line,
    /// As `Line`, and leaves an empty one.
    Blank,
}

#[derive(Clone, Copy)]
pub enum Piece<'a> {
    Text(&'a str),
    Space,
    /// A comma, only in a group that does not fit.
    LastComma,
    Break(Break),
    /// Follows what is on the line, and ends it.
    Comment(&'a str),
    Open,
    Close,
    Indent,
    Dedent,
}

/// Whether `room` columns hold the rest of `open` groups on one line, and what follows them up to the next break.
fn fits(pieces: &[Piece], mut open: usize, mut room: usize) -> bool {
    let mut inside = open > 0;
    for piece in pieces {
        let width = match *piece {
            Piece::Break(Break::Line | Break::Blank) | Piece::Comment(_) => return !inside,
            Piece::Break(_) if !inside => return true,
            Piece::Text(text) => text.chars().take(COLUMNS + 1).count(),
            Piece::Space | Piece::Break(Break::Space | Break::Fill) => 1,
            Piece::LastComma => usize::from(!inside),
            Piece::Open | Piece::Close if inside => {
                open = if matches!(piece, Piece::Open) { open + 1 } else { open - 1 };
                inside = open > 0;
                0
            }
            _ => 0,
        };
        let Some(left) = room.checked_sub(width) else { return false };
        room = left;
    }
    true
}

/// The text so far. What separates it from the next word is held back, so that no line ends in a space.
#[derive(Default)]
struct Page {
    text: String,
    column: usize,
    newlines: usize,
    space: bool,
}

impl Page {
    fn end_line(&mut self, newlines: usize, depth: usize) {
        (self.newlines, self.column) = (self.newlines.max(newlines), depth * INDENT.len());
    }

    fn room(&self) -> usize {
        COLUMNS.saturating_sub(self.column + usize::from(self.space && self.newlines == 0))
    }

    fn write(&mut self, word: &str, newline: &str) {
        if self.newlines > 0 && !self.text.is_empty() {
            self.text += &newline.repeat(self.newlines);
            self.text += &" ".repeat(self.column);
        } else if self.space && !self.text.is_empty() {
            self.text.push(' ');
            self.column += 1;
        }
        self.text += word;
        (self.column, self.newlines, self.space) = (self.column + word.chars().count(), 0, false);
    }
}

pub fn lay_out(pieces: &[Piece], newline: &str) -> String {
    // `flat` counts the open groups from the outermost one that fits.
    let (mut page, mut depth, mut flat) = (Page::default(), 0, 0_usize);
    for (index, &piece) in pieces.iter().enumerate() {
        let rest = &pieces[index + 1..];
        match piece {
            Piece::Text(text) => page.write(text, newline),
            Piece::LastComma if flat == 0 => page.write(",", newline),
            Piece::LastComma => {}
            Piece::Break(Break::Tight) if flat > 0 => {}
            Piece::Break(Break::Fill) if fits(rest, 0, page.room().saturating_sub(1)) => page.space = true,
            Piece::Break(kind) if flat == 0 => page.end_line(1 + usize::from(kind == Break::Blank), depth),
            Piece::Comment(text) => {
                page.space = true;
                page.write(text, newline);
                page.end_line(1, depth);
            }
            Piece::Open => flat += usize::from(flat > 0 || fits(rest, 1, page.room())),
            Piece::Close => flat = flat.saturating_sub(1),
            Piece::Indent => depth += 1,
            Piece::Dedent => depth -= 1,
            Piece::Space | Piece::Break(_) => page.space = true,
        }
    }
    if page.text.is_empty() { page.text } else { page.text + newline }
}
