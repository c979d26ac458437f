//! One open file, analysed together with the files that it uses.

use super::positions::Lines;
use lsp_types::{Position, Range};
use patc_dsl::Analysis;
use patc_dsl::diagnostic::Span;
use patc_dsl::load::{Library, Source};
use patc_dsl::syntax::{Definition, Import, Item, ItemKind};
use patc_synth::mend::Mended;
use std::cell::RefCell;
use std::collections::HashMap;

/// The number of the open file among the sources.
pub const OWN: u32 = 0;

pub struct Document {
    pub analysis: Analysis,
    /// By file.
    lines: Vec<Lines>,
    /// By rule: the guard that it lacks, once that has been sought.
    pub fixes: RefCell<HashMap<String, Option<Mended>>>,
}

/// A def or a named pattern.
#[derive(Clone, Copy)]
pub struct Helper<'a> {
    pub item: &'a Item,
    pub definition: &'a Definition,
    pub is_pattern: bool,
}

impl<'a> Helper<'a> {
    pub fn of(item: &'a Item) -> Option<Helper<'a>> {
        let (ItemKind::Def(definition) | ItemKind::Pattern(definition)) = &item.kind else { return None };
        Some(Helper { item, definition, is_pattern: matches!(item.kind, ItemKind::Pattern(_)) })
    }
}

impl Document {
    pub fn new(source: Source, library: &dyn Library) -> Document {
        let mut analysis = patc_dsl::analyse(vec![source], library);
        if !analysis.diagnostics.has_errors() {
            analysis.diagnostics.0.extend(patc_prover::lint::warnings(
                &analysis.program,
                &analysis.sources,
                &patc_targets::amdgpu::Model,
            ));
        }
        let lines = analysis.sources.files.iter().map(|file| Lines::of(&file.source.text)).collect();
        Document { analysis, lines, fixes: RefCell::default() }
    }

    pub fn source(&self, file: u32) -> &Source {
        &self.analysis.sources.files[file as usize].source
    }

    pub fn text(&self) -> &str {
        &self.source(OWN).text
    }

    /// Those that parse.
    pub fn items(&self) -> &[Item] {
        &self.analysis.syntax[OWN as usize].items
    }

    pub fn offset(&self, position: Position) -> usize {
        self.lines[OWN as usize].offset(self.text(), position)
    }

    pub fn range(&self, bytes: std::ops::Range<usize>) -> Range {
        self.span(Span { file: OWN, start: bytes.start as u32, end: bytes.end as u32 })
    }

    pub fn span(&self, span: Span) -> Range {
        let position =
            |offset: u32| self.lines[span.file as usize].position(&self.source(span.file).text, offset as usize);
        Range::new(position(span.start), position(span.end))
    }

    /// Whether a change to another of the user's files could matter to it.
    pub fn uses_files(&self) -> bool {
        self.items().iter().any(|item| matches!(item.kind, ItemKind::Use(Import::Relative(_))))
    }

    /// The file that an item leads to, if it is a `use` line that could be followed.
    pub fn used_by(&self, item: &Item) -> Option<u32> {
        let ItemKind::Use(import) = &item.kind else { return None };
        self.analysis.sources.files[OWN as usize].imports.iter().find(|used| used.0 == *import).map(|used| used.1)
    }

    /// The helpers that it can call, each before those that it would shadow.
    pub fn helpers(&self) -> impl Iterator<Item = Helper<'_>> {
        let mut used: Vec<_> = self.analysis.sources.files[OWN as usize].imports.iter().collect();
        used.sort_by_key(|(import, _)| matches!(import, Import::Bundled(_)));
        let files = std::iter::once(OWN).chain(used.into_iter().map(|used| used.1));
        files.flat_map(|file| &self.analysis.syntax[file as usize].items).filter_map(Helper::of)
    }
}
