//! Between byte offsets and the protocol's positions, which count lines and UTF-16 units.

use lsp_types::Position;

/// Where each line of a text begins. The protocol ends a line at `\n`, `\r\n` or `\r`.
pub struct Lines(Vec<usize>);

impl Lines {
    pub fn of(text: &str) -> Lines {
        let ends = text.match_indices(['\n', '\r']).filter(|(at, _)| !text[*at..].starts_with("\r\n"));
        Lines(std::iter::once(0).chain(ends.map(|(at, _)| at + 1)).collect())
    }

    pub fn position(&self, text: &str, offset: usize) -> Position {
        let offset = text.floor_char_boundary(offset);
        let line = self.0.partition_point(|&start| start <= offset) - 1;
        Position::new(line as u32, text[self.0[line]..offset].encode_utf16().count() as u32)
    }

    /// A position past the end of its line, or of the text, stands for that end.
    pub fn offset(&self, text: &str, position: Position) -> usize {
        let Some(&start) = self.0.get(position.line as usize) else { return text.len() };
        let mut units = 0;
        let is_reached = |letter: char| {
            units += letter.len_utf16();
            units > position.character as usize || letter == '\n' || letter == '\r'
        };
        text[start..].find(is_reached).map_or(text.len(), |length| start + length)
    }
}
