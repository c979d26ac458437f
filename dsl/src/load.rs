//! Follows `use` lines. The caller supplies the text, so this crate reads no files.

pub use crate::source::{Source, SourceFile, Sources};

use crate::diagnostic::{Diagnostic, Diagnostics, Span};
use crate::syntax::{File, Import, ItemKind};
use crate::{limits, parse};
use rustc_hash::FxHashMap;

/// Where `use` lines lead.
pub trait Library {
    /// The file that `import` names when it is written in `from`, or why there is none.
    fn import(&self, from: &Source, import: &Import) -> Result<Source, String>;
}

/// The library of files that use no others.
pub struct NoLibrary;

impl Library for NoLibrary {
    fn import(&self, _: &Source, _: &Import) -> Result<Source, String> {
        Err("there are no other files here".to_owned())
    }
}

/// Files that were loaded once are their own library.
impl Library for Sources {
    fn import(&self, from: &Source, import: &Import) -> Result<Source, String> {
        let file = self.files.iter().find(|file| file.source.identity == from.identity);
        let used = file.and_then(|file| file.imports.iter().find(|used| used.0 == *import));
        used.map(|used| self.files[used.1 as usize].source.clone()).ok_or_else(|| "this file was not loaded".to_owned())
    }
}

struct Loader<'a> {
    library: &'a dyn Library,
    diagnostics: &'a mut Diagnostics,
    sources: Sources,
    syntax: Vec<File>,
    numbers: FxHashMap<String, u32>,
    /// The files whose `use` lines are being followed, outermost first.
    open: Vec<u32>,
}

/// Parses `roots` and every file they use, each once. The syntax is numbered like the sources.
pub fn load(roots: Vec<Source>, library: &dyn Library, diagnostics: &mut Diagnostics) -> (Sources, Vec<File>) {
    let (sources, syntax, numbers, open) = Default::default();
    let mut loader = Loader { library, diagnostics, sources, syntax, numbers, open };
    for root in roots {
        let number = loader.file(root);
        if !loader.sources.roots.contains(&number) {
            loader.sources.roots.push(number);
        }
    }
    (loader.sources, loader.syntax)
}

impl Loader<'_> {
    fn file(&mut self, mut source: Source) -> u32 {
        let number = self.syntax.len() as u32;
        if let Some(&known) = self.numbers.get(&source.identity) {
            return known;
        }
        self.numbers.insert(source.identity.clone(), number);
        if source.text.len() > limits::FILE_BYTES {
            source.text.clear();
            let message = format!("this file is larger than {} MiB", limits::FILE_BYTES >> 20);
            let start = Span { file: number, start: 0, end: 0 };
            self.diagnostics.push(Diagnostic::error(start, message).help("split it, and pass the folder"));
        }
        let file = parse::parse(number, &source.text, self.diagnostics);
        let imports: Vec<(Span, Import)> = (file.items.iter())
            .filter_map(|item| match &item.kind {
                ItemKind::Use(import) => Some((item.span, import.clone())),
                _ => None,
            })
            .collect();
        self.syntax.push(file);
        self.sources.files.push(SourceFile { source, imports: Vec::new() });
        self.open.push(number);
        for (span, import) in imports {
            match self.follow(number, &import, span) {
                Ok(used) => self.sources.files[number as usize].imports.push((import, used)),
                Err(diagnostic) => self.diagnostics.push(diagnostic),
            }
        }
        self.open.pop();
        number
    }

    fn follow(&mut self, from: u32, import: &Import, span: Span) -> Result<u32, Diagnostic> {
        if self.open.len() >= limits::USE_DEPTH {
            let message = format!("files use each other more than {} deep", limits::USE_DEPTH);
            return Err(Diagnostic::error(span, message).help("gather the helpers in fewer files"));
        }
        let source = self.library.import(&self.sources.files[from as usize].source, import).map_err(|why| {
            Diagnostic::error(span, why)
                .help("`use std.prelude` names a bundled file, `use \"helpers.pat\"` one relative to this file")
        })?;
        let used = self.file(source);
        let Some(first) = self.open.iter().position(|&open| open == used) else { return Ok(used) };
        let cycle = self.open[first..].iter().chain([&used]);
        let names: Vec<&str> = cycle.map(|&file| self.sources.files[file as usize].source.name.as_str()).collect();
        Err(Diagnostic::error(span, format!("files use each other in a cycle: {}", names.join(" -> ")))
            .help("move what they share to a file of its own"))
    }
}
