//! Places in rule files and messages about them, as `--format json` gives them.

use patc_dsl::diagnostic::{Diagnostic, Severity, Span};
use patc_dsl::load::Sources;
use serde::Serialize;

/// Lines and columns count from 1, and a column is a character.
#[derive(Debug, Serialize)]
pub struct Place {
    file: String,
    line: usize,
    column: usize,
}

impl Place {
    pub fn of(span: Span, sources: &Sources) -> Place {
        let source = &sources.files[span.file as usize].source;
        let before = source.text.get(..span.start as usize).unwrap_or_default();
        let own_line = before.rsplit('\n').next().unwrap_or_default();
        Place {
            file: source.name.clone(),
            line: 1 + before.matches('\n').count(),
            column: 1 + own_line.chars().count(),
        }
    }
}

#[derive(Debug, Serialize)]
struct Related {
    #[serde(flatten)]
    place: Place,
    message: String,
}

#[derive(Debug, Serialize)]
pub struct Message {
    severity: &'static str,
    #[serde(flatten)]
    place: Option<Place>,
    message: String,
    help: Option<String>,
    related: Vec<Related>,
}

impl Message {
    pub fn new(diagnostic: &Diagnostic, sources: &Sources) -> Message {
        let related =
            |(span, message): &(Span, String)| Related { place: Place::of(*span, sources), message: message.clone() };
        Message {
            severity: match diagnostic.severity {
                Severity::Error => "error",
                Severity::Warning => "warning",
                Severity::Note => "note",
            },
            place: Some(Place::of(diagnostic.span, sources)),
            message: diagnostic.message.clone(),
            help: diagnostic.help.clone(),
            related: diagnostic.related.iter().map(related).collect(),
        }
    }

    /// An error that is at no place in a file.
    pub fn error(message: String) -> Message {
        Message { severity: "error", place: None, message, help: None, related: Vec::new() }
    }
}
