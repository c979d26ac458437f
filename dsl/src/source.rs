//! The text of rule files, and places in it.

use serde::{Deserialize, Serialize};
use std::ops::Range;

/// A range of bytes in one of the [`Sources`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Span {
    pub file: u32,
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn to(self, last: Span) -> Span {
        Span { end: last.end, ..self }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Import {
    /// `use std.prelude`
    Bundled(String),
    /// `use "helpers.pat"`
    Relative(String),
}

/// The text of one rule file.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Source {
    /// Equal for two ways of naming one file.
    pub identity: String,
    /// What messages call it.
    pub name: String,
    pub text: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SourceFile {
    pub source: Source,
    /// Each `use` line that was followed, with the number of the file it led to.
    pub imports: Vec<(Import, u32)>,
}

/// Every file that was read, numbered as in [`Span::file`].
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Sources {
    pub files: Vec<SourceFile>,
    /// The files whose rules are loaded, in load order.
    pub roots: Vec<u32>,
}

impl Sources {
    pub fn text(&self, span: Span) -> &str {
        self.files.get(span.file as usize).and_then(|file| file.source.text.get(span.range())).unwrap_or_default()
    }
}
