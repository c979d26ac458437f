//! A document's errors and warnings, in the protocol's form.

use super::document::{Document, OWN};
use super::workspace::Workspace;
use lsp_types::{DiagnosticRelatedInformation, DiagnosticSeverity};
use patc_dsl::diagnostic::{Diagnostic, Severity, Span};
use std::collections::BTreeSet;

pub fn all(document: &Document, workspace: &Workspace) -> Vec<lsp_types::Diagnostic> {
    let sorted: BTreeSet<Diagnostic> =
        document.analysis.diagnostics.0.iter().filter_map(|found| brought_home(document, found.clone())).collect();
    sorted.into_iter().map(|diagnostic| convert(diagnostic, document, workspace)).collect()
}

/// An error in another file stops this one from loading too, so it is shown at the `use` line that leads there.
fn brought_home(document: &Document, mut diagnostic: Diagnostic) -> Option<Diagnostic> {
    let elsewhere = diagnostic.span;
    if elsewhere.file != OWN {
        let leads_there = |file: u32| leads_to(document, file, elsewhere.file);
        let line = || document.items().iter().find(|item| document.used_by(item).is_some_and(leads_there));
        let own = diagnostic.related.iter().map(|related| related.0).find(|span| span.file == OWN);
        diagnostic.span = own.or_else(|| Some(line()?.span)).filter(|_| diagnostic.severity == Severity::Error)?;
        diagnostic.message = format!("in {}: {}", document.source(elsewhere.file).name, diagnostic.message);
        diagnostic.related.insert(0, (elsewhere, "here".to_owned()));
    }
    Some(diagnostic)
}

fn leads_to(document: &Document, from: u32, to: u32) -> bool {
    let (mut seen, mut next) = (BTreeSet::from([OWN]), vec![from]);
    while let Some(file) = next.pop() {
        if seen.insert(file) {
            next.extend(document.analysis.sources.files[file as usize].imports.iter().map(|used| used.1));
        }
    }
    seen.contains(&to)
}

fn convert(diagnostic: Diagnostic, document: &Document, workspace: &Workspace) -> lsp_types::Diagnostic {
    let related = |(span, message): (Span, String)| {
        Some(DiagnosticRelatedInformation { location: workspace.location(document, span)?, message })
    };
    let help = diagnostic.help.map_or(String::new(), |help| format!("\nhelp: {help}"));
    lsp_types::Diagnostic {
        range: document.span(diagnostic.span),
        severity: Some(match diagnostic.severity {
            Severity::Error => DiagnosticSeverity::ERROR,
            Severity::Warning => DiagnosticSeverity::WARNING,
            Severity::Note => DiagnosticSeverity::INFORMATION,
        }),
        source: Some("patc".to_owned()),
        message: diagnostic.message + &help,
        related_information: Some(diagnostic.related.into_iter().filter_map(related).collect()),
        ..Default::default()
    }
}
