//! Messages about places in rule files.

pub use crate::source::Span;

use crate::source::Sources;
use codespan_reporting::diagnostic as report;
use codespan_reporting::files::SimpleFiles;
use codespan_reporting::term::{self, termcolor::Buffer};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    Error,
    Warning,
    Note,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Diagnostic {
    pub span: Span,
    pub severity: Severity,
    pub message: String,
    /// Other places that explain this one.
    pub related: Vec<(Span, String)>,
    pub help: Option<String>,
}

impl Diagnostic {
    pub fn new(severity: Severity, span: Span, message: impl Into<String>) -> Self {
        Diagnostic { span, severity, message: message.into(), related: Vec::new(), help: None }
    }

    pub fn error(span: Span, message: impl Into<String>) -> Self {
        Self::new(Severity::Error, span, message)
    }

    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    pub fn related(mut self, span: Span, message: impl Into<String>) -> Self {
        self.related.push((span, message.into()));
        self
    }

    /// Suggests the candidate nearest to a misspelt `word`, or gives `otherwise` as the help.
    pub fn suggest<'a>(self, word: &str, candidates: impl IntoIterator<Item = &'a str>, otherwise: &str) -> Self {
        match nearest(word, candidates) {
            Some(near) => self.help(format!("did you mean `{near}`?")),
            None => self.help(otherwise),
        }
    }
}

/// The candidate that `word` is most likely a misspelling of.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    /// A comparison takes time with the square of this.
    const LONGEST: usize = 100;
    const MOST_COMPARED: usize = 2000;
    let (tolerance, most) = ((word.len() / 3).min(3), if word.len() > LONGEST { 0 } else { MOST_COMPARED });
    let close = candidates.into_iter().filter(|candidate| candidate.len().abs_diff(word.len()) <= tolerance);
    let scored = close.take(most).map(|candidate| (strsim::osa_distance(word, candidate), candidate));
    scored.filter(|&(distance, _)| distance <= tolerance).min().map(|(_, candidate)| candidate)
}

#[derive(Clone, Debug, Default)]
pub struct Diagnostics(pub Vec<Diagnostic>);

impl Diagnostics {
    /// Past this many errors the input is probably no rule file at all, so the front end stops.
    const MOST: usize = 1000;

    pub fn push(&mut self, diagnostic: Diagnostic) {
        self.0.push(diagnostic);
    }

    pub fn is_full(&self) -> bool {
        self.0.len() >= Self::MOST
    }

    pub fn has_errors(&self) -> bool {
        self.0.iter().any(|diagnostic| diagnostic.severity == Severity::Error)
    }

    /// The messages in source order, each once, with the lines they point at.
    pub fn render(&self, sources: &Sources, colour: bool) -> String {
        let mut sorted: Vec<&Diagnostic> = self.0.iter().collect();
        sorted.sort();
        sorted.dedup();
        let mut text = render(sorted, sources, colour);
        if self.is_full() && self.has_errors() {
            text += &format!("error: stopped after {} errors\n", Self::MOST);
        }
        text
    }
}

/// The messages in the order given, with the lines they point at.
pub fn render<'a>(diagnostics: impl IntoIterator<Item = &'a Diagnostic>, sources: &Sources, colour: bool) -> String {
    /// Output grows with the square of a line that is all faults, such as a minified or binary file.
    const MOST_BYTES: usize = 1 << 20;
    let mut files = SimpleFiles::new();
    for file in &sources.files {
        files.add(&file.source.name, &file.source.text);
    }
    let mut out = if colour { Buffer::ansi() } else { Buffer::no_color() };
    for diagnostic in diagnostics {
        let severity = match diagnostic.severity {
            Severity::Error => report::Severity::Error,
            Severity::Warning => report::Severity::Warning,
            Severity::Note => report::Severity::Note,
        };
        let primary = report::Label::primary(diagnostic.span.file as usize, diagnostic.span.range());
        let related = (diagnostic.related.iter())
            .map(|(span, message)| report::Label::secondary(span.file as usize, span.range()).with_message(message));
        let report = report::Diagnostic::new(severity)
            .with_message(&diagnostic.message)
            .with_label(primary)
            .with_labels_iter(related)
            .with_notes_iter(diagnostic.help.iter().map(|help| format!("help: {help}")));
        let emitted = term::emit_to_write_style(&mut out, &term::Config::default(), &files, &report);
        if emitted.is_err() || out.len() > MOST_BYTES {
            break;
        }
    }
    String::from_utf8_lossy(out.as_slice()).into_owned()
}
