//! The one style of `.pat` files. Only spaces, line ends and commas change.
//!
//! `items` and `terms` walk the syntax and say where a line may end, `writer` brings the comments along, and
//! `layout` decides.

mod items;
mod layout;
mod terms;
mod writer;

pub use layout::COLUMNS;

use crate::diagnostic::{Diagnostic, Diagnostics, Span};
use crate::{limits, parse};
use writer::Writer;

/// The text in the one style, with the line ending of its first line; or its syntax errors, as of file 0.
pub fn format(text: &str) -> Result<String, Diagnostics> {
    let refuse = |message: String| Diagnostics(vec![Diagnostic::error(Span::default(), message)]);
    if text.len() > limits::FILE_BYTES {
        return Err(refuse(format!("a file larger than {} MiB cannot be formatted", limits::FILE_BYTES >> 20)));
    }
    let mut diagnostics = Diagnostics::default();
    let file = parse::parse(0, text, &mut diagnostics);
    if diagnostics.has_errors() {
        return Err(diagnostics);
    }
    let mut writer = Writer::new(text);
    file.items.iter().for_each(|item| writer.item(item));
    let pieces = writer.finish().ok_or_else(|| refuse("a fault in patc itself: it cannot format this file".into()))?;
    let is_crlf = text.split_once('\n').is_some_and(|(first, _)| first.ends_with('\r'));
    Ok(layout::lay_out(&pieces, if is_crlf { "\r\n" } else { "\n" }))
}
